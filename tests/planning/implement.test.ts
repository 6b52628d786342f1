import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { journalOf } from '../support/crashes.ts';
import { until } from '../support/sandbox.ts';
import { addSeat, block, PAUSE, playHost } from '../support/scripted.ts';
import { edit, plannedShop, rehash } from './planned.ts';
import {
  build,
  building,
  COUPON,
  design,
  done,
  events,
  inspection,
  PAGE,
  PLAN,
  shop,
  stepOf,
  task,
  verdictOf,
  writes,
} from './support.ts';

const statuses = ({ json }) => json.must_haves.map(({ status }) => status);
const ids = ({ steps }, role) => steps.filter((step) => step.role === role).map(({ id }) => id);
const verifies = async (box) => (await box.conclave(['scope-hash', 'verify', PLAN])).code === 0;
const inTurn = { tasks: [design.tasks[0], { ...design.tasks[1], after: ['T1'] }] };

/** Plays a build in which every councillor makes this choice. */
const arbitrated = (box, choice, script) =>
  playHost(box, ['implement', 'coupons'], (step) =>
    step.id.startsWith('arbitration') && step.role ? { choice } : building(box, script)(step),
  );

test("builds in place and in parallel, verifies, and leaves the user's own work alone", async () => {
  const box = plannedShop();
  box.write({ 'README.md': 'Uncommitted, and outside the plan.\n' });
  let waiting = [];
  const run = await build(box, {
    'build/T2': async (step) => {
      waiting = (await box.conclave(['status', step.run, '--json'])).json.steps.map(({ id }) => id);
      return writes(box, { 'web/cart.html': PAGE }, { ...done, summary: 'Trust me.' })();
    },
  });
  expect(waiting).toEqual(['build/T2', 'build/T1']);
  expect(stepOf(run, 'lock/commands').commands).toEqual([
    ...design.criteria.map(({ command }) => command),
    design.suite,
  ]);
  expect(stepOf(run, 'build/T2').text).toContain('You are the frontend builder');
  expect(stepOf(run, 'review-1/inspector').text).toContain('+<p>You saved');
  expect(stepOf(run, 'review-1/inspector').text).not.toMatch(/Trust me|Uncommitted/);
  expect(run.json).toMatchObject({
    outcome: 'verified',
    suite: 'held',
    changed: ['src/coupon.js', 'web/cart.html'],
    strays: [],
  });
  expect([run.code, box.read('README.md')]).toEqual([0, 'Uncommitted, and outside the plan.\n']);
  const { json } = await box.conclave(['blackboard', 'search', 'coupons', '--json']);
  expect(json.matches[0].experience.task_type).toBe('implementation');
});

test("a subagent stands in for the reviewer's seat when it fails", async () => {
  const box = plannedShop({ suite: undefined });
  addSeat(box, 'b', () => process.exit(1));
  const run = await build(box, {}, ['--seats', 'b']);
  expect([ids(run, 'inspector'), run.json.outcome]).toEqual([['review-1/inspector-again'], 'verified']);
});

test('a cancelled run says where its edits are', async () => {
  const box = plannedShop();
  const { run } = await build(box, { 'build/T1': writes(box, { 'src/coupon.js': COUPON }, PAUSE) });
  for (const command of ['cancel', 'next']) {
    expect((await box.conclave([command, run])).stdout).toContain('Its edits so far are in your working tree');
  }
  expect(box.read('src/coupon.js')).toBe(COUPON);
});

test('a broken lock, an unknown feature and a cycle start no run', async () => {
  const box = plannedShop({ tasks: [task('T1', 'backend', ['M1', 'M2'], ['src'], ['T1'])] });
  expect(await box.conclave(['implement', 'cupons'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('plans for coupons'),
  });
  expect(await box.conclave(['implement'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('T1 can never start'),
  });
  edit(box, 'a tenth', 'a half');
  expect(await box.conclave(['implement', PLAN])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/was:.*a tenth/),
  });
  expect(box.exists('.conclave/runs')).toBe(false);
});

test('without approval no command runs, and nothing is verified', async () => {
  const box = plannedShop();
  const run = await build(box, { 'lock/commands': false }, ['--suite', `touch ${box.path('ran')}`]);
  expect([run.json.outcome, statuses(run), box.exists('ran')]).toEqual(['assumed', ['assumed', 'assumed'], false]);
});

test('stray files are reverted or amended in one question', async () => {
  const box = plannedShop();
  box.write({ 'README.md': 'My own edit.\n' });
  const run = await build(box, {
    'build/T1': writes(box, {
      'src/coupon.js': COUPON,
      'README.md': 'Rewritten.\n',
      'extra.js': '',
      'app/[id].js': '',
    }),
    'check-1/strays': 'app/[id].js',
  });
  expect(run.json.strays).toEqual([
    { path: 'README.md', fate: 'reverted' },
    { path: 'app/[id].js', fate: 'amended' },
    { path: 'extra.js', fate: 'reverted' },
  ]);
  expect([box.read('README.md'), box.exists('extra.js'), await verifies(box)]).toEqual(['My own edit.\n', false, true]);
  expect(box.read(`.conclave/runs/${run.run}/check-1-reverted.patch`)).toContain('+Rewritten.');
  expect(box.read(PLAN)).toMatch(/- `web\/\*\*`\n- `app\/\[id\].js`\n.*## Amendments/s);
  expect(events(box, 'plan_amended')).toMatchObject([{ run: run.run, changes: 1 }]);
});

test('the patches bring back a reverted binary file, and uncommitted work that a builder wrote over', async () => {
  const box = plannedShop({ suite: undefined });
  const image = Buffer.from([0x89, 0, 0xff, 0xfe]);
  box.write({ 'src/coupon.js': '// My own start.\n' });
  const { run } = await build(box, {
    'build/T2': () => writeFileSync(box.path('logo.png'), image) ?? writes(box, { 'web/cart.html': PAGE })(),
    'check-1/strays': 'revert',
  });
  expect(box.exists('logo.png')).toBe(false);
  box.git('apply', `.conclave/runs/${run}/check-1-reverted.patch`);
  box.git('apply', '-R', `.conclave/runs/${run}/changes.patch`);
  expect([readFileSync(box.path('logo.png')), box.read('src/coupon.js')]).toEqual([image, '// My own start.\n']);
});

test('a command that passes without the change verifies nothing, unless the change extends its tests', async () => {
  const [first, second] = design.criteria;
  const criteria = [
    { ...first, command: 'node --test tests/cart.test.js' },
    { ...second, command: 'true' },
  ];
  const box = plannedShop({ suite: undefined, criteria });
  const extended = `${box.read('tests/cart.test.js')}require('../src/coupon.js');\n`;
  const run = await build(box, {
    'build/T1': writes(box, { 'src/coupon.js': COUPON, 'tests/cart.test.js': extended }),
  });
  expect(run.json.must_haves).toMatchObject([
    { status: 'verified' },
    { status: 'assumed', reason: expect.stringContaining('pass without') },
  ]);
});

test('the verdict says what is left to check by hand, and what held', async () => {
  const criteria = [...design.criteria, { must_have: 'M2', text: 'It reads well aloud.' }];
  const box = plannedShop({ suite: undefined, criteria });
  const { run } = await build(box);
  const { rows, items, facts } = await verdictOf(box, run);
  expect(rows[1].slice(1)).toMatchObject([{ text: 'assumed' }, expect.stringMatching(/A2 passed.*met.*A3 .*by hand/)]);
  expect(items).toEqual([expect.stringContaining('[A3] It reads well aloud.')]);
  expect(facts).toMatchObject({
    Exclusions: expect.stringContaining('none broken'),
    Changed: '`src/coupon.js` and `web/cart.html`',
  });
});

test('a builder cannot reword the conditions that it is judged by', async () => {
  const box = plannedShop({ suite: undefined });
  const run = await build(box, {
    'build/T1': () =>
      edit(box, '[C1] Some words.', '[C1] Anything goes.') ?? writes(box, { 'src/coupon.js': COUPON })(),
  });
  expect(stepOf(run, 'review-1/inspector').text).toContain('[C1] Some words.');
});

test('a builder cannot widen the plan for itself, and an unclear answer reverts nothing', async () => {
  const box = plannedShop();
  const original = box.read(PLAN);
  const run = await build(box, {
    'build/T1': async () => {
      edit(box, '- `tests/`', '- `tests/`\n- `extra.js`');
      await rehash(box);
      return writes(box, { 'src/coupon.js': COUPON, 'extra.js': '' })();
    },
    'check-1/strays': 'keep it',
    'check-1/strays-again': () => (box.exists('extra.js') ? 'revert' : undefined),
  });
  expect([box.read(PLAN), box.exists('extra.js')]).toEqual([original, false]);
  expect(run.notes.join()).toContain('was broken during the run');
});

test('a failing command and a lost test go back to a builder', async () => {
  const box = plannedShop();
  const sound = box.read('tests/cart.test.js');
  const run = await build(box, {
    'build/T1': writes(box, {
      'src/coupon.js': 'module.exports = (total) => total;\n',
      'tests/cart.test.js': sound.replace('3)', '4)'),
    }),
    'rework-1/builder': writes(box, { 'src/coupon.js': COUPON, 'tests/cart.test.js': sound }),
  });
  expect(stepOf(run, 'rework-1/builder').text).toMatch(/fails: node -e.*now failing:.*adds up/s);
  expect(run.json).toMatchObject({ outcome: 'verified', reworks: 1 });
});

test('rework is bounded, whatever the builder and the reviewer claim', async () => {
  const box = plannedShop({ suite: undefined });
  const run = await build(box, { 'build/T2': done, 'rework-1/builder': done, 'rework-2/builder': done });
  expect([run.code, run.json.outcome, run.json.reworks, statuses(run)]).toEqual([
    1,
    'incomplete',
    2,
    ['verified', 'not_done'],
  ]);
});

test('a blocked task holds back those that need it, and `layers` picks the builders', async () => {
  const blocked = await build(plannedShop(inTurn), { 'build/T1': null });
  expect([blocked.json.tasks.map(({ status }) => status), statuses(blocked)]).toEqual([
    ['blocked', 'skipped'],
    ['not_done', 'not_done'],
  ]);

  const box = plannedShop({ suite: undefined });
  edit(box, 'frontend, ', '');
  const run = await build(box);
  expect([ids(run, 'builder'), statuses(run)]).toEqual([['build/T1'], ['verified', 'not_done']]);
});

test('a kill criterion stops the work', async () => {
  const box = plannedShop({ ...inTurn, killCriteria: ['Prices are computed in the browser'] });
  const kill = (id) => ({ status: 'blocked', summary: 'Stopped.', kill: { id, observed: 'They are.' } });
  const run = await build(box, {
    'build/T1': ({ attempt }) => writes(box, { 'notes.txt': '' }, kill(attempt === 1 ? 'K7' : 'K1'))(),
  });
  expect([run.code, run.steps.at(-1).id]).toEqual([1, 'build/T1']);
  expect(run.json).toMatchObject({
    outcome: 'killed',
    kill: { id: 'K1' },
    strays: [{ path: 'notes.txt', fate: 'left' }],
  });
});

test("a builder's contradiction that the council upholds becomes an amendment on the user's word", async () => {
  const box = plannedShop({ suite: undefined });
  const contradiction = { id: '[m1]', change: 'Sale items get no discount.', why: 'The supplier forbids it.' };
  const run = await arbitrated(box, 'update_intent', {
    'build/T1': writes(box, { 'src/coupon.js': COUPON }, { ...done, contradiction }),
    'arbitration-1/confirm': 'amend',
  });
  expect(run.steps.find(({ role }) => role === 'councillor').text).toMatch(
    /takes a tenth off.*The supplier forbids it/s,
  );
  expect(box.read(PLAN)).toContain('BECAUSE that is the offer — EXCEPT Sale items get no discount.\n');
  expect([run.json.outcome, await verifies(box)]).toEqual(['verified', true]);
});

test('what the council refuses is undone, whether a builder or the reviewer raised it', async () => {
  const box = plannedShop({ suite: undefined });
  const original = box.read(PLAN);
  const contradiction = { id: 'APPROACH', change: 'It uses a class.', why: 'Taste.' };
  const exclusions = inspection().exclusions.with(0, { id: 'X1', verdict: 'broken', reason: 'Codes stack.' });
  const run = await arbitrated(box, 'revert_fix', {
    'build/T1': writes(box, { 'src/coupon.js': COUPON }, { ...done, contradiction }),
    'build/T1-again': done,
    'review-1/inspector': inspection({ exclusions }),
    'rework-1/builder': done,
  });
  expect(stepOf(run, 'build/T1-again').text).toMatch(/undo that change.*kept: false/s);
  expect(stepOf(run, 'rework-1/builder').text).toContain('Codes stack.');
  expect(run.json.arbitrations).toMatchObject([
    { id: 'APPROACH', kept: false },
    { id: 'X1', kept: false },
  ]);
  expect(box.read(PLAN)).toBe(original);
});

test('a task that keeps a refused change is blocked', async () => {
  const box = plannedShop({ suite: undefined });
  const answer = { ...done, contradiction: { id: 'APPROACH', change: 'It uses a class.', why: 'Taste.' } };
  const run = await arbitrated(box, 'revert_fix', {
    'build/T1': writes(box, { 'src/coupon.js': COUPON }, answer),
    'build/T1-again': answer,
  });
  expect(stepOf(run, 'review-1/inspector').text).toMatch(/Refused changes.*It uses a class/s);
  expect(statuses(run)).toEqual(['not_done', 'verified']);
});

test('killed during its checks, the same command goes on from there, and builds nothing twice', async () => {
  const hangsOnce = 'test -e "$HOME/began" || { touch "$HOME/began"; sleep 600; }';
  const box = plannedShop({
    suite: undefined,
    criteria: design.criteria.map((each) => ({ ...each, command: hangsOnce })),
  });
  box.write({ [PLAN]: box.read(PLAN).replaceAll('$HOME', box.home) });
  await rehash(box);
  const first = await build(box, { 'build/T1': (step) => box.write({ [step.answer]: block(done) }) ?? PAUSE });
  await box.conclave(['next', first.run, '--wait', '0']);
  await until(() => box.exists(join(box.home, 'began')));
  const holder = glob
    .sync('workers/*', { cwd: dirname(journalOf(box)), absolute: true })
    .map(box.read)
    .find(Boolean);
  process.kill(JSON.parse(holder.split('\n')[0]).pid, 'SIGKILL');
  await until(async () => (await box.conclave(['status', first.run, '--json'])).json.status === 'interrupted');

  const second = await build(box);
  expect([second.run, second.steps.map(({ role }) => role)]).toEqual([first.run, ['inspector', 'councillor']]);
  expect(second.json).toMatchObject({ outcome: 'assumed', changed: ['web/cart.html'] });
});

test("another tool's plan is built in turn, and its must-haves are at best assumed", async () => {
  const box = shop();
  const lock = '## Scope Lock\n**Locked Must-Haves:**\n- [M1] Codes work\n- [M2] It shows\n';
  const tasks =
    '## Implementation Tasks\n### Backend\n- [ ] Add `src/coupon.js`\n### Frontend\n- [ ] Show the saving\n';
  box.write({ [PLAN]: `---\nscope_hash: none\nlayers: [frontend, backend]\n---\n# Coupons\n${lock}${tasks}` });
  await rehash(box);
  const run = await build(box, { 'check-1/strays': 'amend' });
  expect(stepOf(run, 'build/T2').text).toContain('Built so far');
  expect(run.json).toMatchObject({ outcome: 'assumed', strays: [{ path: 'web/cart.html', fate: 'amended' }] });
  expect((await box.conclave(['scope-hash', 'check', PLAN])).code).toBe(0);
});
