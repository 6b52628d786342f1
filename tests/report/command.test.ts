import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { parseFrontMatter } from '../../scripts/lib/base/yaml.ts';
import { adrFolder, nextPrefix } from '../../scripts/lib/report/adr-folder.ts';
import { table } from '../council/table.ts';
import { plan, shop } from '../planning/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { PAUSE } from '../support/scripted.ts';
import { movedCouncil, postgres, sqlite } from './runs.ts';

test('a finished run gives its Markdown, and a page that replaces only a page', async () => {
  const { box, run } = await movedCouncil();
  expect((await box.conclave(['report', 'last'])).stdout).toBe(box.read(`.conclave/runs/${run}/report.md`));
  const { stdout } = await box.conclave(['report', run, '--html', '-']);
  box.write({ 'page.html': 'earlier' });
  expect((await box.conclave(['report', run, '--html', 'page.html', '--json'])).json.html).toBe(box.path('page.html'));
  expect(box.read('page.html')).toBe(stdout);
  for (const target of ['deploy.yaml', 'src']) {
    expect(await box.conclave(['report', run, '--html', target])).toMatchObject({ code: 2 });
  }
  expect(box.git('status', '--porcelain')).toBe('?? page.html');
});

test('a run without a result says so, and shows the answers that it has', async () => {
  const box = shop();
  const { run } = await plan(box, 'coupons --full -- Discount codes', { 'round-1/architect': PAUSE });
  const waiting = (await box.conclave(['report', run])).stdout;
  expect(waiting).toMatch(/^# No result yet: the run waits.*\n\nRun of planning: /);
  expect(waiting).toMatch(/conclave next [\s\S]*round-1\/architect \| no answer[\s\S]*A valid code takes a tenth/);
  expect((await box.conclave(['report', run, '--adr'])).stderr).toContain('has not ended');

  await box.conclave(['cancel', run]);
  const { stdout } = await box.conclave(['report', run, '--html', '-']);
  expect(stdout).toMatch(/<h1.*No result: the run was cancelled[\s\S]*A valid code takes a tenth/);
  expect(stdout).not.toContain('conclave next');
});

test('a failed run gives its cause and cure', async () => {
  const { box, flags } = table({ a: sqlite, b: sqlite });
  const { error } = (await box.conclave(['council', ...flags, '--json', '--diff', 'no-such-branch'])).json;
  const { status, report } = (await box.conclave(['report', 'last', '--json'])).json;
  expect([status, report.verdict.headline]).toEqual(['failed', 'No result: the run failed']);
  expect(Object.fromEntries(report.verdict.blocks[0].facts)).toMatchObject({ Cause: error.problem, Next: error.cure });
});

test('a decision becomes the next record, once, even when asked for twice at a time', async () => {
  const { box, run } = await movedCouncil();
  box.write({ 'doc/adr/009-use-node.md': '# Use Node\n', 'doc/adr/README.md': 'Index\n' });
  const both = await Promise.all([1, 2].map(() => box.conclave(['report', run, '--adr', '--json'])));
  expect(both.map(({ json }) => json.created).sort()).toEqual([false, true]);
  const name = '010-sqlite-which-store-suits-the-queue.md';
  expect(readdirSync(box.path('doc/adr'))).toEqual(['009-use-node.md', name, 'README.md']);

  const { data, body } = parseFrontMatter(box.read(`doc/adr/${name}`), name);
  expect(data).toEqual({
    status: 'proposed',
    date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
    consulted: 'ADA, BO, CY',
  });
  expect(body.match(/(?<=^## ).*/gm)).toEqual([
    'Context and Problem Statement',
    'Considered Options',
    'Decision Outcome',
    'Pros and Cons of the Options',
    'More Information',
  ]);
  expect(body).toContain('Chosen option: "SQLite", because the queue runs in WAL mode');
  expect(body).toMatch(/`src\/db.ts:4` verified[\s\S]*DI, for Postgres: Three hosts[\s\S]*A second host that writes/);
});

test('a record is named for its subject, however long the choice', async () => {
  const choice = 'Leave them unsettled, as now';
  const { box, flags } = table({ a: { choice }, b: { choice } });
  const question = 'Callers hang. Should clearQueue reject pending promises?';
  await box.conclave(['council', question, '--option', choice, '--option', 'Reject', ...flags]);
  const { adr } = (await box.conclave(['report', 'last', '--adr', '--json'])).json;
  expect(adr).toContain('/0001-should-clearqueue-reject-pending-promises-');
});

test('a split has no decision to record', async () => {
  const { box, ask } = table({ a: sqlite, b: postgres });
  await ask('--rounds', '1');
  expect(await box.conclave(['report', 'last', '--adr'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"split"'),
  });
  expect(box.exists('docs')).toBe(false);
});

test.each([
  [[], '0001'],
  [['0000-template.md', 'index.md'], '0001'],
  [['9-a.md', '10-b.md'], '11'],
  [['ADR-007-a.md', 'ADR-002-b.md'], 'ADR-008'],
  [['0099_a.adoc', '2024-01-05-notes.md'], '0100'],
  [['20240105-a.md'], '20260131'],
  [['2024-01-05-a.md'], '2026-01-31'],
])('after %j comes %s', (names, prefix) => {
  expect(nextPrefix(names, '2026-01-31')).toBe(prefix);
});

const folderAmong = (files) => {
  const box = sandbox({ files, git: false });
  return { box, find: () => adrFolder(findProject(box.root)) };
};

test.each([
  [{}, 'docs/decisions'],
  [{ 'docs/ADRs/1-a.md': '', 'docs/decisions/.keep': '' }, 'docs/ADRs'],
  [{ 'docs/adr/1-a.md': '', '.adr-dir': '\uFEFFnotes\\why\r\n' }, 'notes/why'],
  [{ '.adr-dir': 'notes', '.conclave/config.yaml': 'adr_folder: records/' }, 'records'],
])('among %j records go to %s', (files, folder) => {
  const { box, find } = folderAmong(files);
  expect(find()).toBe(box.path(folder));
});

test.each(['../elsewhere', 'link/adr', '.git/hooks'])('records cannot go to %s', (folder) => {
  const { box, find } = folderAmong({ '.adr-dir': folder });
  symlinkSync(box.home, box.path('link'));
  expect(find).toThrow("is not among the project's files");
});
