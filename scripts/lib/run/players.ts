// Who plays a step: a seat, or a subagent of the host. One protocol text then serves a host and a terminal alike.
import { distinct } from '../base/lists.ts';
import { listed } from '../base/text.ts';
import type { Seating } from '../seats/choose.ts';
import type { Absence, Seat } from '../seats/seat.ts';
import type { Player } from './agent.ts';
import { action, type Flow, Halt, load, note } from './flow.ts';
import type { Host } from './store/journal.ts';

const NO_OUTSIDER =
  "No other vendor's CLI is usable, so the host's model takes every role (see `conclave detect-clis`).";

export interface Players {
  /** Whether the host's subagents can take roles. */
  subagents: boolean;
  /** Distinct vendors first. With subagents, only other vendors' seats, unless the user named them. */
  seats: Seat[];
}

export interface Wanted {
  seats?: string[];
  outsiders?: boolean;
  /** Only seats that may edit. `unconfined` is the user's --no-sandbox; `only` says that none will read a snapshot. */
  edit?: { unconfined?: boolean; only?: boolean };
}

/**
 * Finds who can play, and tells the user who will see the code. With subagents at hand, seats are looked for only if
 * some are named or `outsiders` are wanted, since a probe costs time.
 */
export function* findPlayers(name: string, wanted: Wanted): Flow<Players> {
  const host = yield* action(`${name}/host`, (context) => context.host);
  const subagents = host?.subagents ?? false;
  if (subagents && !wanted.outsiders && !wanted.seats?.length) return { subagents, seats: [] };

  const { seats, absent, advice } = yield* findSeats(`${name}/seats`, wanted.seats, wanted.edit);
  if (!subagents && advice) throw new Halt('No model can take the roles.', advice);
  const seated = seats.length > 0 ? `Seats: ${seats.map((seat) => seat.display_name).join(', ')}.` : NO_OUTSIDER;
  const { editingNotices } = yield* load(() => import('../seats/editors.ts'));
  const exposure = exposureNotice(seats, subagents ? host : null, !wanted.edit?.only);
  yield* note(`${name}/notice`, [seated, ...absenceLines(absent), exposure, ...editingNotices(seats)].join('\n'));
  return { subagents, seats };
}

/**
 * The player of a role, with the one who stands in if it fails. The `lead` is a subagent, or else the first seat. An
 * `outsider` is of another vendor than the lead, where there is one. A number goes round all players, and a seat (or
 * null, for a subagent) asks for that very one.
 */
export function playerFor(players: Players, wanted: 'lead' | 'outsider' | number | Seat | null = 'lead'): Player {
  const everyone = players.subagents ? [null, ...players.seats] : players.seats;
  const lead = everyone[0] ?? null;
  const pick = (): Seat | null => {
    if (wanted === 'lead') return lead;
    if (wanted === 'outsider') return players.seats.find(({ vendor }) => vendor !== lead?.vendor) ?? lead;
    return typeof wanted === 'number' ? (everyone[wanted % everyone.length] ?? null) : wanted;
  };
  const seat = pick();
  return { seat, standIn: everyone.find((other) => other?.key !== seat?.key) };
}

/** With the seat that did the work in the lead's place, so that an `outsider` is of another vendor than that one. */
export const ledBy = (players: Players, key?: string): Players => ({
  ...players,
  seats: players.seats.toSorted((one, other) => Number(other.key === key) - Number(one.key === key)),
});

/** A player whose answer counts as its own opinion. Nobody stands in for it, since one model would then vote twice. */
export const voter = (seat: Seat | null): Player => ({ seat });

export interface Available extends Seating {
  host: Host | null;
  /** How to get a seat; set when there is none. */
  advice?: string;
}

/** The seats that were named, or else the usable ones; null wants none. A host's subagents sit for its vendor. */
export function* findSeats(name: string, wanted: string[] | null = [], edit?: Wanted['edit']): Flow<Available> {
  const found = yield* action(name, async (context): Promise<Available & { uncapped?: string }> => {
    if (wanted === null) return { seats: [], absent: [], host: context.host };
    const { lookForSeats } = await import('./seating.ts');
    return lookForSeats(context, wanted, edit);
  });
  if (found.uncapped) yield* note(`${name}-caps`, found.uncapped);
  return found;
}

/** What the user must know before anything is sent: who sees the code, and how far each can reach. */
export function exposureNotice(seats: readonly Seat[], subagents: Host | null, reading = true): string {
  const vendors = [
    ...seats.flatMap(({ vendor, via = [] }) => [vendor, ...via]),
    ...(subagents ? [subagents.vendor ?? "the host's vendor"] : []),
  ];
  const reaching = (reach: Seat['reach']): string[] =>
    distinct(seats.filter((seat) => seat.reach === reach).map(({ record }) => record));
  const readers = [...reaching('disk'), ...(subagents ? ["the host's subagents"] : [])];
  const unconfined = reaching('unconfined');
  return [
    `The code goes to: ${distinct(vendors).join(', ')}.`,
    reading && readers.length > 0 && `The snapshot is no sandbox: ${listed(readers)} can read the whole disk.`,
    reading && unconfined.length > 0 && `Nothing holds ${listed(unconfined)} to reading.`,
    ...distinct(seats.map(({ notice }) => notice)),
  ]
    .filter(Boolean)
    .join(' ');
}

export const absenceLines = (absent: readonly Absence[]): string[] =>
  absent.map(({ cli, kind, reason, cure }) =>
    kind === 'left-out' ? `Not sitting: ${cli}. ${reason}` : `Not sitting: ${cli} (${kind}). ${reason} ${cure}`,
  );
