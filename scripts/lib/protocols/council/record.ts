// What a council knows about itself. All of it is JSON: the report, the memory and a follow-up are made from it.
import type { CheckedCitation } from '../../evidence/citation.ts';
import type { AgentFailure } from '../../run/agent.ts';
import type { Absence, Seat, Usage } from '../../seats/seat.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { Ballot } from './ballot/ballot.ts';
import type { Option } from './ballot/options.ts';
import type { Tally } from './ballot/tally.ts';
import type { Minutes } from './clerk.ts';
import type { Experiment } from './experiments.ts';

export interface Frame {
  question: string;
  /** None makes it an open question, whose options the clerk draws from the ballots. */
  options: Option[];
  entryPoints: string[];
  symptoms: string[];
  criteria: string[];
  constraints: string[];
  /** Further parts for the brief, by heading. */
  background?: Record<string, unknown>;
}

export interface Settings {
  seats: string[];
  /** The most rounds to hold. */
  rounds: number;
  /** Seconds for each seat in each round. */
  timeout?: number;
  stopAt: 'majority' | 'rebuttal';
  clerk: boolean;
  experiments: boolean;
}

/** One voter: a seat or, without one, a subagent of the host. */
export interface Member {
  key: string;
  name: string;
  vendor: string;
  seat: Seat | null;
  persona?: string;
}

/** A council that is ready to vote. */
export interface Council {
  frame: Frame;
  settings: Settings;
  members: Member[];
  absent: Absence[];
  /** Those of the absent whom the user named. They count as convened, and as failed. */
  missing: Absence[];
  snapshot: Snapshot;
  /** Orders the options and the peers. */
  seed: number;
  /** The entry points' text, for seats that cannot read files. */
  handout: Record<string, string>;
}

export interface Vote {
  member: string;
  /** The answer, verbatim. */
  text: string;
  sentBack: { text: string; faults: string[] }[];
  ballot?: Ballot;
  /** An option's id; null for an abstention or a failure. */
  choice: string | null;
  counted: boolean;
  evidence: CheckedCitation[];
  failure?: AgentFailure;
  /** The member gave no answer in this round, so its last ballot stands. */
  carried?: boolean;
  model: string | null;
  usage: Usage | null;
  ms: number;
}

export interface Round {
  number: number;
  options: Option[];
  votes: Vote[];
  count: Tally;
  /** Whether the clerk matched the positions of an open question, or only equal labels were. */
  grouped?: boolean;
  /** Proposed in this round, and run after it. */
  experiments: Experiment[];
}

export interface CouncilRecord {
  council: Council;
  rounds: Round[];
  minutes: Minutes | null;
  /** For a follow-up, whose seats had seen each other's answers. */
  follows?: { run: string; changed: string[] };
}

/** As a finished run keeps it, and a follow-up is given it. */
export type StoredRecord = Omit<CouncilRecord, 'council'> & { sitting: Council };

export const lastOf = (rounds: readonly Round[]): Round => rounds.at(-1) as Round;

/** The votes that a round's members cast anew, or at least tried to. */
export const answered = ({ votes }: Round): Vote[] => votes.filter(({ text, carried }) => text && !carried);

export const nameOf = ({ members }: Pick<Council, 'members'>, key: string): string =>
  members.find((member) => member.key === key)?.name ?? key;

export const optionText = ({ options }: Round, id: string | null): string =>
  options.find((option) => option.id === id)?.text ?? id ?? '';

export const countedIn = ({ votes }: Round): Vote[] => votes.filter(({ counted }) => counted);

/** "2–1", or "3–0". */
export function margin({ tally }: Tally): string {
  const counts = Object.values(tally).sort((a, b) => b - a);
  return [...counts, 0, 0].slice(0, Math.max(2, counts.length)).join('–');
}
