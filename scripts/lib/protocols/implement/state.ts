// What an implementation run knows. The main flow alone adds to it, never a parallel branch.

import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import type { Approved } from '../../change/approve.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';
import { id } from '../../run/brief/fields.ts';
import type { Players } from '../../run/players.ts';
import type { PlanFile } from '../planning/plan/file.ts';
import type { Plan } from '../planning/plan/read.ts';

export interface BuildSettings {
  seats?: string[];
  suite?: string;
  setup?: string;
  /** Seconds for each command. */
  timeout?: number;
}

export const killSchema = z.object({ id: id.describe('such as K1'), observed: filled, evidence });

export const contradictionSchema = z.object({
  id: id.describe('the must-have or exclusion, or APPROACH'),
  change: filled.describe('what the code does or must do against it, in a sentence'),
  why: filled,
});
export type Contradiction = z.infer<typeof contradictionSchema>;

interface TaskOutcome {
  id: string;
  status: 'built' | 'blocked' | 'skipped';
  summary: string;
}

interface Arbitration extends Contradiction {
  kept: boolean;
  /** The council's words. */
  ruling: string;
}

export interface Build {
  /** As last locked: amendments replace it. */
  file: PlanFile;
  /** The plan as models read it. Only an amendment changes it, so no builder can reword what it is judged by. */
  planText: string;
  settings: BuildSettings;
  players: Players;
  constraints: string[];
  /** The commands that the user lets this run execute. */
  approved: Approved<{ setup?: string; acceptance: Record<string, string | null>; suite?: string }> | null;
  /** The tree before the run, with the user's own uncommitted work in it. */
  base: string;
  tasks: TaskOutcome[];
  arbitrations: Arbitration[];
  strays: { path: string; fate: 'reverted' | 'amended' | 'left' }[];
  reworks: number;
  kill?: Checked<z.infer<typeof killSchema>>;
}

export const isBuilt = ({ tasks }: Pick<Build, 'tasks'>, task: string): boolean =>
  tasks.some(({ id, status }) => id === task && status === 'built');

export const killFaults = ({ killCriteria }: Plan, kill?: { id: string }): string[] =>
  !kill || killCriteria.some(({ id }) => id === kill.id)
    ? []
    : [`The plan has no kill criterion ${kill.id}. Name one of its own, or leave \`kill\` out.`];
