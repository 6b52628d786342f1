import type { Project } from '../base/places.mjs';
import type { FailureKind, Seat, Usage } from '../seats/seat.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import type { Tier } from './brief/roles.ts';

/** A bad answer goes back twice at most. */
export const MAX_ATTEMPTS = 3;

export interface AgentStep<T> {
  /** `agents/<role>.md`, whose instructions open the brief. */
  role: string;
  /** `briefs/<task>.md`, a Mustache template. */
  task: string;
  /** For the template. Only our own words, numbers and paths belong here. */
  values?: Record<string, unknown>;
  /** What users, models and repositories wrote, by heading. It is quoted as data; what is empty is left out. */
  material?: Record<string, unknown>;
  answer: AnswerFormat<T>;
  /** From `playerFor` or `voter`. Without one, a subagent of the host answers. */
  player?: Player;
  /** What it may touch. Without one, a subagent works in the user's own tree. Seats need one. */
  workspace?: Workspace;
  /** Overrides the role's tier. */
  tier?: Tier;
  /** A seat's deadline in seconds. */
  timeout?: number;
  /** The full name of an earlier step whose subagent should take this one too, if the host can continue it. */
  continues?: string;
  /** Gives the step up once the user has sent such a signal. */
  until?: (signal: string, at: number) => boolean;
  /** The same, but only while no subagent has the step: one that is editing must be left to finish. */
  untilStarted?: (signal: string, at: number) => boolean;
}

export interface Player {
  /** Null is a subagent of the host. */
  seat: Seat | null;
  /** Takes the step if the seat fails. Without one, the failure stands. */
  standIn?: Seat | null;
}

export type Workspace =
  { access: 'read'; snapshot: Snapshot; folder?: undefined } | { access: 'edit'; folder: string; snapshot?: undefined };

export interface AnswerFormat<T> {
  /** The JSON that the brief asks for. Without one, the task's own text says how to answer. */
  shape?: () => string;
  read(text: string, context: ReadingContext): Reading<T> | Promise<Reading<T>>;
}

export interface ReadingContext {
  project: Project;
  brief: string;
  snapshot?: Snapshot;
  folder: string;
}

/** Faults send an answer back. If it has a value too, that value stands when no better answer comes. */
export interface Reading<T> {
  value?: T;
  faults?: string[];
  /** How many of its citations were not found. */
  invented?: number;
}

interface Effort {
  /** The key of the seat that was asked last; null for a subagent. */
  seat: string | null;
  /** The last answer, verbatim; empty if none came. */
  text: string;
  /** Earlier answers that were sent back. */
  sentBack: { text: string; faults: string[] }[];
  model: string | null;
  usage: Usage | null;
  ms: number;
}

export interface AgentFailure {
  kind: FailureKind | 'bad-answer' | 'no-calls-left' | 'withdrawn';
  reason: string;
  cure?: string;
}

export type AgentOutcome<T> = Effort & ({ ok: true; value: T } | ({ ok: false } & AgentFailure));

/** A failed outcome without its answers, for a record. */
export const failureOf = ({ kind, reason, cure }: AgentFailure): AgentFailure => ({ kind, reason, cure });
