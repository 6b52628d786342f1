import type { Project } from '../base/places.mjs';
import type { Grant } from '../sandbox/worktree.ts';

/** One member of a council. Plain JSON: a journal stores it, and a later process asks it again. */
export interface Seat {
  key: string;
  display_name: string;
  vendor: string;
  /** Other vendors that may get the code, such as a router. */
  via?: string[];
  /** Null leaves the choice to the CLI. */
  model: string | null;
  /** Whether it can read files. */
  tools: boolean;
  /** What it can get at: the snapshot alone, the whole disk for reading, or whatever its user can do. */
  reach: 'snapshot' | 'disk' | 'unconfined';
  /** Further models of the same CLI, for one that takes several seats. */
  other_models: string[];
  /** The key of the record that runs it. */
  record: string;
  /** What else its user should know before it sees the code. */
  notice?: string;
  /** Set for a seat that was chosen to edit. */
  edits?: EditMode;
}

/** What holds a seat to its worktree: our sandbox, its CLI's own, or nothing, as the user allowed. */
export type EditMode = 'sandboxed' | 'self-confined' | 'unconfined';

export type FailureKind =
  | 'auth'
  | 'no-provider'
  | 'daemon-down'
  | 'quota'
  | 'timeout'
  | 'bad-model'
  | 'unsupported-version'
  | 'empty'
  | 'too-large'
  | 'error';

export interface Usage {
  input: number;
  output: number;
  cost_usd?: number;
}

export const tokensIn = (usage?: Usage | null): number => (usage ? usage.input + usage.output : 0);

export interface SeatRequest {
  brief: string;
  /** The snapshot, or with `edit` the worktree. */
  folder: string;
  /** Folders of installed dependencies. */
  alsoRead?: string[];
  timeoutMs: number;
  signal?: AbortSignal;
  edit?: EditRequest;
}

export interface EditRequest extends Omit<Grant, 'network'> {
  mode: EditMode;
  project: Project;
  /** The user's environment, leading into the worktree. */
  env: NodeJS.ProcessEnv;
}

export interface Answer {
  ok: true;
  text: string;
  model: string | null;
  usage: Usage | null;
}

export interface Failure {
  ok: false;
  kind: FailureKind;
  reason: string;
  cure: string;
  /** What it had used by then, if it said. */
  usage?: Usage;
}

export type SeatReply = (Answer | Failure) & { ms: number };

/** Why a seat does not sit. One that is `left-out` has no fault: a setting or the cap keeps it out. */
export interface Absence {
  cli: string;
  kind: FailureKind | 'left-out';
  reason: string;
  cure: string;
}
