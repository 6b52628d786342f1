// How often does `special_case` warn of a real fix? It reads the commits' text and runs nothing, but needs
// repositories: `npx tsx bench/false-alarms.ts REPOSITORY...`.
import { execFileSync } from 'node:child_process';
import { exampleIn } from '../scripts/lib/proof/rules/declared-tests.ts';
import type { Edit } from '../scripts/lib/proof/rules/hunks.ts';
import { isCode, isTestPath } from '../scripts/lib/proof/rules/paths.ts';
import { testsOnly } from '../scripts/lib/proof/rules/rust-tests.ts';
import { specialCases } from '../scripts/lib/proof/warnings/special-case.ts';

const MOST_COMMITS = Number(process.env.COMMITS ?? 80);
const MOST_FILES = 10;

let [fixes, alarms] = [0, 0];
for (const repository of process.argv.slice(2)) {
  for (const { commit, edits, example } of fixesIn(repository)) {
    const warnings = specialCases(edits, example);
    fixes++;
    alarms += Number(warnings.length > 0);
    for (const { path, line, detail } of warnings) console.log(`${repository} ${commit} ${path}:${line} ${detail}`);
  }
}
console.log(`Warned of ${alarms} of ${fixes} fixes.`);

/** The newest commits that call themselves fixes, and change both source and tests. */
function* fixesIn(repository: string): Generator<{ commit: string; edits: Edit[]; example: string }> {
  const git = (...args: string[]): string =>
    execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const blob = (id = ''): string | undefined => (/^0+$/.test(id) ? undefined : git('cat-file', 'blob', id));
  const log = git(
    'log',
    '--no-merges',
    '--no-renames',
    '--raw',
    '-i',
    '-E',
    '--grep=\\b(fix|bug|regression)',
    '--format=%x00%h',
  );
  let count = 0;
  for (const entry of log.split('\0').slice(1)) {
    const files = [...entry.matchAll(/^:\d+ 100\d+ (\w+) (\w+) \w\t(.+)$/gm)].map(([, old, now, path = '']) => ({
      old,
      now,
      path,
    }));
    const hasSource = files.some(({ path }) => isCode(path) && !isTestPath(path));
    if (!hasSource || files.length > MOST_FILES || !files.some(({ path }) => isTestPath(path) || path.endsWith('.rs')))
      continue;
    const all = files.map(({ old, now, path }) => ({ path, before: blob(old), after: blob(now) }));
    const tests = all
      .filter(({ path }) => isTestPath(path) || path.endsWith('.rs'))
      .map(testsOnly)
      .filter(({ before, after }) => before?.trim() !== after?.trim());
    if (tests.length === 0) continue;
    const example = `\n${exampleIn(tests, [])}`;
    yield { commit: entry.split('\n')[0] ?? '', edits: all.filter(({ path }) => !isTestPath(path)), example };
    if (++count === MOST_COMMITS) return;
  }
}
