import { distinct } from '../base/lists.ts';
import { type Location, locate } from './locate.ts';
import { isEndpoint, type SeatRecord } from './record.ts';
import { loadCatalog, MAIN_CLIS } from './registry.ts';
import type { Absence, Failure } from './seat.ts';

export interface Found {
  record: SeatRecord;
  /** Null for an endpoint. */
  path: string | null;
  version: string | null;
}

export interface Detection {
  found: Found[];
  /** The keys that the user defined. */
  own: string[];
  /** Seats that were expected, or whose name another program has. A CLI that is simply not installed is not listed. */
  absent: Absence[];
  /** Installed programs whose name means more than one thing. */
  collisions: { binary: string; keys: string[] }[];
}

interface Lookup {
  record: SeatRecord;
  location: Location;
}

/** Finds what is installed, the user's own seats first and the main CLIs next. No seat gets a prompt. */
export async function detect(): Promise<Detection> {
  const { records, own, broken } = loadCatalog();
  const rank = (record: SeatRecord): number => (own.includes(record.key) ? 0 : MAIN_CLIS.includes(record.key) ? 1 : 2);
  const ordered = records.toSorted((a, b) => rank(a) - rank(b));
  const lookups = await Promise.all(ordered.map(lookUp));
  const found = lookups.flatMap(foundIn);
  const worthTelling = ({ record, location }: Lookup): boolean =>
    own.includes(record.key) || ('namesake' in location && !found.some(({ path }) => path === location.namesake));
  return {
    found,
    own,
    absent: [...broken, ...lookups.filter(worthTelling).flatMap(absenceIn)],
    collisions: collisionsAmong(lookups),
  };
}

/** Finds just these seats, and tells of each that is not there. */
export async function detectNamed(records: SeatRecord[]): Promise<Pick<Detection, 'found' | 'absent'>> {
  const lookups = await Promise.all(records.map(lookUp));
  return { found: lookups.flatMap(foundIn), absent: lookups.flatMap(absenceIn) };
}

export const absenceOf = (cli: string, { kind, reason, cure }: Failure): Absence => ({ cli, kind, reason, cure });

async function lookUp(record: SeatRecord): Promise<Lookup> {
  return { record, location: isEndpoint(record) ? { ok: true, path: '', version: null } : await locate(record) };
}

const foundIn = ({ record, location }: Lookup): Found[] =>
  location.ok ? [{ record, path: location.path || null, version: location.version }] : [];

const absenceIn = ({ record, location }: Lookup): Absence[] => (location.ok ? [] : [absenceOf(record.key, location)]);

function collisionsAmong(lookups: Lookup[]): Detection['collisions'] {
  const claims = lookups.flatMap(({ record, location }) => {
    const namesake = 'namesake' in location;
    if (isEndpoint(record) || !(location.ok || namesake) || (record.recipe ?? record.key) !== record.key) return [];
    return [{ binary: record.binary, key: record.key, namesake }];
  });
  return distinct(claims.map(({ binary }) => binary)).flatMap((binary) => {
    const rivals = claims.filter((claim) => claim.binary === binary);
    return rivals.length > 1 || rivals[0]?.namesake ? [{ binary, keys: rivals.map(({ key }) => key) }] : [];
  });
}
