import { expect, test } from 'vitest';
import { reportOf } from '../support/report.ts';
import { PAUSE } from '../support/scripted.ts';
import {
  briefOf,
  CITATION,
  debugLoop,
  eventsOf,
  example,
  finding,
  fixing,
  idsOf,
  investigating,
  judging,
  MONEY,
  money,
  PROBLEM,
  proposal,
  REPRO,
  REPRODUCER,
  runFile,
  SUITE,
  TEST,
  withUncommittedWork,
  worktreesOf,
  write,
} from './support.ts';

test('fixes a bug in place with three subagents and one approval, and keeps uncommitted work', async () => {
  const box = example();
  const work = withUncommittedWork(box);
  box.write({ '.conclave/.gitignore': '*\n', '.conclave/symptoms/money.md': '# Money\n' });
  const prediction = { statement: 'It gives 1998.', command: 'node probe.js' };
  const investigator = (step) => {
    const probe = "import { toCents } from './src/money.js'; process.exit(toCents('19.99') === 1999 ? 0 : 1);";
    write(step, { 'probe.js': probe, 'src/cli.js': 'console.log("debug");' });
    return investigating({ prediction })(step);
  };
  const run = await debugLoop(box, { '/investigator': investigator }, [
    '--lint',
    'node --check src/money.js',
    '--suite',
    'auto',
  ]);

  expect(run.json).toMatchObject({
    outcome: 'fixed',
    evidence_level: 'moderate',
    files: [MONEY, TEST],
    marks: { failure: 'verified', root_cause: 'assumed', fix: 'verified' },
    scorecard: { prediction: { result: 'pass', evidence: expect.stringMatching(/^`node probe.js` failed.*passes/) } },
  });
  expect(run.code).toBe(0);
  const report = await reportOf(box);
  expect(report.facts.Also).toMatch(/^the prediction[^;]*$/);
  expect(run.steps.map(({ role, commands }) => role ?? commands)).toEqual([
    'investigator',
    [REPRO, SUITE, 'node --check src/money.js', 'node probe.js'],
    'fixer',
    'critic',
  ]);
  expect(run.steps[1].text).toContain('a fixer then edits your own files');
  expect(run.steps[0].text).toMatch(/\.conclave\/symptoms\/money\.md[\s\S]*symptoms\/races\.md/);
  expect([box.read(MONEY), box.read(TEST), box.exists('probe.js')]).toEqual([money.right, REPRODUCER, false]);
  expect(box.git('diff', 'src/cli.js')).toBe('');
  expect(work.read()).toEqual(work.before);
  expect(worktreesOf(box)).toEqual([]);
  expect(eventsOf(box)).toEqual(expect.arrayContaining(['issue_found', 'test_passed', 'review_complete', 'bug_fixed']));
  expect(report).toMatchObject({ headline: 'Fixed', sections: { Proof: { facts: { Verdict: { text: 'Proven' } } } } });
  expect(JSON.parse(runFile(box, run, 'incident.json'))).toMatchObject({ format: 1, outcome: 'fixed' });
  expect((await box.conclave(['prove', '--check'])).code).toBe(0);
});

test('each command up for approval is labelled, and the printed `approve` reaches the run through a shell', async () => {
  const box = example();
  const commands = [`node -e "require('./a')"`, `echo '$HOME' \`date\``];
  const related_symptoms = commands.map((command) => ({ symptom: 'Refunds too.', command }));
  const prediction = { statement: 'It passes.', command: REPRO };
  await debugLoop(box, { '/investigator': investigating({ prediction, related_symptoms }), approval: PAUSE });
  const { stdout } = await box.conclave(['next', 'last']);
  expect(stdout).toContain(`  reproducer, prediction: $ ${REPRO}\n  suite: $ ${SUITE}\n  related symptom: $ node -e`);
  expect(stdout).toContain(String.raw`"node -e \"require('./a')\""`);
  const words = await box.exec('sh', ['-c', `printf '%s\\n' ${/ approve \S+ (.+)/.exec(stdout)[1]}`]);
  expect(words.stdout.trim().split('\n')).toEqual([REPRO, SUITE, ...commands]);
});

test('a known fix is proven and applied with no model, and one that has stopped working is marked so', async () => {
  const box = example();
  const { experience } = (await debugLoop(box)).json;
  box.write({ [MONEY]: money.buggy });
  const again = await debugLoop(box);
  expect(idsOf(again)).toEqual(['memory/known-fix/approval']);
  expect([again.json.outcome, box.read(MONEY)]).toEqual(['fixed', money.right]);

  await box.conclave(['blackboard', 'forget', again.json.experience]);
  box.write({ [MONEY]: money.buggy, 'src/invoice.js': "export const total = () => '24.98';\n" });
  const third = await debugLoop(box, { '/investigator': null });
  expect(third.notes).toContainEqual(expect.stringMatching(`${experience}.*not pass`));
  expect(box.read(MONEY)).toBe(money.buggy);
  expect((await box.conclave(['blackboard', 'search', PROBLEM, '--json'])).json.verdict).not.toBe('KNOWN_FIX');
});

test('no tree is called fixed that was edited after its last check', async () => {
  const editing = ['--lint', 'echo more >> $HOME/../project/notes.txt'];
  const restless = await debugLoop(example(), {}, editing);
  expect(restless.json).toMatchObject({ outcome: 'unproven', scorecard: { symptom: { result: 'unknown' } } });

  const box = example();
  await debugLoop(box);
  box.write({ [MONEY]: money.buggy });
  const known = await debugLoop(box, { '/investigator': null }, editing);
  expect([known.json.outcome, box.read(MONEY)]).toEqual(['unresolved', money.buggy]);
});

test("a critic's challenge is the next investigation, which may refute it", async () => {
  const run = await debugLoop(example(), {
    critic: [judging({ elsewhere: 'problem' }), judging()],
    'investigate-2': investigating({ keep_fix: true }),
  });
  expect(briefOf(run, 'investigate-2/investigator')).toContain('The critic, on elsewhere');
  expect(idsOf(run).slice(-2)).toEqual(['investigate-2/investigator', 'critique-2/critic']);
  expect(run.json.history.map(({ verdict }) => verdict)).toEqual(['failed', 'fixed']);
});

test('a regression forces a rethink', async () => {
  const run = await debugLoop(example(), {
    fixer: [fixing(money.breaksRefunds()), PAUSE],
    'investigate-2': [finding('The sign', { rethink: null }), finding('The sign')],
  });
  expect(briefOf(run, 'investigate-2/investigator')).toMatch(/subtracts a refund[\s\S]*so give `rethink`/);
  expect(idsOf(run).at(-1)).toBe('fix-2/fixer');
});

test('a vague case fans out on a cheap model, with a stronger one only where an assessor is unsure', async () => {
  const run = await debugLoop(example(), {
    '/investigator': finding('Unclear', { scope: 'vague' }),
    'assess/api': { finding: 'The route is odd.', likelihood: 'unlikely' },
    'assess/database': { finding: 'Hard to say.', likelihood: 'possible', unsure: true },
    stronger: { finding: 'Cents are cut off.', likelihood: 'likely', evidence: [CITATION] },
    approval: PAUSE,
  });
  const models = run.steps.filter(({ role }) => role === 'analyst').map(({ model }) => model);
  expect(models).toEqual(['haiku', 'haiku', 'haiku', 'haiku', 'opus']);
  expect(briefOf(run, 'investigate-1/follow-up')).toMatch(/Test this finding first\s+```yaml\n.*\n.*Cents are cut off/);
  expect(run.steps.at(-1).commands).toContain(REPRO);
});

test('with no reproducer it asks once, and ends unproven with the check that is left', async () => {
  const box = example();
  const run = await debugLoop(box, {
    '/investigator': finding(undefined, { why_no_reproducer: 'Only in production.', checks: { suite: SUITE } }),
    'no-reproducer': 'go',
    fixer: fixing(money.right, { user_check: 'Print invoice 1042.' }),
  });
  expect(run).toMatchObject({ code: 3, json: { outcome: 'unproven', marks: { failure: 'assumed', fix: 'assumed' } } });
  expect((await reportOf(box)).items).toContainEqual(expect.stringContaining('Print invoice 1042.'));
  expect(eventsOf(box)).not.toContain('bug_fixed');
  expect((await box.conclave(['blackboard', 'outcome', run.json.experience, 'held'])).code).toBe(0);
});

test("a reproducer that does not fail is tried again, then with the user's hint", async () => {
  const passing = { reproducer: { command: 'node -e 0', expect: '24\\.98' } };
  const run = await debugLoop(example(), {
    '/investigator': finding(undefined, passing),
    'try-2/reproducer': passing,
    'no-reproducer': 'Use the price 19.99.',
    'try-3/reproducer': proposal,
    fixer: PAUSE,
  });
  expect(run.notes.join('\n')).toMatch(/tries for another reproducer\. .*pass/);
  expect(briefOf(run, 'hypothesize-1/gate/try-3/reproducer')).toContain('Use the price 19.99.');
  expect(briefOf(run, 'fix-1/fixer')).toContain('The reproducer is in place');
});

test('fix.patch takes back an edit to a file that is not text', async () => {
  const box = example();
  const fixer = fixing({ [MONEY]: money.right, 'rates.bin': Buffer.from([0, 255, 1]) });
  const { json } = await debugLoop(box, { approval: false, fixer });
  box.git('apply', '-R', json.patch);
  expect([box.read(MONEY), box.exists('rates.bin')]).toEqual([money.buggy, false]);
});

test('commands that are declined never run', async () => {
  const box = example();
  const run = await debugLoop(box, { approval: false }, ['--repro', `touch ${box.top}/ran`]);
  expect([run.json.outcome, box.exists('../ran')]).toEqual(['unproven', false]);
  expect(run.steps.filter(({ commands }) => commands)).toHaveLength(1);
});

test('a good revision is bisected with the reproducer', async () => {
  const box = example();
  const [good, bad] = [money.right, money.buggy].map((version) => box.write({ [MONEY]: version }) ?? box.commit());
  box.commit('Later');
  const run = await debugLoop(box, { '/reproducer': proposal, fixer: null, 'investigate-2': null }, ['--good', good]);
  expect(run.json.bisection).toMatchObject({ outcome: 'found', commit: bad });
  expect(briefOf(run, 'fix-1/fixer')).toContain(bad);
});

test.each([
  [[' '], 'There is no problem to debug'],
  [[PROBLEM, '--file', 'README.md'], 'both a problem and a file'],
  [[PROBLEM, '--expect', '('], '--expect is not usable'],
  [[PROBLEM, '--good', 'nowhere'], 'knows no commit'],
  [[PROBLEM, '--host', '--no-subagents'], 'needs subagents that can edit'],
])('refuses %j', async (args, message) => {
  const refused = await example().conclave(['debug-loop', ...args]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
