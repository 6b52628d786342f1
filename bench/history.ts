// Does `prove` accept real fixes, and refuse them once they are emptied? It needs a repository and its toolchain, so it
// stands apart from `npm run bench`: `npx tsx bench/history.ts REPOSITORY --test COMMAND`.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { program } from 'commander';
import { launcherPath } from '../scripts/lib/base/places.mjs';
import { shellWord } from '../scripts/lib/base/text.ts';
import { graftTests } from '../scripts/lib/proof/rules/rust-tests.ts';

// Coarser than Conclave's own rules and apart from them, since those are what is measured.
const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt)$/;
const TEST = /(?:^|\/)(?:tests?|__tests__|testdata)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$/;
const MANIFEST = /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|\w+\.lock|pyproject\.toml|setup\.(?:py|cfg))$/;
const LIMIT_MS = 600_000;

interface Fix {
  commit: string;
  subject: string;
  tests: string[];
  source: string[];
}

interface Answer {
  verdict: string;
  reason: string;
  next?: string;
  suite?: object | null;
}

interface Result {
  skipped?: string;
  bare?: Answer;
  flagged?: Answer;
  emptied?: Answer;
}

program
  .argument('<repository>', 'a local one, which is cloned and left as it is')
  .option('--test <command>', 'how a person runs the tests, with {files} for the changed ones', 'auto')
  .option('--setup <command>', 'installs what they need')
  .option('--count <n>', 'stop at so many fixes whose tests fail before them', Number, 10)
  .option('--subject <regex>', 'what marks a commit as a fix', '\\b(fix|bug|regression)')
  .option('--only <commit...>', 'these of the commits')
  .option('--json <file>', 'append a line for each commit with its proofs, and go on from those that it holds')
  .parse();
const options = program.opts();
const scratch = mkdtempSync(join(tmpdir(), 'conclave-history-'));
const clone = join(scratch, 'project');
const env = { ...process.env, XDG_STATE_HOME: join(scratch, 'state') };
let installed = '';

try {
  execFileSync('git', ['clone', '-q', '--shared', resolve(program.args[0] ?? ''), clone]);
  measure();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

function measure(): void {
  const totals = { commits: 0, 'fail before': 0, proven: 0, 'proven with no flags': 0, 'emptied and proven': 0 };
  const earlier = earlierResults();
  for (const fix of findFixes()) {
    if (totals['fail before'] >= options.count || totals.commits >= 3 * options.count) break;
    const result = earlier.get(fix.commit) ?? tryFix(fix);
    totals.commits++;
    totals['fail before'] += Number(!result.skipped);
    totals['proven with no flags'] += Number(result.bare?.verdict === 'proven');
    totals.proven += Number((result.flagged ?? result.bare)?.verdict === 'proven');
    totals['emptied and proven'] += Number(result.emptied?.verdict === 'proven');
    const said = (['bare', 'flagged', 'emptied'] as const).flatMap((how) =>
      result[how] ? `${how} ${result[how].verdict}` : [],
    );
    console.log(`${fix.commit.slice(0, 8)} ${fix.subject.slice(0, 60)}: ${result.skipped ?? said.join(', ')}`);
    if (result.bare && result.bare.verdict !== 'proven') console.log(`         ${result.bare.reason}`);
    if (options.json && !earlier.has(fix.commit))
      appendFileSync(options.json, `${JSON.stringify({ ...fix, ...result })}\n`);
  }
  console.log(
    Object.entries(totals)
      .map(([what, count]) => `${what}: ${count}`)
      .join(', '),
  );
}

function earlierResults(): Map<string, Result> {
  const lines = options.json && existsSync(options.json) ? readFileSync(options.json, 'utf8').split('\n') : [];
  const results: (Fix & Result)[] = lines.filter(Boolean).map((line) => JSON.parse(line));
  return new Map(results.map((result) => [result.commit, result]));
}

/** The commits that call themselves fixes and change both source and tests, the newest first. */
function* findFixes(): Generator<Fix> {
  const isFix = new RegExp(options.subject, 'i');
  for (const line of git('log', '--min-parents=1', '--max-parents=1', '--format=%H %s').split('\n')) {
    const [commit, subject] = [line.split(' ')[0] ?? '', line.slice(line.indexOf(' ') + 1)];
    if (!line || !isFix.test(subject) || options.only?.every((each: string) => !commit.startsWith(each))) continue;
    const changed = (filter: string): string[] =>
      git('diff', '-z', '--name-only', '--no-renames', `--diff-filter=${filter}`, `${commit}~`, commit).split('\0');
    const source = changed('AMD').filter((path) => CODE.test(path) && !TEST.test(path));
    const tests = changed('AM').filter((path) => TEST.test(path));
    const hasInlineTests = /^\+\s*(?:#\[test\]|assert(?:_eq)?!)/m.test(git('diff', `${commit}~`, commit, '--', '*.rs'));
    if (source.length > 0 && (tests.length > 0 || hasInlineTests)) yield { commit, subject, tests, source };
  }
}

/** Whether the tests fail before the fix and pass after is found as a person would find it, in one checkout. */
function tryFix(fix: Fix): Result {
  checkOut(fix);
  if (!install()) return { skipped: 'the setup fails' };
  const files = fix.tests.filter((path) => CODE.test(path));
  const command =
    options.test === 'auto'
      ? prove(fix, ['--dry-run']).commands?.repro
      : options.test.replace('{files}', () => files.map(shellWord).join(' '));
  if (!command) return { skipped: 'no command for its tests was found, so give --test' };
  if (!passes(command)) return { skipped: 'its tests fail here, even with it' };
  empty(fix);
  if (passes(command)) return { skipped: 'its tests pass without it' };

  const emptied = proveBare(fix);
  checkOut(fix);
  const bare = proveBare(fix);
  // Another reproducer cannot change what the suite has said.
  const flagged =
    bare.verdict === 'proven' || bare.suite ? undefined : proveBare(fix, ['--repro', command, '--suite', 'auto']);
  return { bare, flagged, emptied };
}

/** With `--setup` only where the answer asks for it, as a user would. */
function proveBare(fix: Fix, flags: string[] = []): Answer {
  const answer = prove(fix, flags);
  const needsSetup = answer.verdict === 'inconclusive' && options.setup && answer.next?.includes('--setup');
  return needsSetup ? prove(fix, [...flags, '--setup', options.setup]) : answer;
}

function prove({ commit }: Fix, flags: string[]): Answer & { commands?: { repro: string } } {
  const args = [launcherPath, 'prove', '--json', '--base', `${commit}~`, ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: clone, env, encoding: 'utf8' });
  return { verdict: 'refused', reason: stderr.trim(), ...JSON.parse(stdout || '{}') };
}

function checkOut({ commit }: Fix): void {
  git('checkout', '-q', '--force', '--detach', commit);
  git('clean', '-qfd', '--exclude=node_modules', '--exclude=.venv');
}

/** Takes the source change back. A blank line stands in its place, so that the two sides still differ. */
function empty({ commit, source }: Fix): void {
  for (const path of source) {
    const file = join(clone, path);
    const fixed = existsSync(file) ? readFileSync(file, 'utf8') : '';
    git('restore', `--source=${commit}~`, '--staged', '--worktree', '--', path);
    if (!existsSync(file)) continue;
    if (path.endsWith('.rs')) writeFileSync(file, graftTests(readFileSync(file, 'utf8'), fixed));
    appendFileSync(file, '\n');
  }
}

function install(): boolean {
  const entries = git('ls-files', '--stage').split('\n');
  const manifests = entries.filter((entry) => MANIFEST.test(entry.split('\t')[1] ?? '')).join();
  if (!options.setup || manifests === installed) return true;
  installed = passes(options.setup) ? manifests : '';
  return installed === manifests;
}

/** What the command leaves among the files that git sees is removed, or it would count as part of the fix. */
function passes(command: string): boolean {
  git('add', '--update');
  const { status } = spawnSync(command, { cwd: clone, env, shell: true, stdio: 'ignore', timeout: LIMIT_MS });
  git('restore', '.');
  git('clean', '-qfd', '--exclude=node_modules', '--exclude=.venv');
  return status === 0;
}

function git(...args: string[]): string {
  return execFileSync('git', args, { cwd: clone, encoding: 'utf8', maxBuffer: 2 ** 28 });
}
