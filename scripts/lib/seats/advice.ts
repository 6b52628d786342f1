import { join } from 'node:path';
import { installRoot } from '../base/places.mjs';
import { isEndpoint } from './record.ts';
import { loadCatalog, MAIN_CLIS, ownSeatsFolder } from './registry.ts';
import type { Absence } from './seat.ts';

/** What was found, and how to get a seat. */
export function noSeatAdvice(absent: Absence[]): string {
  const found = absent.length > 0 ? absenceNotes(absent) : 'No agent CLI was found on the PATH.';
  return `${found}\n\n${installAdvice(absent.map(({ cli }) => cli))}`;
}

/** How to get more seats than these. */
export function installAdvice(known: string[]): string {
  const untried = loadCatalog().records.filter(({ key }) => !known.includes(key));
  const offers = untried.flatMap((record) =>
    isEndpoint(record) || !MAIN_CLIS.includes(record.key)
      ? []
      : [`  ${record.display_name}: ${record.install}\n    ${record.login}`],
  );
  return [
    ...(offers.length > 0 ? [['Install any of these, and log in:', ...offers].join('\n')] : []),
    `For an API key or a local model, add a seat in ${ownSeatsFolder()} (${join(installRoot, 'docs', 'seats.md')} shows how).`,
    'Then check with `conclave detect-clis --probe`.',
  ].join('\n\n');
}

export const absenceNotes = (absent: Absence[]): string =>
  [
    'These cannot sit:',
    ...absent.map(({ cli, kind, reason, cure }) => `  ${cli} (${kind}): ${reason}\n    ${cure}`),
  ].join('\n');
