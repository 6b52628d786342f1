import { expect, test } from 'vitest';
import { listFolder } from '../../scripts/lib/base/files.ts';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { bisect } from '../../scripts/lib/proof/bisect.ts';
import { proofBlocks } from '../../scripts/lib/proof/blocks.ts';
import { freezeReproducer, layFrozen } from '../../scripts/lib/proof/overlay.ts';
import { prove } from '../../scripts/lib/proof/prove.ts';
import { reproduce } from '../../scripts/lib/proof/reproduce.ts';
import { runCommands } from '../../scripts/lib/proof/run-commands.ts';
import { compareSuite } from '../../scripts/lib/proof/suite.ts';
import { blocksToMarkdown } from '../../scripts/lib/report/markdown.ts';
import { captureTree, readFiles } from '../../scripts/lib/workspace/trees.ts';
import { BUGGY, buggyProject, check, FIXED, IDLE, REPRO } from './project.ts';

const holder = 'run-1/verify';

function start(files) {
  const box = buggyProject(files);
  const project = findProject(box.root);
  const treeWith = (changes = {}) => {
    box.write(changes);
    return captureTree(project);
  };
  return { box, project, treeWith };
}

test("a fixer's edits to the frozen reproducer do not count", async () => {
  const { project, treeWith } = start();
  const base = await treeWith({ 'uncommitted.txt': '' });
  const repro = 'test -e uncommitted.txt && node bug.js';
  const frozen = await freezeReproducer(project, {
    base,
    tree: await treeWith({ 'bug.js': check('./src/math.js') }),
    repro,
  });
  const attempt = async (source) => {
    const fix = await treeWith({ 'src/math.js': source, 'bug.js': '' });
    return prove(project, { holder, base, fix, repro, expect: 'wrong sum', frozen });
  };

  expect(await attempt(IDLE)).toMatchObject({ verdict: 'not_fixed', notes: [expect.stringContaining('bug.js')] });
  const proof = await attempt(FIXED);
  expect(JSON.parse(JSON.stringify(proof))).toEqual(proof);
  expect(blocksToMarkdown(proofBlocks(proof))).toMatch(/Proven.*failed 4 of 4 runs.*failed 0 of 4 runs.*wrong sum/s);
});

test('freezing a test inside a Rust source file leaves room for the fix there', async () => {
  const source = (code, tests) => ({ 'src/lib.rs': `${code}\n\n#[cfg(test)]\nmod tests { ${tests} }\n` });
  const { project, treeWith } = start(source('bug', ''));
  const [base, tree] = [await treeWith(), await treeWith(source('bug', 'strict'))];
  const frozen = await freezeReproducer(project, { base, tree, repro: 'cargo test' });
  const laid = await layFrozen(project, await treeWith(source('fix', 'weak')), frozen);
  expect(String((await readFiles(project, laid, ['src/lib.rs'])).get('src/lib.rs'))).toBe(
    source('fix', 'strict')['src/lib.rs'],
  );
});

test.each([
  [REPRO, 'wrong sum', 'reproduced'],
  [REPRO, 'no disk', 'not_reproduced'],
  ['no-such-program', undefined, 'inconclusive'],
])('%s, expecting %s, is %s', async (repro, pattern, verdict) => {
  const { project, treeWith } = start();
  expect((await reproduce(project, { holder, tree: await treeWith(), repro, expect: pattern })).verdict).toBe(verdict);
});

test('commands run in order in a throwaway worktree, with their output clipped', async () => {
  const { box, project, treeWith } = start();
  const request = { holder, tree: await treeWith(), commands: ['echo built > out', 'cat out; exit 4', 'seq 100000'] };
  const [, second, flood] = await runCommands(project, request);
  expect(second).toMatchObject({ code: 4, passed: false, output: 'built' });
  expect(flood.output).toMatch(/^1\n.{0,3000}left out.{0,4000}100000$/s);
  expect(box.exists('out')).toBe(false);
  expect((await runCommands(project, { ...request, setup: 'false' })).map(({ ended }) => ended)).toEqual(
    Array(3).fill('not-started'),
  );
});

test('an aborted check rejects and leaves no worktree', async () => {
  const { project, treeWith } = start();
  const controller = new AbortController();
  const job = { holder, signal: controller.signal, onProgress: () => setTimeout(() => controller.abort(), 50) };
  await expect(runCommands(project, { ...job, tree: await treeWith(), commands: ['sleep 600'] })).rejects.toThrow(
    /abort/,
  );
  expect(listFolder(`${project.state}/worktrees`)).toEqual([]);
});

test('a suite can be compared with no reproducer', async () => {
  const { project, treeWith } = start({ 'src/math.js': FIXED });
  const [base, fix] = [await treeWith(), await treeWith({ 'src/math.js': BUGGY })];
  expect((await compareSuite(project, { holder, base, fix, suite: REPRO })).verdict).toBe('regressed');
});

test('bisect finds the first bad commit with an uncommitted reproducer, past a commit that does not load', async () => {
  const { box, project, treeWith } = start({ 'src/math.js': FIXED });
  const commits = [FIXED, FIXED, 'syntax error(', FIXED, BUGGY, IDLE].map((source, at) => {
    box.write({ 'src/math.js': source, 'count.txt': String(at) });
    return box.commit(`Step ${at}`);
  });
  const tree = await treeWith({ 'bug.js': check('./src/math.js') });
  const from = (good) => bisect(project, { holder, good, tree, repro: 'node bug.js', expect: 'wrong sum' });

  expect(await from(commits[0])).toMatchObject({ outcome: 'found', commit: commits[4], subject: 'Step 4' });
  expect(await from(commits[4])).toMatchObject({
    outcome: 'not_found',
    reason: expect.stringContaining('good revision too'),
  });
  expect(await from('nowhere')).toMatchObject({ outcome: 'not_found', reason: expect.stringContaining('nowhere') });
  expect([box.git('rev-parse', 'HEAD'), box.git('for-each-ref', 'refs/bisect')]).toEqual([commits[5], '']);
});
