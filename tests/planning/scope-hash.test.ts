import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { edit, plannedShop, rehash } from './planned.ts';
import { COUPON, events, PLAN, plan, shop } from './support.ts';

const scopeHash = (box, action, ...flags) => box.conclave(['scope-hash', action, PLAN, ...flags]);
const statuses = ({ json }) => Object.fromEntries(json.checks.map(({ check, status }) => [check, status]));

const LIST = '## Scope Lock\n\n**Locked Must-Haves:**\n- [M1] One — BECAUSE a\n- [M2] Two — BECAUSE b\n';
const HASH = createHash('sha256').update('[M1] One — BECAUSE a[M2] Two — BECAUSE b').digest('hex');

test("another tool's plan verifies outside any project, and says what was not checked", async () => {
  const text = `---\nscope_hash: ${HASH.toUpperCase()}\n---\n${LIST}`;
  const box = sandbox({ git: false, files: { [PLAN]: text } });
  expect((await box.conclave(['scope-hash', 'compute', '-'], { input: text })).stdout).toBe(`${HASH}\n`);
  const verified = await scopeHash(box, 'verify', '--json');
  expect(verified.json).toMatchObject({ ok: true, scope_hash: HASH });
  expect(statuses(verified)).toEqual({ scope_hash: 'passed', boundary_hash: 'unchecked', record: 'unchecked' });

  edit(box, 'Two', 'Three');
  const tampered = await scopeHash(box, 'verify');
  expect(tampered).toMatchObject({ code: 1, stdout: expect.stringContaining('The original is not known') });
  expect(box.exists('.conclave')).toBe(false);
});

test.each([
  ['a hash that looks like a number', `---\nscope_hash: 1e${'0'.repeat(62)}\n---\n${LIST}`, 1, 'do not match'],
  ['no hash', `---\nscope_hash:\n---\n${LIST}`, 2, 'has no scope_hash'],
  ['no front matter', LIST, 2, 'has no scope_hash'],
  [
    'no must-haves',
    `---\nscope_hash: ${createHash('sha256').digest('hex')}\n---\n## Scope Lock\n`,
    2,
    'no locked must-haves',
  ],
  ['broken YAML', `---\nscope_hash: [\n---\n${LIST}`, 2, 'not valid YAML'],
  ['JavaScript', `---js\n{ scope_hash: require('fs').writeFileSync('ran', '') }\n---\n${LIST}`, 2, 'is not YAML'],
  ['a later format', `---\nplan_format: 2\nscope_hash: ${HASH}\n---\n${LIST}`, 2, 'later Conclave'],
  ['too much text', LIST + 'x'.repeat(2 ** 20), 2, 'over the limit'],
])('a plan with %s is never ok', async (_, text, code, said) => {
  const box = sandbox({ git: false, files: { [PLAN]: text } });
  const { stdout, stderr, ...result } = await scopeHash(box, 'verify');
  expect([result.code, stdout + stderr]).toEqual([code, expect.stringContaining(said)]);
  expect(box.exists('ran')).toBe(false);
});

test('the record notices an edit with fresh hashes, until the user confirms it', async () => {
  const box = shop();
  await plan(box, 'coupons --lite -- Discount codes');
  edit(box, 'takes a tenth', 'takes a half');
  await rehash(box);
  const tampered = await scopeHash(box, 'verify', '--json');
  expect(tampered.code).toBe(1);
  expect(statuses(tampered)).toEqual({ scope_hash: 'passed', boundary_hash: 'passed', record: 'failed' });
  expect(tampered.json.changes).toEqual([
    { part: 'must_haves', before: expect.stringContaining('a tenth'), after: expect.stringContaining('a half') },
  ]);
  box.write({ 'docs/moved.md': box.read(PLAN) });
  expect((await box.conclave(['scope-hash', 'verify', box.path('docs/moved.md')], { cwd: box.home })).code).toBe(1);

  edit(box, '\n', '\r\n');
  const before = box.read(PLAN);
  expect(await scopeHash(box, 'amend', '--reason', 'A sale')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('a half'),
  });
  expect(box.read(PLAN)).toBe(before);
  expect((await scopeHash(box, 'amend', '--reason', 'A sale\n## Tasks', '--yes')).code).toBe(0);
  expect(box.read(PLAN)).toMatch(
    /## Amendments\r\n\r\n- [\d-]+, confirmed by the user: A sale ## Tasks\r\n.*a tenth.*a half/,
  );
  expect(Object.values(statuses(await scopeHash(box, 'verify', '--json')))).toEqual(['passed', 'passed', 'passed']);
  expect(events(box, 'plan_amended')).toMatchObject([{ plan: 'coupons', changes: 1 }]);
});

test('without a record, the last commit shows what changed, and a removed hash is noticed', async () => {
  const box = plannedShop();
  edit(box, /^(- \[X1\]|boundary_hash:).*\n/gm, '');
  expect(await scopeHash(box, 'verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Removed exclusion: [X1] No stacking of codes'),
  });
});

test('an amendment cannot add a sixth must-have, or one with no task', async () => {
  const box = plannedShop();
  edit(box, '- [M2]', `${[3, 4, 5, 6].map((number) => `- [M${number}] More\n`).join('')}- [M2]`);
  const { code, stderr } = await scopeHash(box, 'amend', '--reason', 'More', '--yes');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/at most 5 must-haves.*M3 has no task/)]);
});

test('check holds the working tree, and with --base the branch, against the paths', async () => {
  const box = plannedShop();
  box.git('checkout', '-q', '-b', 'feature');
  box.write({ 'src/coupon.js': COUPON });
  edit(box, 'Returning shoppers', 'All shoppers');
  expect((await scopeHash(box, 'check', '--json')).json).toMatchObject({ ok: true, changed: ['src/coupon.js'] });

  box.git('mv', 'README.md', 'tests/README.md');
  box.commit();
  box.git('checkout', '-q', 'main');
  box.write({ 'elsewhere.txt': 'The base has moved on.\n' });
  box.commit();
  box.git('checkout', '-q', 'feature');
  box.write({ 'new file.txt': '' });
  const { code, json } = await scopeHash(box, 'check', '--base', 'main', '--json');
  expect([code, json.outside]).toEqual([1, ['README.md', 'new file.txt']]);
  expect((await scopeHash(box, 'check', '--base', 'nowhere')).code).toBe(2);
});

test('in a fresh clone, the base notices a widened and re-hashed plan, and lets an amendment through', async () => {
  const box = plannedShop();
  box.write({ 'README.md': 'Changed\n' });
  edit(box, '- `tests/`', '- `tests/`\n- `README.md`');
  const widened = box.read(PLAN);
  await rehash(box);
  expect(statuses(await scopeHash(box, 'check', '--json'))).toMatchObject({
    record: 'unchecked',
    base: 'failed',
    paths: 'passed',
  });

  box.write({ [PLAN]: widened });
  await scopeHash(box, 'amend', '--reason', 'It needs a word in the README', '--yes');
  expect(await scopeHash(box, 'check')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Added path: README.md'),
  });
});

test('a moved submodule and a committed .conclave/ file are changes like any other', async () => {
  const box = plannedShop();
  const point = (digit) => box.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},vendor/lib`);
  mkdirSync(box.path('vendor/lib'), { recursive: true });
  point('1');
  box.git('commit', '-q', '-m', 'Add a submodule');
  box.git('checkout', '-q', '-b', 'feature');
  point('2');
  box.write({ '.conclave/config.yaml': 'deny_seats: []\n', 'docs/.conclave/a.js': '' });
  box.git('add', '-f', '.conclave/config.yaml', 'docs');
  box.git('commit', '-q', '-m', 'Move it');
  const { code, json } = await scopeHash(box, 'check', '--base', 'main', '--json');
  expect([code, json.outside]).toEqual([1, ['.conclave/config.yaml', 'docs/.conclave/a.js', 'vendor/lib']]);
});
