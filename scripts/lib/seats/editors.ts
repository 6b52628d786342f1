// Which seats may edit, and what holds each of them to its worktree.
import type { Config } from '../base/config.ts';
import { distinct } from '../base/lists.ts';
import { listed } from '../base/text.ts';
import { findSandbox, type NoSandbox, type Sandbox } from '../sandbox/sandbox.ts';
import { chooseSeats, type Limits, type Seating } from './choose.ts';
import { isEndpoint, type SeatRecord } from './record.ts';
import { loadCatalog, ownSeatsFolder } from './registry.ts';
import type { Absence, EditMode, Seat } from './seat.ts';

/** The sandbox, the lack of one, or the user's word that none is wanted. */
type Protection = Pick<Sandbox, 'ok' | 'tested'> | NoSandbox | 'waived';

/** How a seat may edit on this machine, or why it may not. */
export function editModeOf(record: SeatRecord, protection: Protection): EditMode | Absence {
  const leftOut = (reason: string, cure: string): Absence => ({ cli: record.key, kind: 'left-out', reason, cure });
  if (isEndpoint(record)) return leftOut('An endpoint cannot edit.', 'Put a CLI such as OpenCode in front of it.');
  if (!record.editing && !record.edit_args) {
    return leftOut('It has no way to edit.', `Give its record "edit_args", in ${ownSeatsFolder()}.`);
  }
  if (protection === 'waived') return 'unconfined';
  const confinesItself = record.editing?.own_sandbox?.platforms.includes(process.platform) && !record.edit_args;
  // Its maker's sandbox goes before one of ours that we have never run.
  if (protection.ok) return confinesItself && !protection.tested ? 'self-confined' : 'sandboxed';
  if (confinesItself) return 'self-confined';
  const cure = `${protection.cure} Or, on a machine that is disposable, pass --no-sandbox.`;
  return leftOut(`It does not confine itself. ${protection.reason}`, cure);
}

/** As `chooseSeats`, but only those that may edit, each with its mode. `unconfined` is the user's --no-sandbox. */
export async function chooseEditors(
  config: Config,
  wanted: string[],
  { unconfined, ...limits }: Limits & { unconfined?: boolean },
): Promise<Seating> {
  const protection = unconfined ? 'waived' : await findSandbox();
  const modes = new Map(loadCatalog().records.map((record) => [record.key, editModeOf(record, protection)]));
  const passOver = ({ record }: Seat): Absence | undefined => {
    const mode = modes.get(record);
    return typeof mode === 'string' ? undefined : mode;
  };
  const { seats, absent } = await chooseSeats(config, wanted, { ...limits, passOver });
  return {
    seats: seats
      .filter((seat) => !passOver(seat))
      .map((seat) => ({ ...seat, edits: modes.get(seat.record) as EditMode })),
    absent: [...absent, ...seats.flatMap((seat) => passOver(seat) ?? [])],
  };
}

const NOTICES: Record<EditMode, (names: string) => string> = {
  sandboxed: (names) => `Will edit in the sandbox, where the seat and its shell keep the network: ${names}.`,
  'self-confined': (names) =>
    `Will edit in its own sandbox, whose shell has no network but can read the disk: ${names}.`,
  unconfined: (names) => `Will edit with no sandbox, and so with your permissions and the network: ${names}.`,
};

/** Who will edit, and who keeps the network. */
export const editingNotices = (seats: readonly Seat[]): string[] =>
  distinct(seats.flatMap(({ edits }) => edits ?? [])).map((mode) =>
    NOTICES[mode](listed(seats.filter(({ edits }) => edits === mode).map(({ key }) => key))),
  );
