// A run's checks hand their worktrees on. None of that may change a verdict.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { prove } from '../../scripts/lib/proof/prove.ts';
import { reproduce } from '../../scripts/lib/proof/reproduce.ts';
import { discardSpares } from '../../scripts/lib/proof/sides/with-sides.ts';
import { captureTree } from '../../scripts/lib/workspace/trees.ts';
import { buggyProject, FIXED, IDLE, REPRO } from './project.ts';

let runs = 0;

/** A run in which code has seen the reproducer fail. */
async function afterReproducing({ command = REPRO, files = {}, ignored = {} } = {}) {
  const box = buggyProject({ '.gitignore': 'local.*\nnode_modules\n', ...files });
  box.write(ignored);
  const project = findProject(box.root);
  const [log, spares] = [join(box.top, 'folders'), `run-${++runs}`];
  onTestFinished(() => discardSpares(project, spares));
  const job = { holder: 'step', spares, repro: `pwd >>${log}; ${command}` };
  const base = await captureTree(project);
  const seeAgain = async () => (await reproduce(project, { ...job, tree: base, glance: true })).verdict;
  const seen = await seeAgain();
  const folders = () => [...new Set(readFileSync(log, 'utf8').trim().split('\n'))];
  async function verdictOn(source) {
    box.write({ 'src/math.js': source });
    return (await prove(project, { ...job, base, fix: await captureTree(project) })).verdict;
  }
  return { box, project, spares, seen, seeAgain, folders, verdictOn };
}

test('two worktrees serve all checks, and go together', async () => {
  const { box, project, spares, folders, verdictOn } = await afterReproducing();
  expect([await verdictOn(IDLE), await verdictOn(FIXED)]).toEqual(['not_fixed', 'proven']);
  expect(folders()).toHaveLength(2);
  await discardSpares(project, spares);
  expect(box.worktrees()).toEqual([]);
});

test.each([
  ['edited', (box, spare) => box.write({ [join(spare, 'src/math.js')]: FIXED })],
  ['given a file', (box, spare) => box.write({ [join(spare, 'local.pass')]: '' })],
  ['robbed of a file', (_, spare) => rmSync(join(spare, 'tests/add.js'))],
  ['robbed of its repository', (_, spare) => rmSync(join(spare, '.git'), { recursive: true })],
  ['removed', (_, spare) => rmSync(spare, { recursive: true })],
])('a spare that a fixer has %s changes no verdict', async (_, meddle) => {
  const { box, folders, verdictOn } = await afterReproducing({ command: `test -e local.pass || ${REPRO}` });
  meddle(box, folders()[0]);
  expect(await verdictOn(IDLE)).toBe('not_fixed');
  for (const spare of folders().filter((folder) => box.exists(join(folder, '.git')))) meddle(box, spare);
  expect(await verdictOn(FIXED)).toBe('proven');
});

test.each(['local.cfg', 'node_modules/setting/value'])('mending %s meanwhile proves no idle fix', async (path) => {
  const command = `grep -q good ${path}`;
  const { box, seen, verdictOn } = await afterReproducing({ command, ignored: { [path]: 'bad' } });
  rmSync(box.path(path));
  box.write({ [path]: 'good' });
  expect([seen, await verdictOn(IDLE)]).toEqual(['reproduced', 'not_reproduced']);
});

test('an ignored file that comes later reaches neither side, until the bug is looked for again', async () => {
  const { box, seeAgain, verdictOn } = await afterReproducing({ command: 'test -e local.cfg' });
  box.write({ 'local.cfg': '' });
  expect(await verdictOn(IDLE)).toBe('not_fixed');
  await sleep(1001);
  expect(await seeAgain()).toBe('not_reproduced');
});

test('a fix that passes only on what its last proof left behind is refused again', async () => {
  const command = 'test -e target/seen || { grep -q Looked src/math.js && mkdir -p target/seen; false; }';
  const { verdictOn } = await afterReproducing({ command, files: { 'Cargo.toml': '' } });
  expect([await verdictOn(IDLE), await verdictOn(IDLE)]).not.toContain('proven');
});

test("what a run does to its worktree's repository is undone before the next", async () => {
  const litter = 'git tag once && git diff --cached --quiet && touch new && git add new && git commit -qm new';
  const { seen, verdictOn } = await afterReproducing({ command: `test ! -e new && ${litter} && ${REPRO}` });
  expect([seen, await verdictOn(FIXED)]).toEqual(['reproduced', 'proven']);
});
