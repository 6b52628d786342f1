// What a protocol is written in. A flow is a pure generator: it yields named steps and is handed their results, live or
// from the journal. So between steps it reads no clock, file or random number, and changes nothing that a parallel
// branch reads.
import { ConclaveError, EXIT } from '../base/errors.ts';
import type { Project } from '../base/places.mjs';
import type { AgentOutcome, AgentStep } from './agent.ts';
import type { Spending } from './store/history.ts';
import type { Host } from './store/journal.ts';
import type { Caps } from './usage.ts';

export type Flow<T> = Generator<Request, T, unknown>;

export type Step =
  | { kind: 'action'; work: (context: ActionContext) => unknown; quick?: boolean }
  | { kind: 'agent'; spec: AgentStep<unknown> }
  | { kind: 'question'; spec: Question }
  | { kind: 'approval'; spec: Approval }
  | { kind: 'note'; text: string }
  | { kind: 'budget'; calls: number; likely?: number };

export type Request =
  | (Step & { name: string })
  | { kind: 'load'; module: () => Promise<unknown> }
  | { kind: 'all'; branches: Flow<unknown>[]; limit: number }
  | { kind: 'within'; prefix: string; flow: Flow<unknown> };

export interface ActionContext {
  project: Project;
  /** The run's id. */
  run: string;
  /** When the run began, in milliseconds. */
  began: number;
  /** The run's folder under `.conclave/runs`. */
  folder: string;
  /** Run and step together. An action may run twice, so it keys what it writes with this. */
  key: string;
  host: Host | null;
  /** Whether the user gave `--headless`. Nothing else lets seats take the roles that are a host's. */
  headless: boolean;
  /** Whether anyone is there to answer a question or to approve. */
  attended: boolean;
  caps: Caps;
  /** What the user has said with `signal`, oldest first. */
  signals: readonly string[];
  spending: Spending;
  /** Aborts when the run is cancelled. */
  abort: AbortSignal;
}

export interface Question {
  text: string;
  /** Each choice with what it means. With none, any text answers. */
  choices?: Record<string, string>;
  /** Whether other text may stand in for a choice. */
  open?: boolean;
  /** The answer when nobody is there to ask, or under `--yes`. Without one the run waits. */
  fallback?: string;
  /** The answer under `--yes` alone, for what needs consent. */
  yes?: string;
  /** Withdraws the question, with the answer `''`, once the user has sent such a signal; `at` counts them from 0. */
  until?: (signal: string, at: number) => boolean;
}

export interface Approval {
  why: string;
  commands: string[];
  /** What each command is for, by command. Our own words, never a model's. */
  labels?: Record<string, string>;
  /** Declined, not waited for, when nobody is there to ask. */
  optional?: boolean;
  /** Holds for later runs of the project too, until a command's text changes. */
  remember?: boolean;
  /** Asked even if this run has approved these commands before, since what they will do has changed. */
  afresh?: boolean;
}

/** Our own code: whatever is impure. The result must be JSON, and is recorded. */
export const action = <T>(name: string, work: (context: ActionContext) => T | Promise<T>): Flow<T> =>
  request({ kind: 'action', name, work });

/** An action that waits for nothing, which `next` may therefore do itself when the run has no worker. */
export const quickAction = <T>(
  name: string,
  work: (context: ActionContext) => T extends Promise<unknown> ? never : T,
): Flow<T> => request({ kind: 'action', name, work, quick: true });

/** One model's answer. If a seat fails, its stand-in is asked once, so that one outage does not end the run. */
export function* agent<T>(name: string, spec: AgentStep<T>): Flow<AgentOutcome<T>> {
  const outcome = yield* request<AgentOutcome<T>>({ kind: 'agent', name, spec });
  const { seat, standIn } = spec.player ?? {};
  if (outcome.ok || !seat || standIn === undefined) return outcome;
  if (outcome.kind === 'no-calls-left' || outcome.kind === 'withdrawn') return outcome;

  const who = standIn?.display_name ?? 'A subagent';
  yield* note(`${name}-failed`, `${seat.display_name} failed as ${spec.role} (${outcome.reason}). ${who} stands in.`);
  yield* budget(`${name}-calls`, 1);
  return yield* agent(`${name}-again`, { ...spec, player: { seat: standIn }, continues: undefined });
}

export const question = (name: string, spec: Question): Flow<string> => request({ kind: 'question', name, spec });

/** Whether the user lets this run execute these commands. What they have approved already is not asked again. */
export const approval = (name: string, spec: Approval): Flow<boolean> => request({ kind: 'approval', name, spec });

/** Tells the user something, once. */
export const note = (name: string, text: string): Flow<void> => request({ kind: 'note', name, text });

/**
 * Allows the run this many more agent steps, and tells the user, with how many it takes when all goes well. No agent
 * runs before the first of these.
 */
export const budget = (name: string, calls: number, likely?: number): Flow<void> =>
  request({ kind: 'budget', name, calls, likely });

/** Runs flows in parallel, `limit` at a time. Results come in the declared order. */
export const all = <const Flows extends readonly Flow<unknown>[]>(
  branches: Flows,
  limit = Number.POSITIVE_INFINITY,
): Flow<{ -readonly [At in keyof Flows]: Flows[At] extends Flow<infer T> ? T : never }> =>
  request({ kind: 'all', branches: [...branches], limit });

/** For a branch of `all` that is not always taken. */
export function* when<T>(wanted: unknown, flow: Flow<T>): Flow<T | undefined> {
  return wanted ? yield* flow : undefined;
}

/** Runs a flow, or another protocol, with its step names under a prefix. */
export const within = <T>(prefix: string, flow: Flow<T>): Flow<T> => request({ kind: 'within', prefix, flow });

/** Imports what only some runs need, so that the others do not wait for it. This is no step, and is not recorded. */
export const load = <Module>(module: () => Promise<Module>): Flow<Module> => request({ kind: 'load', module });

/** Thrown to end the run as failed. So does bad input; any other error leaves the run for `next` to try again. */
export class Halt extends ConclaveError {
  constructor(problem: string, cure: string) {
    super(problem, cure, EXIT.noResult);
  }
}

/** Thrown to end the run as cancelled, when the user answers a question that way. */
export class Dismissed extends Error {}

function* request<T>(made: Request): Flow<T> {
  return (yield made) as T;
}
