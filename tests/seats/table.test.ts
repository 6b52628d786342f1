import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { loadCatalog, MAIN_CLIS } from '../../scripts/lib/seats/registry.ts';

const REACH = { snapshot: 'reads the snapshot', disk: 'reads the whole disk', unconfined: '**unconfined**' };

function row({ key, display_name, verified_with, reach, tools }) {
  const run = verified_with ? `${verified_with}${MAIN_CLIS.includes(key) ? ', in CI' : ''}` : '**never**';
  const sits = reach === 'unconfined' ? 'if in `unconfined_seats`' : verified_with ? 'when found' : 'when named';
  return `| \`${key}\` | ${display_name} | ${run} | ${tools ? REACH[reach] : 'has no tools'} | ${sits} |`;
}

test("the manual's table of CLIs is what the records say", () => {
  const rank = ({ key, verified_with }) => (MAIN_CLIS.includes(key) ? 0 : verified_with ? 1 : 2);
  const rows = loadCatalog()
    .records.toSorted((a, b) => rank(a) - rank(b))
    .map(row);
  const page = readFileSync(join(installRoot, 'docs/seats.md'), 'utf8');
  expect(/^\| Seat \| Program .*\n.*\n((?:\|.*\n)*)/m.exec(page)[1]).toBe(`${rows.join('\n')}\n`);
});
