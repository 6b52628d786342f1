import { expect, test } from 'vitest';
import { reportOf } from '../support/report.ts';
import { PAUSE, playHost } from '../support/scripted.ts';
import {
  briefOf,
  example,
  fixing,
  idsOf,
  judging,
  MONEY,
  money,
  PROBLEM,
  player,
  runFile,
  TURNS,
  verdicts,
  withUncommittedWork,
} from './support.ts';

const debug = (box, script = {}) =>
  playHost(box, ['cdo', `debug ${PROBLEM}`, '--host'], player({ ...TURNS, ...script }));
const turnsOf = (run, pass) =>
  idsOf(run).flatMap((id) => new RegExp(`pass-${pass}/([a-z]+).*(?<!approval)$`).exec(id)?.[1] ?? []);

test('seven turns fix the bug, and each leaves its file', async () => {
  const box = example();
  const long = `${money.right}${'// why\n'.repeat(20)}`;
  const run = await debug(box, { fixer: [fixing(long), fixing(long, { size_reason: 'It needs the comment.' })] });

  expect([run.json.outcome, box.read(MONEY)]).toEqual(['fixed', long]);
  expect(turnsOf(run, 1).join(' ')).toBe('reproduce isolate trace trace hypothesize verify fix fix validate');
  expect(briefOf(run, 'debug/pass-1/fix/fixer')).toContain('The fix changes 22 lines');
  const told = run.notes.flatMap((note) => /^(\w+): /.exec(note)?.[1] ?? []);
  expect(told).toEqual(['Reproduce', 'Isolate', 'Trace', 'Hypothesize', 'Verify']);
  const files = {
    '01-reproduce.md': 'failed 4 of 4',
    '02-isolate.md': 'One price',
    '03a-call-path.md': 'toCents',
    '03b-working-code.md': 'toCents',
    '04-hypotheses.md': 'It formats badly',
    '05-verified.md': 'eliminated',
    '06-fix.md': 'Math.round',
    'FINAL-validation.md': 'Pass',
  };
  for (const [name, part] of Object.entries(files)) expect(runFile(box, run, name)).toContain(part);
});

test('without exactly one confirmed hypothesis it goes back, three times at most', async () => {
  const tries = [verdicts('confirmed', 'confirmed'), verdicts('eliminated', 'inconclusive')];
  const run = await debug(example(), { '/verify-': tries });
  expect(turnsOf(run, 1).slice(4).join(' ')).toBe('hypothesize verify hypothesize verify hypothesize verify');
  expect(run.json).toMatchObject({ outcome: 'unresolved', stop: 'no_cause' });
});

test('a failure returns to the turn that it names, and three failed fixes are a design problem', async () => {
  const box = example();
  const work = withUncommittedWork(box);
  const run = await debug(box, {
    fixer: [money.right, money.breaksRefunds(), money.useless()].map((version) => fixing(version)),
    critic: judging({ edge_cases: 'problem' }, { return_to: 'trace' }),
  });
  expect([2, 3].map((pass) => turnsOf(run, pass).join(' '))).toEqual(['trace trace hypothesize verify fix', 'fix']);
  expect(run).toMatchObject({ code: 1, json: { stop: 'design_problem' } });
  expect((await reportOf(box)).rows.slice(-3).map((row) => row.at(-1))).toEqual(
    ['edge cases', 'subtracts a refund', 'Symptom gone: no'].map((part) => expect.stringContaining(part)),
  );
  expect([box.read(MONEY), ...work.read()]).toEqual([money.buggy, ...work.before]);
});

test('an edit while the validator reads voids the proof, and the rollback spares that edit', async () => {
  const box = example();
  const invoice = box.read('src/invoice.js');
  const critic = (step) =>
    box.write({ [MONEY]: `${money.right}// mine\n`, 'src/invoice.js': invoice.replace('sum +', 'sum -') }) ??
    judging()(step);
  await debug(box, { critic, 'pass-2': PAUSE });
  expect(box.read(MONEY)).toBe(`${money.buggy}// mine\n`);
});
