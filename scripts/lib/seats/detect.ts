import type { Config } from '../base/config.ts';
import { distinct } from '../base/lists.ts';
import { configFolder } from '../base/places.mjs';
import { type Location, locate } from './locate.ts';
import { isEndpoint, type SeatRecord } from './record.ts';
import { loadCatalog } from './registry.ts';
import type { Absence, Failure } from './seat.ts';

export interface Found {
  record: SeatRecord;
  /** Null for an endpoint. */
  path: string | null;
  version: string | null;
}

export interface Detection {
  found: Found[];
  /** Seats that were expected, or whose name another program has. A CLI that is simply not installed is not listed. */
  absent: Absence[];
  /** Installed programs whose name means more than one thing. */
  collisions: { binary: string; keys: string[] }[];
}

interface Lookup {
  record: SeatRecord;
  location: Location;
}

/** Finds what is installed, the user's own seats first and verified CLIs next. No seat gets a prompt. */
export async function detect(): Promise<Detection> {
  const { records, own, broken } = loadCatalog();
  const rank = (record: SeatRecord): number => (own.includes(record.key) ? 0 : isVerified(record) ? 1 : 2);
  const ordered = records.toSorted((a, b) => rank(a) - rank(b));
  const lookups = await Promise.all(ordered.map(lookUp));
  const found = lookups.flatMap(foundIn);
  const worthTelling = ({ record, location }: Lookup): boolean =>
    own.includes(record.key) || ('namesake' in location && !found.some(({ path }) => path === location.namesake));
  return {
    found,
    absent: [...broken, ...lookups.filter(worthTelling).flatMap(absenceIn)],
    collisions: collisionsAmong(lookups),
  };
}

/** Finds just these seats, and tells of each that is not there. */
export async function detectNamed(records: SeatRecord[]): Promise<Omit<Detection, 'collisions'>> {
  const lookups = await Promise.all(records.map(lookUp));
  return { found: lookups.flatMap(foundIn), absent: lookups.flatMap(absenceIn) };
}

/** Why the settings keep a seat out, if they do. A setting about a CLI covers the seats that extend it. */
export function barred(record: SeatRecord, config: Config): Absence | undefined {
  const recipe = isEndpoint(record) ? undefined : record.recipe;
  const names = (keys?: string[]): boolean => keys?.some((key) => key === record.key || key === recipe) ?? false;
  const out = (reason: string, cure: string): Absence => ({ cli: record.key, kind: 'left-out', reason, cure });
  const where = "in your config.yaml or the project's";
  if (names(config.deny_seats)) return out('deny_seats names it.', `Take it off that list, ${where}.`);
  if (config.allow_seats && !names(config.allow_seats)) {
    return out('allow_seats does not name it.', `Add it to that list, ${where}.`);
  }
  if (!isEndpoint(record) && recipe && record.reach === 'unconfined' && !names(config.unconfined_seats)) {
    const cure = `To accept that, add it to unconfined_seats in the config.yaml in ${configFolder()}.`;
    return out('It has no read-only mode, so it could change files and run commands.', cure);
  }
  return undefined;
}

export const absenceOf = (cli: string, { kind, reason, cure }: Failure): Absence => ({ cli, kind, reason, cure });

export const isVerified = (record: SeatRecord): boolean => !isEndpoint(record) && record.verified_with !== undefined;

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
