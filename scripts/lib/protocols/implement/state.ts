// What a build knows. The main flow alone adds to it, never a parallel branch.

import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import type { Approved } from '../../change/approve.ts';
import type { Trust } from '../../change/trust.ts';
import type { Player } from '../../run/agent.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';
import { id } from '../../run/brief/fields.ts';
import type { Question } from '../../run/flow.ts';
import type { Players } from '../../run/players.ts';
import type { PlanFile } from '../planning/plan/file.ts';
import type { Plan } from '../planning/plan/read.ts';
import type { Ledger } from '../review/ledger.ts';
import type { Edits } from './edits.ts';

export interface BuildSettings {
  seats?: string[];
  suite?: string;
  setup?: string;
  /** Seconds for each command. */
  timeout?: number;
  /** Seconds for each call of a seat that builds. */
  seatTimeout?: number;
  /** Set if seats build: how far the user lets their code run unasked. */
  headless?: Trust;
}

export const killSchema = z.object({ id: id.describe('such as K1'), observed: filled, evidence });

export const contradictionSchema = z.object({
  id: id.describe('the must-have or exclusion, or APPROACH'),
  change: filled.describe('what the code does or must do against it, in a sentence'),
  why: filled,
});
export type Contradiction = z.infer<typeof contradictionSchema>;

export interface TaskOutcome {
  id: string;
  status: 'built' | 'blocked' | 'skipped';
  summary: string;
  /** What its builder was asked for: the task's words, and those of its must-haves. */
  asked: string[];
  /** The run that built it, if that was an earlier one. */
  run?: string;
}

interface Arbitration extends Contradiction {
  kept: boolean;
  /** The council's words. */
  ruling: string;
}

export interface Build {
  /** The plan as last agreed. Only an amendment replaces it, so no builder can reword what it is judged by. */
  file: PlanFile;
  /** The same plan as it was last seen on disk, where its prose may have been edited. */
  onDisk: PlanFile;
  /** Whether the user has amended the plan, and the tasks have not been held against that yet. */
  amended: boolean;
  /** How many of the user's signals have been read, and whether one of them ended the building. */
  signalsRead: number;
  stopped: boolean;
  settings: BuildSettings;
  builder: Player;
  /** Those who judge, review and revise. */
  players: Players;
  /** As far as this machine allows what the user asked for. */
  trust: Trust;
  constraints: string[];
  /** The commands that the user lets this run execute. */
  approved: Approved<{ setup?: string; acceptance: Record<string, string | null>; suite?: string }> | null;
  edits: Edits;
  tasks: TaskOutcome[];
  /** The files that each task's builders changed, in this run or an earlier one. */
  files: Record<string, string[]>;
  /** What a builder is to take out of files that other tasks have changed too. */
  removals: { task: string; files: string[] }[];
  /** What builders said that the user must know. */
  warnings: { step: string; text: string }[];
  arbitrations: Arbitration[];
  strays: { path: string; fate: 'reverted' | 'amended' | 'left' }[];
  /** What the last code review found, and how far it read. */
  ledger?: Ledger;
  /** The summary of each rework. */
  reworks: string[];
  /** Each step that has been handed to a builder. */
  steps: string[];
  /** Number the steps' names. */
  counts: { waves: number; revisions: number };
  kill?: Checked<z.infer<typeof killSchema>>;
}

export const isBuilt = ({ tasks }: Pick<Build, 'tasks'>, task: string): boolean =>
  tasks.some(({ id, status }) => id === task && status === 'built');

export const killFaults = ({ killCriteria }: Plan, kill?: { id: string }): string[] =>
  !kill || killCriteria.some(({ id }) => id === kill.id)
    ? []
    : [`The plan has no kill criterion ${kill.id}. Name one of its own, or leave \`kill\` out.`];

/** The answer under `--yes`. With no host, it is also the one that is taken when nobody is there to ask. */
export const unasked = ({ players }: Build, answer: string): Pick<Question, 'yes' | 'fallback'> =>
  players.subagents ? { yes: answer } : { fallback: answer };
