import type { Config } from '../base/config.ts';
import { badInput } from '../base/errors.ts';
import { distinct } from '../base/lists.ts';
import { listed, plural } from '../base/text.ts';
import { detectNamed } from './detect.ts';
import { isEndpoint, type SeatRecord, seatOf } from './record.ts';
import { loadCatalog, registryKeys } from './registry.ts';
import { exclusionOf, refuseUnknownDenials } from './restrictions.ts';
import type { Absence, Seat } from './seat.ts';
import { survey, usableSeats } from './survey.ts';

const DEFAULT_SEATS = 5;

export interface Seating {
  seats: Seat[];
  absent: Absence[];
}

/** Limits on seats that the user did not name. */
export interface Limits {
  most?: number;
  /** The vendor whose seat the host takes itself. */
  withoutVendor?: string;
  /** Why a seat is of no use for the work, if it is not. It is then not even probed. */
  passOver?: (seat: Seat) => Absence | undefined;
}

/** The seats that were named, unprobed; or else those that answer a probe, distinct vendors first. */
export async function chooseSeats(config: Config, wanted: string[] = [], limits: Limits = {}): Promise<Seating> {
  const keys = distinct(wanted.map((key) => key.trim().toLowerCase()));
  if (keys.length === 0) return chooseUsable(config, limits);
  if (keys.length === 1 && keys[0] === 'all')
    return chooseUsable(config, { ...limits, most: Number.POSITIVE_INFINITY });
  return chooseNamed(config, keys);
}

async function chooseNamed(config: Config, keys: string[]): Promise<Seating> {
  refuseUnknownDenials(config);
  const { records, own, broken } = loadCatalog(keys);
  const named = keys.map((key): SeatRecord => {
    const record = records.find((each) => each.key === key);
    if (record) return record;
    const fault = broken.find(({ cli }) => cli === key);
    if (fault) throw badInput(fault.reason, fault.cure);
    const known = listed(distinct([...own, ...registryKeys()]), 'or');
    throw badInput(`There is no seat "${key}".`, `Name ${known}; or give \`all\` by itself.`);
  });
  const allowed = (record: SeatRecord): boolean => !exclusionOf(record, config, true);
  const { found, absent: missing } = await detectNamed(named.filter(allowed));
  const successors = (await detectNamed(successorsOf(missing, keys).filter(allowed))).found;
  const absent = missing.filter(({ cli }) => !successors.some(({ record }) => succeeds(record, cli)));
  return {
    seats: [...found, ...successors].map(({ record }) => seatOf(record)),
    absent: [...named.flatMap((record) => exclusionOf(record, config, true) ?? []), ...absent],
  };
}

/** A name that users have in their scripts goes on working when its program is replaced by a new one. */
const successorsOf = (missing: Absence[], named: string[]): SeatRecord[] =>
  missing.flatMap(({ cli }) =>
    loadCatalog().records.filter((record) => succeeds(record, cli) && !named.includes(record.key)),
  );

const succeeds = (record: SeatRecord, key: string): boolean => !isEndpoint(record) && record.succeeds === key;

async function chooseUsable(
  config: Config,
  { most = DEFAULT_SEATS, withoutVendor, passOver }: Limits,
): Promise<Seating> {
  const hostsOwn = (seat: Seat): Absence | undefined =>
    seat.vendor === withoutVendor ? leftOut(seat, `The host already sits for ${seat.vendor}.`) : undefined;
  const result = await survey(config, {}, (seat) => hostsOwn(seat) ?? passOver?.(seat));
  const usable = distinctVendorsFirst(usableSeats(result));
  const surplus = usable.slice(most).map((seat) => leftOut(seat, `The limit is ${plural(most, 'seat')}.`));
  return { seats: usable.slice(0, most), absent: [...result.absent, ...surplus] };
}

/** Each vendor's first seat, then each one's second, and so on. Seats that can read go before those that cannot. */
function distinctVendorsFirst(seats: Seat[]): Seat[] {
  const readersFirst = seats.toSorted((a, b) => Number(b.tools) - Number(a.tools));
  const rank = (seat: Seat): number => readersFirst.filter(({ vendor }) => vendor === seat.vendor).indexOf(seat);
  return readersFirst.toSorted((a, b) => rank(a) - rank(b));
}

const leftOut = ({ key }: Seat, reason: string): Absence => ({
  cli: key,
  kind: 'left-out',
  reason,
  cure: 'To seat it, name it with --seats.',
});
