// Which seats may see the code. Every doubt keeps a seat out, or stops the command.
import { basename } from 'node:path';
import { type Config, loadConfig, type SeatLists } from '../base/config.ts';
import { badInput } from '../base/errors.ts';
import { configFolder, type Project } from '../base/places.mjs';
import { listed } from '../base/text.ts';
import { isEndpoint, type SeatRecord, vendorsOf } from './record.ts';
import { loadCatalog, ownSeatsFolder } from './registry.ts';
import type { Absence } from './seat.ts';
import { canonicalName, KNOWN_VENDORS, makesModels, vendorOf } from './vendors.ts';

type Objection = Pick<Absence, 'reason' | 'cure'>;

/** Why the settings keep a seat out, if they do. `named` says that the user asked for it by its key. */
export function exclusionOf(record: SeatRecord, config: Config, named: boolean): Absence | undefined {
  const omissions = config.seatLists?.map((lists) => omission(record, lists)) ?? [];
  return denialOf(record, config) ?? leftOut(record, [...omissions, distrust(record, config, named)]);
}

export const denialOf = (record: SeatRecord, { seatLists = [] }: Config): Absence | undefined =>
  leftOut(
    record,
    seatLists.map((lists) => denial(record, lists)),
  );

function leftOut({ key }: SeatRecord, objections: (Objection | undefined)[]): Absence | undefined {
  const objection = objections.find(Boolean);
  return objection && { cli: key, kind: 'left-out', ...objection };
}

export function loadCheckedConfig(project: Project): Config {
  const config = loadConfig(project);
  refuseUnknownDenials(config);
  return config;
}

/** A misspelt entry of `deny_seats` denies nothing, so it stops the command. */
export function refuseUnknownDenials(config: Config): void {
  for (const { file, deny = [] } of config.seatLists ?? []) {
    const unknown = unknownNames(deny).map((name) => `"${name}"`);
    if (unknown.length === 0) continue;
    const seats = loadCatalog().records.map(({ key }) => key);
    throw badInput(
      `deny_seats in ${file} names ${listed(unknown)}, which is no seat or vendor.`,
      `Name a seat (${seats.join(', ')}) or a vendor (${KNOWN_VENDORS.join(', ')}).`,
    );
  }
}

/** The entries that are no seat or vendor, installed or not. */
export function unknownNames(entries: string[]): string[] {
  if (entries.length === 0) return [];
  const { records, own } = loadCatalog();
  const known = [...KNOWN_VENDORS, ...own, ...records.flatMap(deniableNames)];
  return entries.filter((entry) => !includesName(known, entry));
}

/** Whether the CLI's own settings, which we do not read, pick the vendor of its model. */
export const picksOwnVendor = (record: SeatRecord): boolean =>
  !isEndpoint(record) &&
  record.recipe !== undefined &&
  !vendorOf(record.model) &&
  !record.model?.includes('/') &&
  (!makesModels(record.vendor) || record.keys.includes('*_api_key'));

function denial(record: SeatRecord, { file, deny = [] }: SeatLists): Objection | undefined {
  const entry = deny.find((each) => includesName(deniableNames(record), each));
  if (entry) return { reason: `deny_seats names ${entry}.`, cure: `To seat it, take that off the list in ${file}.` };
  const maker = picksOwnVendor(record) && deny.find((each) => makesModels(canonicalName(each)));
  if (!maker) return undefined;
  return {
    reason: `deny_seats names ${maker}, and this CLI may be set up to use their models.`,
    cure: `To seat it, set its "model" in ${record.key}.json, in ${ownSeatsFolder()}.`,
  };
}

/** A seat passes `allow_seats` by its name, or if all its vendors do. Its user's word on the vendor is taken. */
function omission(record: SeatRecord, { file, allow }: SeatLists): Objection | undefined {
  if (!allow || isListed(record, allow)) return undefined;
  const declared = isEndpoint(record) || !record.recipe ? record.vendor : undefined;
  const vendors = declared ? [declared] : vendorsOf(record);
  const allowed = vendors.length > 0 && vendors.every((vendor) => includesName(allow, vendor));
  if (allowed && !picksOwnVendor(record)) return undefined;
  return {
    reason: allow.length > 0 ? `allow_seats names only ${listed(allow)}.` : 'allow_seats is empty.',
    cure: `To seat it, add ${record.key} to that list in ${file}.`,
  };
}

/** Only the user can vouch for a recipe that is unconfined or was never run: a repository's config cannot. */
function distrust(record: SeatRecord, config: Config, named: boolean): Objection | undefined {
  if (isEndpoint(record) || !record.recipe) return undefined;
  const userFile = `the config.yaml in ${configFolder()}`;
  if (record.reach === 'unconfined') {
    if (isListed(record, config.unconfined_seats)) return undefined;
    return {
      reason: 'Nothing holds it to reading, so it could change files and run commands.',
      cure: `To accept that, add it to unconfined_seats in ${userFile}.`,
    };
  }
  const ownLists = [config.seatLists?.find(({ own }) => own)?.allow, config.unconfined_seats];
  if (record.verified_with || named || ownLists.some((list) => isListed(record, list))) return undefined;
  return {
    reason: 'Its recipe has never been run, so it sits only when you name it.',
    cure: `Name it with --seats, or write {} to ${record.key}.json in ${ownSeatsFolder()}.`,
  };
}

/** A CLI's key also covers the seats that extend it. */
const isListed = (record: SeatRecord, list: string[] = []): boolean =>
  list.some((entry) => entry === record.key || (!isEndpoint(record) && entry === record.recipe));

/** A denial is read widely: by whatever name its writer knew the seat. */
function deniableNames(record: SeatRecord): string[] {
  const program = isEndpoint(record) ? [] : [record.recipe ?? [], basename(record.binary)];
  return [record.key, record.display_name ?? [], ...program, ...vendorsOf(record)].flat();
}

const includesName = (names: string[], wanted: string): boolean =>
  names.some((name) => canonicalName(name) === canonicalName(wanted));
