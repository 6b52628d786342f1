// Which seats may edit, and what holds each of them to its worktree.
import type { Config } from '../base/config.ts';
import { distinct } from '../base/lists.ts';
import { once } from '../base/once.ts';
import { clip, listed, oneLine } from '../base/text.ts';
import { runProcess } from '../process/run.ts';
import { inScratchFolder } from '../process/scratch.ts';
import { findSandbox, type NoSandbox, type Sandbox } from '../sandbox/sandbox.ts';
import { chooseSeats, type Limits, type Seating } from './choose.ts';
import { seatEnvironment } from './environment.ts';
import { locate } from './locate.ts';
import { type CliRecord, isEndpoint, type SeatRecord } from './record.ts';
import { loadCatalog, ownSeatsFolder } from './registry.ts';
import type { Absence, EditMode, Seat } from './seat.ts';

const CHECK_TIMEOUT_MS = 30_000;
const WAIVER = 'Or, on a machine that is disposable, pass --no-sandbox.';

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
  return leftOut(`It does not confine itself. ${protection.reason}`, `${protection.cure} ${WAIVER}`);
}

/** As `chooseSeats`, but only those that may edit, each with its mode. `unconfined` is the user's --no-sandbox. */
export async function chooseEditors(
  config: Config,
  wanted: string[],
  { unconfined, ...limits }: Limits & { unconfined?: boolean },
): Promise<Seating> {
  const protection = unconfined ? 'waived' : await findSandbox();
  const recordOf = once((key: string) => loadCatalog([key]).records.find((each) => each.key === key) as CliRecord);
  const passOver = ({ record }: Seat): Absence | undefined => {
    const mode = editModeOf(recordOf(record), protection);
    return typeof mode === 'string' ? undefined : mode;
  };
  const chosen = await chooseSeats(config, wanted, { ...limits, passOver });
  const seating: Seating = { seats: [], absent: chosen.absent };
  for (const seat of chosen.seats) {
    const record = recordOf(seat.record);
    const edits = editModeOf(record, protection) as EditMode;
    const absence = passOver(seat) ?? (edits === 'self-confined' ? await ownSandboxFault(record) : undefined);
    if (absence) seating.absent.push(absence);
    else seating.seats.push({ ...seat, edits });
  }
  return seating;
}

/** Where its sandbox cannot start, Codex fails every edit and yet exits 0, at the price of a whole call. */
async function ownSandboxFault(record: CliRecord): Promise<Absence | undefined> {
  const args = record.editing?.own_sandbox?.check_args ?? [];
  const program = await locate(record);
  if (args.length === 0 || !program.ok) return undefined;
  const options = { env: seatEnvironment(record), timeoutMs: CHECK_TIMEOUT_MS };
  const { code, stderr } = await inScratchFolder((cwd) => runProcess(program.path, args, { ...options, cwd }));
  if (code === 0) return undefined;
  const reason = `Its own sandbox does not start here: ${clip(oneLine(stderr), 200)}`;
  return { cli: record.key, kind: 'left-out', reason, cure: `See \`conclave doctor\`. ${WAIVER}` };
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
