import { expect, test } from 'vitest';
import { board, bug, council, TRACE } from './support.ts';

test('an empty blackboard matches nothing, and a search leaves no trace', async () => {
  const box = board();
  expect(await box.json('search', 'anything')).toEqual({ verdict: 'NO_MATCH', matches: [] });
  expect(box.exists('.conclave')).toBe(false);
});

test('a fix is known until it fails', async () => {
  const box = board();
  await box.record(bug({ id: 'unfixed', fix: null }), bug({ id: 'fixed' }), council());
  const look = async () => (await box.run(['search', '-', '--limit', '1'], { input: TRACE })).json;
  expect(await look()).toMatchObject({ verdict: 'KNOWN_FIX', matches: [{ id: 'fixed' }] });
  expect(await box.text('search', TRACE)).toContain('Fix: Give every cart a summary');
  await box.run(['outcome', 'fixed', 'failed', '--note', 'Back on Monday']);
  expect((await look()).verdict).toBe('LIKELY_MATCH');
});

test('filters by type and tags, and finds identifiers and paths', async () => {
  const box = board();
  await box.record(bug({ id: 'b', tags: ['Cart', 'web'] }), council({ id: 'c', tags: 'cart', note: 'apply_coupon' }));
  const found = async (...args) => (await box.json('search', ...args)).matches.map(({ id }) => id).sort();
  expect(await found('ApplyCoupon')).toEqual(['b', 'c']);
  expect(await found('coupon', '--type', 'Council')).toEqual(['c']);
  expect(await found('coupon', '--tags', 'cart,WEB')).toEqual(['b']);
  expect(await found('src/cart.js', '--limit', '1')).toEqual(['b']);
});

test('a word shared by chance is no match, in a store of any size', async () => {
  const box = board();
  const filler = Array.from({ length: 500 }, (_, n) => ({ task_type: 'bug', task_description: `Job ${n} hangs` }));
  await box.record(...filler, { task_type: 'bug', task_description: 'Recipe missing' });
  expect(await box.text('search', 'a recipe for banana bread')).toMatch(/^NO_MATCH[^\n]*\n$/);
});

test('--global finds other projects, whose fixes are only leads', async () => {
  const [here, there] = [board(), board()];
  await there.run(['record', '-'], { input: JSON.stringify(bug()), env: { HOME: here.home } });
  expect((await here.json('search', TRACE)).verdict).toBe('NO_MATCH');
  expect((await here.json('search', TRACE, '--global')).matches).toMatchObject([
    { verdict: 'LIKELY_MATCH', project: there.root },
  ]);
});

test('a decision is stale once its cited line changes, not when it moves', async () => {
  const box = board({ files: { 'db.js': 'const pool = 1;\n', '../outside.js': 'const pool = 1;\n' } });
  const citing = (id, path) => council({ id, cited: [{ path, line: 1, quote: 'const pool = 1;' }] });
  await box.record(citing('in', 'db.js'), citing('out', '../outside.js'));
  box.write({ 'db.js': '// Storage\r\n  const pool = 1;\r\n' });
  expect([(await box.json('show', 'in')).stale, (await box.json('show', 'out')).stale]).toEqual([false, true]);
  box.write({ 'db.js': 'const pool = 8;\n' });
  expect(await box.text('show', 'in')).toContain('Stale: its cited lines in db.js have changed.');
});

test('outcomes give each seat that voted a track record', async () => {
  const box = board();
  await box.record(council({ id: 'a' }), council({ id: 'b' }), council({ id: 'open' }));
  await Promise.all([box.run(['outcome', 'a', 'held']), box.run(['outcome', 'b', 'failed'])]);
  const backed = { backed_held: 1, backed_failed: 1, opposed_held: 0, opposed_failed: 0 };
  expect((await box.json('seats')).seats).toEqual([
    { seat: 'claude', ...backed },
    { seat: 'codex', ...backed },
    { seat: 'gemini', backed_held: 0, backed_failed: 0, opposed_held: 1, opposed_failed: 1 },
  ]);
});
