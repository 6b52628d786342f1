// What a deliberation knows. Each step of the protocol takes one of these and returns the next.
import type { Players } from '../../run/players.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { Limits } from './input/limits.ts';
import type { Preset, Registry } from './input/registry.ts';
import type { CriteriaVerdicts, JudgeCriterion } from './modifiers/judge.ts';
import type { Pass } from './modifiers/modes.ts';
import type { Reality } from './modifiers/reality.ts';
import type { Strategy } from './rules/schedule.ts';
import type { PlanNode, WaveChange } from './rules/waves.ts';
import type { Skill } from './skills/discover.ts';
import type { AgentWork, Synthesis } from './turn/answers.ts';

/** All that a model is told of the problem, and who can be asked. */
export interface Framing {
  problem: string;
  constraints: string[];
  /** What the user has corrected or added since, oldest first. */
  corrections: string[];
  players: Players;
  snapshot: Snapshot;
  timeout?: number;
}

export interface Deliberation extends Framing {
  preset: Preset & { name: string };
  /** Those typed, those of the preset, and all that they imply. */
  modifiers: string[];
  domain: string | null;
  registry: Registry;
  limits: Limits;
  /** Whether roles go round all the players. */
  spreads: boolean;
  concurrency: number;
  layers: string[];
  skills: Skill[];
  /** What earlier deliberations on a like problem found. */
  earlier: string[];
  criteria?: JudgeCriterion[];
  waves?: PlanNode[][];
  turns: TurnRecord[];
  gates: GateResult[];
  /** How many of the user's signals have been acted on. */
  heard: number;
  callsLeft: number;
  /** Corrections that came after the author had begun. */
  late?: string[];
  paused?: boolean;
  stopReason?: StopReason;
}

export type StopReason =
  'converged' | 'accepted' | 'stalled' | 'turn_limit' | 'call_limit' | 'failed' | 'shipped' | 'stopped';

export interface Role {
  name: string;
  viewpoint: string;
  skills?: string[];
}

/** Who sits in a turn, and to what end. */
export interface Lineup {
  roles: Role[];
  focus?: string;
  /** The criteria that the judge found unmet. */
  aims?: string[];
  wave?: WaveChange;
  strategy?: Strategy;
  pivot?: boolean;
}

export interface Contribution {
  role: Role;
  /** The seat's key, or null for a subagent. */
  seat: string | null;
  work?: AgentWork;
  /** How many of an advocate's challenges had no evidence. */
  dropped?: number;
  failure?: string;
}

export interface TurnRecord {
  number: number;
  lineup: Lineup;
  /** How many corrections its agents saw. */
  corrections: number;
  contributions: Contribution[];
  passes?: Pass[];
  reality?: Reality;
  synthesis?: Synthesis;
  judgement?: CriteriaVerdicts;
}

/** The result of one of code's checks. Those of the final answer have the turn 0. */
export interface GateResult {
  turn: number;
  gate: string;
  passed: boolean;
  detail: string;
}

export type Check = Omit<GateResult, 'turn'>;

export const uses = ({ modifiers }: Deliberation, modifier: string): boolean => modifiers.includes(modifier);

/** The newest result of this kind. A turn lacks one when the agent for it failed. */
export const latest = <Part extends 'synthesis' | 'judgement' | 'reality'>(
  { turns }: Deliberation,
  part: Part,
): TurnRecord[Part] | undefined => turns.findLast((turn) => turn[part])?.[part];

export const answered = ({ contributions }: TurnRecord): Contribution[] => contributions.filter(({ work }) => work);

export const agentsHeard = (turns: readonly TurnRecord[]): number => turns.flatMap(answered).length;

export const withGates = (state: Deliberation, turn: number, checks: readonly Check[]): Deliberation => ({
  ...state,
  gates: [...state.gates, ...checks.map((check) => ({ turn, ...check }))],
});
