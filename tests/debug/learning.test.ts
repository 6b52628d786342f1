// What one try, or one run, hands to the next.
import { expect, test } from 'vitest';
import { playHost } from '../support/scripted.ts';
import {
  briefOf,
  debugLoop,
  example,
  finding,
  fixing,
  GIVES_UP,
  idsOf,
  investigating,
  judging,
  LOOP,
  MONEY,
  money,
  PROBLEM,
  player,
  proposal,
  REPRO,
  REPRODUCER,
  TEAM,
  TEST,
  write,
} from './support.ts';

const LINT = `! grep -n TODO ${MONEY}`;
const untidy = (variant = '') => fixing(`${money.right}// TODO${variant}\n`);
const agentsOf = (run) => idsOf(run).filter((id) => !id.includes('approval'));
const sameCause = (step) => (step.id.includes('-1/') ? { ...finding(), ...proposal(step) } : finding());
const show = async (box, id) => (await box.conclave(['blackboard', 'show', id, '--json'])).json.experience;

test("a lint error goes straight back to the fixer, and the critic's challenge is then investigated", async () => {
  const fixer = [untidy(), fixing(money.right), fixing(`${money.right}// Refunds round too.\n`)];
  const critic = [judging({ elsewhere: 'problem' }), judging()];
  const run = await debugLoop(example(), { '/investigator': sameCause, fixer, critic }, ['--lint', LINT]);
  expect(agentsOf(run)).toEqual([
    'investigate-1/investigator',
    'fix-1/fixer',
    'verify-1/tidy-1/fixer',
    'critique-1/critic',
    'investigate-2/investigator',
    'fix-2/fixer',
    'critique-2/critic',
  ]);
  expect(briefOf(run, 'verify-1/tidy-1/fixer')).toContain('// TODO');
  expect(run.json.outcome).toBe('fixed');
});

test('a lint error that stays is no strike against the hypothesis', async () => {
  const fixer = [untidy(1), untidy(2), untidy(3), GIVES_UP];
  const { json } = await debugLoop(example(), { '/investigator': sameCause, 'follow-up': sameCause, fixer }, [
    '--lint',
    LINT,
  ]);
  expect(json).toMatchObject({ stop: 'repeated_hypothesis', history: [{}, {}, {}] });
});

test.each([
  ['fails before the fix and passes after it', `grep -q Math.round ${MONEY}`, 'strong'],
  ['code never ran', undefined, 'moderate'],
])('an experiment that %s gives the level of evidence that it earns', async (_, command, level) => {
  const support = [{ kind: 'experiment', finding: 'It truncates.', command: command ?? 'node made-up.js' }];
  const investigator = investigating({ support, prediction: { statement: 'It will round.', command } });
  const { json, notes } = await debugLoop(example(), { '/investigator': investigator });
  expect(json).toMatchObject({ outcome: 'fixed', evidence_level: level });
  expect(notes.join()).not.toContain('strong');
});

test('the verdict says what the critic did not check', async () => {
  const box = example();
  await debugLoop(box, { critic: judging({ elsewhere: 'not_checked' }) });
  const { verdict } = (await box.conclave(['report', 'last', '--json'])).json.report;
  expect(verdict.blocks.flatMap(({ facts = [] }) => facts)).toContainEqual(['The critic did not check', 'elsewhere']);
});

test("code finds the project's suite when no model names one", async () => {
  const investigator = (step) => ({ ...finding(), ...proposal(step), checks: {} });
  const { json, steps } = await debugLoop(example(), { '/investigator': investigator });
  expect(Object.values(steps.find(({ commands }) => commands).labels)).toContain('suite');
  expect(json.outcome).toBe('fixed');
});

test.each([
  [[]],
  [['--repro', `node -e "import('./src/invoice.js').then((m) => process.exit(+(m.total(['19.99']) !== '19.99')))"`]],
])('the bisection comes before the diagnosis, given %j', async (flags) => {
  const box = example();
  box.write({ [MONEY]: money.right });
  const good = box.commit('Good');
  box.write({ [MONEY]: money.buggy });
  box.commit('Make conversion quicker');
  box.commit('Later');
  const run = await debugLoop(box, { '/reproducer': proposal }, ['--good', good, ...flags]);
  expect(briefOf(run, 'investigate-1/investigator')).toContain('Make conversion quicker');
  expect(run.json).toMatchObject({ outcome: 'fixed', bisection: { outcome: 'found' } });
});

async function unresolved() {
  const box = example();
  const fixer = [fixing(`${money.right}// One\n`), fixing(`${money.right}// Two\n`)];
  const { json } = await debugLoop(box, { '/investigator': sameCause, fixer, critic: judging({ cause: 'problem' }) });
  expect(json.outcome).toBe('unresolved');
  return { box, json };
}

test('--from takes an unresolved run up again, though its last fix is still in the tree', async () => {
  const { box, json } = await unresolved();
  const run = await playHost(
    box,
    ['debug-loop', '--from', json.run, '--host'],
    player({ ...LOOP, '/investigator': finding() }),
  );
  expect(idsOf(run)).toEqual(['investigate-1/investigator', 'fix-1/fixer', 'critique-1/critic']);
  for (const text of [PROBLEM, REPRO, '// Two']) expect(briefOf(run, 'investigate-1/investigator')).toContain(text);
  expect(run.json).toMatchObject({ outcome: 'fixed', files: [MONEY, TEST] });
  expect((await box.conclave(['war-room', '--from', 'last'])).code).toBe(2);
});

test('a war room inherits the reproducer too', async () => {
  const box = example();
  await debugLoop(box, { '/investigator': sameCause, fixer: GIVES_UP });
  const run = await playHost(box, ['war-room', '--from', 'last', '--host', '--no-seats'], player(TEAM));
  expect(idsOf(run)).not.toContain('investigate/reproducer');
  expect(run.json.outcome).toBe('fixed');
  await box.conclave(['apply', 'last']);
  expect([box.read(TEST), box.read(MONEY)]).toEqual([REPRODUCER, money.right]);
});

test("an unresolved run's last fix becomes the good one when it held, and a slip can be taken back", async () => {
  const { box, json } = await unresolved();
  await box.conclave(['blackboard', 'outcome', json.experience, 'held']);
  expect(await show(box, json.experience)).toMatchObject({
    fix: { patch: expect.stringContaining('// Two') },
    failed_fixes: [],
  });
  await box.conclave(['blackboard', 'outcome', json.experience, 'failed']);
  expect(await show(box, json.experience)).toMatchObject({
    fix: null,
    failed_fixes: [{ why: expect.stringContaining('critic') }],
  });
});

test('a second bug in the same function recalls the first, whatever its words', async () => {
  const box = example();
  const first = await debugLoop(box);
  box.commit();
  const investigator = (step) => {
    write(step, {
      'test/comma.test.js':
        "import { toCents } from '../src/money.js';\nif (toCents('1,50') !== 150) throw new Error('commas');\n",
    });
    return {
      ...finding('Decimal commas are not read'),
      reproducer: { command: 'node test/comma.test.js', expect: 'commas' },
    };
  };
  const script = { ...LOOP, '/investigator': investigator, fixer: GIVES_UP, 'investigate-2': null };
  const run = await playHost(box, ['debug-loop', 'German shoppers see NaN', '--host'], player(script));
  expect(briefOf(run, 'fix-1/fixer')).toContain(first.json.experience);
});
