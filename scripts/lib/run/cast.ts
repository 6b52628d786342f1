// Gives reading roles to the host's subagents or, from a terminal, to seats. One protocol text then serves both.
import type { Seat } from '../seats/seat.ts';
import { action, type Flow, Halt, note } from './flow.ts';
import { absenceLines, exposureNotice, findSeats } from './seating.ts';

const NO_OUTSIDER =
  "No other vendor's CLI is usable, so the host's model takes every role (see `conclave detect-clis`).";

export interface Cast {
  /** Whether the host's subagents can take roles. */
  subagents: boolean;
  /** Distinct vendors first. With subagents, only other vendors' seats, unless the user named them. */
  seats: Seat[];
}

/**
 * Finds who can play, and tells the user who will see the code. With subagents at hand, seats are looked for only if
 * some are named or `outsiders` are wanted, since a probe costs time.
 */
export function* gatherCast(name: string, wanted: { seats?: string[]; outsiders?: boolean }): Flow<Cast> {
  const host = yield* action(`${name}/host`, (context) => context.host);
  const subagents = host?.subagents ?? false;
  if (subagents && !wanted.outsiders && !wanted.seats?.length) return { subagents, seats: [] };

  const { seats, absent, advice } = yield* findSeats(`${name}/seats`, wanted.seats);
  if (!subagents && advice) throw new Halt('No model can take the roles.', advice);
  const sitting = seats.length > 0 ? `Seats: ${seats.map((seat) => seat.display_name).join(', ')}.` : NO_OUTSIDER;
  yield* note(
    `${name}/notice`,
    [sitting, ...absenceLines(absent), exposureNotice(seats, subagents ? host : null)].join('\n'),
  );
  return { subagents, seats };
}

/** The usual player of a role: a subagent (null), or else the first seat. */
export const lead = ({ subagents, seats }: Cast): Seat | null => (subagents ? null : (seats[0] ?? null));

/** A player of another vendor than the lead's, where there is one. */
export const outsider = (cast: Cast): Seat | null =>
  cast.seats.find(({ vendor }) => vendor !== lead(cast)?.vendor) ?? lead(cast);

/** The player for the role at this position, going round all that there are. */
export function spread({ subagents, seats }: Cast, at: number): Seat | null {
  const players = subagents ? [null, ...seats] : seats;
  return players[at % players.length] ?? null;
}
