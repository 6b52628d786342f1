import { expect, test } from 'vitest';
import { openPlan } from '../../scripts/lib/protocols/planning/plan/file.ts';
import { readPlan } from '../../scripts/lib/protocols/planning/plan/read.ts';
import { addSeat, PAUSE, playHost } from '../support/scripted.ts';
import { edit, plannedShop } from './planned.ts';
import {
  build,
  building,
  COUPON,
  design,
  done,
  events,
  inspection,
  PLAN,
  plan,
  proposal,
  stepOf,
  task,
  writes,
} from './support.ts';

const [first, second] = design.tasks;
const inTurn = { suite: undefined, tasks: [first, { ...second, after: ['T1'] }] };
const WISH = 'Drop the page, and log each use';

/** M2 and T2 go, and M3 and T4 come. */
const rewrite = {
  ...design,
  must_haves: [proposal.must_haves[0], { id: 'M3', requirement: 'Each use is logged', because: 'we count them' }],
  deferred: ['The cart shows the saving'],
  tasks: [first, task('T4', 'backend', ['M3'], ['src/log.js'], ['T1'])],
  criteria: [design.criteria[0], { must_have: 'M3', text: 'A use is logged', command: 'grep -q used src/log.js' }],
  risks: ['The log grows.'],
};
const [met] = inspection().must_haves;
const inspected = inspection({ must_haves: [met, { ...met, id: 'M3' }] });
const revise = (box, script = {}, flags = []) =>
  plan(
    box,
    `coupons --revise -- ${WISH}`,
    { 'revision/architect': rewrite, 'revision/confirm': 'amend', ...script },
    flags,
  );
const afterwards = (box) => ({
  'build/T4': writes(box, { 'src/log.js': '// used\n' }),
  ...Object.fromEntries([1, 2].map((round) => [`review-${round}/inspector`, inspected])),
  ...Object.fromEntries(['build-2', 'review-1'].map((step) => [`${step}/amended/commands`, true])),
});
const builders = ({ steps }) => steps.filter(({ role }) => role === 'builder').map(({ id }) => id);
const verifies = async (box) => (await box.conclave(['scope-hash', 'verify', PLAN])).code === 0;

test('one call rewrites the plan, and the user confirms the difference, even under --yes', async () => {
  const box = plannedShop();
  edit(box, '## Cost', '## My notes\n\nAsk Legal.\n\n## Cost');
  const run = await revise(box, {}, ['--yes']);
  expect(run.steps.map(({ id }) => id)).toEqual(['revision/architect', 'revision/confirm']);
  const { question } = stepOf(run, 'revision/confirm');
  expect(question).toMatch(
    /Removed must-have: \[M2].*Added must-have: \[M3].*Removed task: \[T2].*Added task: \[T4].*log grows/s,
  );
  expect(question).not.toMatch(/\[M1]|\[T1]|\[A1]|\[X\d]/);

  expect(readPlan(box.read(PLAN), PLAN)).toMatchObject({
    ...{
      mustHaves: [{ id: 'M1' }, { id: 'M3' }],
      tasks: [{ id: 'T1' }, { id: 'T4' }],
      criteria: [{ id: 'A1' }, { id: 'A3' }],
    },
    ...{
      exclusions: { length: 2 },
      paths: ['src/coupon.js', 'src/log.js', 'tests/'],
      layers: ['backend'],
      amendments: 1,
    },
  });
  expect(box.read(PLAN)).toMatch(new RegExp(`Ask Legal.*\\| T4 .*### Round 1.*## Amendments.*${WISH}`, 's'));
  expect([run.json.outcome, await verifies(box), events(box, 'plan_amended').length]).toEqual(['revised', true, 1]);
});

test('a revision is checked as a new plan is, and changes nothing until it is confirmed', async () => {
  const box = plannedShop();
  const original = box.read(PLAN);
  const run = await revise(box, {
    'revision/architect': ({ attempt }) => (attempt === 1 ? { ...rewrite, tasks: [first] } : rewrite),
    'revision/confirm': 'keep',
  });
  expect(stepOf(run, 'revision/architect').text).toContain('M3 has no task');
  expect([run.code, run.json.outcome, box.read(PLAN)]).toEqual([1, 'rejected', original]);

  addSeat(box, 'a', rewrite);
  const { json } = await box.conclave(['planning', 'coupons', '--revise', '--yes', '--json', '--', WISH]);
  expect([json.status, json.steps[0].id, box.read(PLAN)]).toEqual(['waiting', 'revision/confirm', original]);
});

test("another tool's plan is revised, and wording that stays is not counted as changed", async () => {
  const box = plannedShop();
  const lock = '### Scope Lock\n**Locked Must-Haves:**\n* [M1] Codes *really* work\n* [M2] It shows\n';
  box.write({
    [PLAN]:
      `---\nlayers:\n  - frontend\n  - backend\nowner: me\n---\n# Coupons\n${lock}## The tasks\n- Do it\n## End\nBye.\n`.replaceAll(
        '\n',
        '\r\n',
      ),
  });
  await box.conclave(['scope-hash', 'amend', PLAN, '--reason', 'Lock it', '--yes']);
  const must_haves = rewrite.must_haves.with(0, { requirement: 'Codes *really* work' });
  const run = await revise(box, { 'revision/architect': { ...rewrite, must_haves, exclusions: ['No stacking'] } });
  expect(stepOf(run, 'revision/confirm').question).not.toContain('[M1]');
  expect(openPlan(box.path(PLAN)).plan).toMatchObject({
    head: { owner: 'me' },
    tasks: { length: 2 },
    exclusions: [{ id: 'X1' }],
  });
  expect([box.read(PLAN).includes('## End\r\nBye.'), await verifies(box)]).toEqual([true, true]);
});

test('a list that a revision leaves out stays, and one that it empties is shown as removed', async () => {
  const box = plannedShop({ api: ['`coupon(total)` takes a *number*'], running_cost: 'One table lookup' });
  const run = await revise(box, {
    'revision/architect': { ...rewrite, api: undefined, running_cost: undefined, conditions: [], dependencies: [] },
  });
  const { question } = stepOf(run, 'revision/confirm');
  expect(question).toMatch(/Removed dependency: Some words.*Removed condition: Some words/s);
  expect(question).not.toContain('API');
  expect(box.read(PLAN)).toMatch(/### API\n\n- `coupon\(total\)`.*To run: One table lookup/s);
  expect(stepOf(run, 'revision/architect').text).not.toContain('data_changes');
});

test('the text that an uncommitted plan had before an amendment is not offered as a backup', async () => {
  const box = plannedShop(inTurn);
  await box.exec('git', ['rm', '-q', '--cached', PLAN]);
  await box.exec('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Untrack the plan']);
  const amending = async () => (await revise(box)) && writes(box, { 'src/coupon.js': COUPON })();
  const { json } = await build(box, { ...afterwards(box), 'build/T1': amending });
  expect([json.outcome, json.backups]).toEqual(['verified', undefined]);
});

test('a broken lock, a plan that is not there, and a mode start no revision', async () => {
  const box = plannedShop();
  edit(box, 'a tenth', 'a half');
  const codeOf = async (args) => (await box.conclave(['planning', `${args} -- Less`])).code;
  expect(await Promise.all(['coupons --revise', 'cupons --revise', 'coupons --revise --full'].map(codeOf))).toEqual([
    1, 2, 2,
  ]);
  expect(box.exists('.conclave/runs')).toBe(false);
});

test('a running build takes up an amendment at its next step, and the next run builds nothing twice', async () => {
  const box = plannedShop(inTurn);
  const amending = async () => (await revise(box)) && writes(box, { 'src/coupon.js': COUPON })();
  const run = await build(box, { ...afterwards(box), 'build/T1': amending });
  expect([builders(run), run.json.outcome]).toEqual([['build/T1', 'build/T4'], 'verified']);
  expect(stepOf(run, 'build/T4').text).toContain('[M3] Each use is logged');

  box.commit('Coupons');
  const again = await build(box, afterwards(box));
  expect([builders(again), again.json.outcome, again.json.tasks[0].run]).toEqual([[], 'verified', run.run]);

  box.write({ 'src/log.js': '// broken\n' });
  const mended = await build(box, afterwards(box));
  expect([builders(mended), mended.json.outcome]).toEqual([['build/T4'], 'verified']);
});

test('a signal revises the plan under a build, and what was dropped is offered for removal', async () => {
  const box = plannedShop({ suite: undefined });
  const signalling = async ({ run }) => (await box.conclave(['signal', run, WISH, '--wait', '0'])) && inspection();
  const run = await build(box, {
    ...afterwards(box),
    'review-1/inspector': signalling,
    'revision-1/architect': rewrite,
    'revision-1/confirm': 'amend',
    'review-1/amended/dropped': 'remove',
  });
  expect(stepOf(run, 'review-1/amended/dropped').question).toContain('T2: web/cart.html');
  expect([builders(run), box.exists('web/cart.html')]).toEqual([['build/T2', 'build/T1', 'build/T4'], false]);
  expect(run.json).toMatchObject({
    outcome: 'verified',
    changed: ['src/coupon.js', 'src/log.js'],
    backups: { length: 1 },
  });
});

test("a cancelled run's work stays built, and under --yes what was dropped stays too", async () => {
  const box = plannedShop({ suite: undefined });
  const { run } = await build(box, { 'review-1/inspector': PAUSE });
  await box.conclave(['cancel', run]);
  await revise(box);
  const next = await build(box, afterwards(box), ['--yes']);
  expect([builders(next), box.exists('web/cart.html')]).toEqual([['build/T4'], true]);
  expect(next.json).toMatchObject({ outcome: 'verified', strays: [{ path: 'web/cart.html', fate: 'left' }] });
});

test('a test that an earlier run broke is still lost in the next', async () => {
  const box = plannedShop();
  const breaking = writes(box, {
    'src/coupon.js': COUPON,
    'tests/cart.test.js': box.read('tests/cart.test.js').replace('3)', '4)'),
  });
  const script = { 'build/T1': breaking, 'rework-1/builder': done, 'rework-2/builder': done };
  await box.conclave(['cancel', (await build(box, { ...script, 'review-1/inspector': PAUSE })).run]);
  expect((await build(box, script)).json).toMatchObject({ outcome: 'incomplete', suite: 'regressed' });
});

test('`stop` starts no further task', async () => {
  const box = plannedShop(inTurn);
  const stopping = async ({ run }) =>
    (await box.conclave(['signal', run, 'stop', '--wait', '0'])) && writes(box, { 'src/coupon.js': COUPON })();
  const { json } = await build(box, { 'build/T1': stopping });
  expect(json.tasks.map(({ status }) => status)).toEqual(['built', 'skipped']);
});

test.each([
  ['a signal', (box, run) => box.conclave(['signal', run, WISH])],
  ['an amendment', (box) => revise(box)],
])(
  'after %s, the task of a builder that was stopped is not handed out again if it has been dropped',
  async (_, change) => {
    const box = plannedShop(inTurn);
    const { run } = await build(box, { 'build/T2': writes(box, { 'web/cart.html': 'Half' }, PAUSE) });
    await change(box, run);
    const script = {
      ...afterwards(box),
      ...{ 'revision-1/architect': rewrite, 'revision-1/confirm': 'amend' },
      ...{ 'build-3/amended/dropped': 'remove', 'build-3/amended/commands': true },
    };
    const rest = await playHost(box, ['next', run, '--restart'], building(box, script));
    expect([builders(rest), rest.json.outcome, box.exists('web/cart.html')]).toEqual([['build/T4'], 'verified', false]);
  },
);

test.each([
  ['confirmed', ['build/T1', 'build/T4'], ['scope-hash', 'amend', PLAN, '--reason', 'Another way', '--yes']],
  ['not confirmed', ['build/T1', 'build/T2'], ['status']],
])('an edit of the tasks alone that is %s has %j built', async (_, expected, command) => {
  const box = plannedShop(inTurn);
  const editing = async () => {
    edit(box, '[T2] Build part T2', '[T4] Build it another way');
    await box.conclave(command);
    return writes(box, { 'src/coupon.js': COUPON })();
  };
  expect(
    builders(await build(box, { 'build/T1': editing, 'build/T4': writes(box, { 'web/cart.html': 'saved' }) })),
  ).toEqual(expected);
});
