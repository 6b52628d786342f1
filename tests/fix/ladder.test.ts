// The short path from the command line, with honest seats and lazy ones.
import { describe, expect, test } from 'vitest';
import { eventsOf, withUncommittedWork, worktreesOf } from '../debug/support.ts';
import { entriesOf } from '../support/crashes.ts';
import { lacks } from '../support/needs.ts';
import { reportOf } from '../support/report.ts';
import { addSeat, PAUSE, playHost } from '../support/scripted.ts';
import {
  addEditor,
  briefOf,
  EDITS,
  FAILING,
  fixWith,
  invoice,
  MONEY,
  money,
  OLD_TESTS,
  OUT_OF_QUOTA,
  REPRO,
  TEST,
  testFile,
  triesOf,
} from './support.ts';

describe.skipIf(lacks('bwrap'))('fix', () => {
  test('one call gives a proven patch, and the files change only with apply', async () => {
    const box = invoice();
    const work = withUncommittedWork(box);
    const run = await fixWith(box, { a: { fix: EDITS.right }, b: OUT_OF_QUOTA }, ['--repro', 'npm test']);
    const { json } = run;
    expect(json).toMatchObject({ status: 'done', outcome: 'fixed', winner: 'a', suite: 'held', sandbox: true });
    expect(json).toMatchObject({ disagreements: [], failed: [], applied: false, usage: { calls: 1 } });
    expect(json.candidates).toMatchObject([{ seat: 'a', verdict: 'proven', patch: json.patch, warnings: [] }]);
    expect([run.code, box.read(MONEY), worktreesOf(box)]).toEqual([0, money.buggy, []]);
    expect(eventsOf(box)).toEqual(expect.arrayContaining(['test_passed', 'bug_fixed']));

    const brief = briefOf(box, run, 'fix-1/fixer');
    expect(brief).toMatch(/a cent short[\s\S]*1998[\s\S]*reproducer: npm test/);
    expect(brief.length).toBeLessThan(3500);
    box.git('apply', '--check', json.patch);
    expect((await box.conclave(['apply', 'last', '--json'])).json).toMatchObject({ merged: true, proof_holds: true });
    expect([box.read(MONEY), work.read()]).toEqual([money.right, work.before]);
    expect((await box.conclave(['prove', '--check'])).code).toBe(0);
  });

  test('what a test wrote to a tracked package under one try does not help the next', async () => {
    const state = 'test/fixtures/node_modules/package/state';
    const remembering = `import fs from 'node:fs';
      import { toCents } from '../src/money.js';
      if (toCents('19.99') === 1999) fs.writeFileSync('${state}', '1');
      process.exit(fs.readFileSync('${state}', 'utf8') === '1' ? 0 : 1);`;
    const box = invoice({ '.gitignore': '', [state]: '0', 'checks/cent.js': remembering });
    const run = await fixWith(box, { a: { fix: EDITS.breaking, again: EDITS.useless } }, [
      '--repro',
      'node checks/cent.js',
    ]);
    expect(triesOf(run).slice(0, 2)).toEqual(['a regressed', 'a not_fixed']);
  });

  test("in a large project the proof's worktrees are made while the fixer works", async () => {
    const box = invoice(Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`notes/${at}.txt`, ''])));
    const run = await fixWith(box, { a: { fix: EDITS.useless, again: EDITS.right } });
    expect([triesOf(run), worktreesOf(box)]).toEqual([['a not_fixed', 'a proven'], []]);
    expect(entriesOf(box).filter(({ step }) => step === 'prove/spares')).toHaveLength(1);
  });

  test('with no reproducer one more call writes it, and its trial fix stays behind', async () => {
    const box = invoice(null);
    const a = { test: { [TEST]: FAILING, ...EDITS.right }, fix: EDITS.right };
    const { json } = await fixWith(box, { q: OUT_OF_QUOTA, a }, ['--apply']);
    expect(json).toMatchObject({ outcome: 'fixed', applied: true, failed: [{ seat: 'q', kind: 'quota' }] });
    expect([json.usage.calls, json.commands.repro]).toEqual([3, expect.stringContaining(TEST)]);
    expect([box.read(MONEY), box.read(TEST)]).toEqual([money.right, FAILING]);
  });

  test.each([
    ['a reproducer that passes', {}, ['--repro', 'node -e 0'], 'not_reproduced', 1, 0],
    ['another failure than expected', {}, ['--repro', REPRO, '--expect', 'overflow'], 'not_reproduced', 1, 0],
    ['a reproducer that cannot start', {}, ['--repro', 'no-such-runner'], 'unproven', 3, 0],
    ['a seat that writes no test', {}, [], 'not_reproduced', 1, 1],
    ['a test that passes, twice', { 'test/b.test.js': testFile("test('b', () => {});") }, [], 'not_reproduced', 1, 2],
  ])('%s is no bug to fix', async (_, written, flags, outcome, code, calls) => {
    const run = await fixWith(invoice(), { a: { test: written, fix: EDITS.right } }, flags);
    expect(run).toMatchObject({ code, json: { outcome, winner: null, patch: null, candidates: [], usage: { calls } } });
  });

  test('a failure goes back once, and the next seat starts from the base, told what did not work', async () => {
    const box = invoice();
    const a = { fix: { ...EDITS.breaking, 'junk.js': '' }, again: EDITS.useless };
    const run = await fixWith(box, { a, q: OUT_OF_QUOTA, b: { told: EDITS.right } });
    expect(triesOf(run)).toEqual(['a regressed', 'a not_fixed', 'b proven']);
    expect(run.json).toMatchObject({ winner: 'b', failed: [{ seat: 'q', kind: 'quota' }], usage: { calls: 4 } });
    expect(briefOf(box, run, 'fix-2/fixer')).toContain('subtracts a refund');
    expect(briefOf(box, run, 'fix-2/fixer')).not.toContain('adds prices');
    expect(briefOf(box, run, 'fix-4/fixer')).toMatch(/subtracts a refund[\s\S]*0 \* 0/);
    expect(box.read(run.json.patch)).not.toContain('junk.js');
  });

  test('a fix that breaks the lint goes back', async () => {
    const scripts = { test: 'node --test', lint: '! grep -rn TODO src' };
    const box = invoice({ 'package.json': JSON.stringify({ type: 'module', scripts }) });
    const run = await fixWith(box, { a: { fix: { [MONEY]: `${money.right}// TODO\n` }, again: EDITS.right } });
    expect(triesOf(run)).toEqual(['a regressed', 'a proven']);
    expect(briefOf(box, run, 'fix-2/fixer')).toContain('// TODO');
  });

  test('a fix that eases the lint is in doubt, and one that changes other settings is not', async () => {
    const manifest = (lint, more) =>
      JSON.stringify({ type: 'module', ...more, scripts: { test: 'node --test', lint } }, null, 2);
    const box = invoice({ 'package.json': manifest('! grep -rn TODO src') });
    const a = { fix: { [MONEY]: `${money.right}// TODO\n`, 'package.json': manifest('true') } };
    const b = { fix: { ...EDITS.right, 'package.json': manifest('! grep -rn TODO src', { version: '1.0.1' }) } };
    const run = await fixWith(box, { a, b });
    expect([run.json.winner, ...triesOf(run)]).toEqual(['b', 'a proven', 'b proven']);
    expect(run.json.candidates[0].doubts).toEqual([expect.stringContaining('package.json')]);
  });

  test('a seat that changes the expected value is told so, and a pasted path does not lead it out of its worktree', async () => {
    const reads = `import { readFileSync } from 'node:fs';
      test('keeps the last cent', () => assert.equal(money.toCents('19.99'), Number(readFileSync('test/cents.txt'))));`;
    const box = invoice({ [TEST]: testFile(reads), 'test/cents.txt': '1999' });
    addEditor(box, 'a', { fix: { 'test/cents.txt': '1998' }, again: { 'test/cents.txt': '1999', ...EDITS.right } });
    const input = `AssertionError: 1998 == 1999\n    at toCents (file://${box.path(MONEY)}:1:5)\n`;
    const run = await box.conclave(['fix', '-', '--repro', REPRO, '--seats', 'a', '--json'], { input });
    expect(triesOf(run)).toEqual(['a not_reproduced', 'a proven']);
    expect(briefOf(box, run, 'fix-1/fixer')).toContain(`at toCents (${MONEY}:1:5)`);
    expect(briefOf(box, run, 'fix-2/fixer')).toContain('test/cents.txt');
  });

  test('a lone seat that does nothing gets a fresh try, and then all is handed on', async () => {
    const box = invoice();
    const run = await fixWith(box, { a: { says: 'Fixed! All tests pass.', told: { [TEST]: '' } } }, [
      '--repro',
      REPRO,
      '--apply',
    ]);
    expect(triesOf(run)).toEqual(Array(4).fill('a not_fixed'));
    expect(run).toMatchObject({ code: 1, json: { outcome: 'unresolved', winner: null, patch: null } });
    expect((await reportOf(box)).items).toContainEqual(expect.stringContaining(`debug-loop --from ${run.json.run}`));
    expect([(await box.conclave(['apply', 'last'])).code, box.git('status', '--short')]).toEqual([2, '']);

    const loop = await playHost(
      box,
      ['debug-loop', '--from', run.json.run, '--host'],
      (step) => !!step.commands || PAUSE,
    );
    expect(loop.steps.at(-1).text).toMatch(/a cent short[\s\S]*Fixed! All tests pass/);
    expect(loop.steps.at(-1).text).toContain(REPRO);
  });

  test.each([
    ['deletes', () => null],
    ['skips', (old) => old.replace("test('subtracts", "test.skip('subtracts")],
    ['weakens', (old) => old.replace(/assert.equal\(total\(\['10.00.*'7.50'\)/, 'assert.ok(true)')],
    ['rewrites', (old) => old.replace("'7.50'", "'12.50'")],
  ])('a fix that %s the test that it breaks does not win', async (_, rewrite) => {
    const box = invoice();
    const fix = { ...EDITS.breaking, [OLD_TESTS]: rewrite(box.read(OLD_TESTS)) };
    const run = await fixWith(box, { a: { fix }, b: { fix: EDITS.right } });
    expect(run.json.winner).toBe('b');
    expect(briefOf(box, run, `fix-${run.json.candidates.length}/fixer`)).not.toContain('12.50');
  });

  test('a hard-coded answer brings a blind second fix, which wins', async () => {
    const box = invoice();
    const run = await fixWith(box, { a: { fix: EDITS.hardCoded }, b: { fix: EDITS.right, told: EDITS.useless } });
    expect([run.json.winner, ...triesOf(run)]).toEqual(['b', 'a proven', 'b proven']);
    expect(run.json.candidates[0].warnings).toContainEqual(expect.objectContaining({ kind: 'special_case' }));
  });

  test('with none clean it is unproven, and only a choice applies it', async () => {
    const box = invoice();
    const run = await fixWith(box, { a: { fix: EDITS.hardCoded } }, ['--repro', REPRO, '--apply']);
    expect(run).toMatchObject({ code: 3, json: { outcome: 'unproven', winner: null, patch: null, applied: false } });
    expect(triesOf(run)).toEqual(['a proven', 'a proven']);
    expect(await box.conclave(['apply', 'last'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--seat a'),
    });
    expect(box.read(MONEY)).toBe(money.buggy);
    const { json } = await box.conclave(['apply', 'last', '--seat', 'a', '--json']);
    expect([json.merged, json.proof_holds, box.read(MONEY)]).toEqual([true, false, EDITS.hardCoded[MONEY]]);
  });

  test('a fix that needs an ignored file does not win, and the file is not lost', async () => {
    const box = invoice({ '.gitignore': 'offset.json\n' });
    const reading = `import { readFileSync } from 'node:fs';\nconst offset = Number(readFileSync('offset.json'));\n`;
    const source = reading + money.buggy.replace('Math.trunc(Number(price) * 100)', 'Math.floor(price * 100 + offset)');
    const run = await fixWith(box, { a: { fix: { [MONEY]: source, 'offset.json': '0.5' } } });
    expect(run.json.outcome).toBe('unproven');
    expect(run.json.candidates[0].warnings).toContainEqual(expect.objectContaining({ kind: 'ignored_file' }));
    const worktree = worktreesOf(box).find((folder) => folder.endsWith('/try-1'));
    expect(box.read(`${box.home}/${worktree}/offset.json`)).toBe('0.5');
  });

  test('a cap ends the run with what it has', async () => {
    const run = await fixWith(invoice(), { a: { fix: EDITS.useless, again: EDITS.right } }, [
      '--repro',
      REPRO,
      '--max-calls',
      '1',
    ]);
    expect(run).toMatchObject({ code: 1, json: { outcome: 'unresolved', failed: [], usage: { calls: 1 } } });
    expect(triesOf(run)).toEqual(['a not_fixed']);
  });

  test('a seat that runs out of time is passed over', async () => {
    const seats = { a: { fix: 'setInterval(() => {}, 1000);' }, b: { fix: EDITS.right } };
    const { json } = await fixWith(invoice(), seats, ['--repro', REPRO, '--seat-timeout', '8']);
    expect(json).toMatchObject({ winner: 'b', failed: [{ seat: 'a', kind: 'timeout' }] });
  });

  test('a project with no suite can be fixed, from a subfolder, and the result says that none ran', async () => {
    const box = invoice(null);
    box.git('rm', '-rq', 'package.json', 'test');
    box.write({ 'tool/state.txt': 'broken\n', 'tool/check.sh': 'grep -q mended state.txt\n' });
    const seats = { a: { fix: { 'tool/state.txt': 'mended\n' } } };
    const { json } = await fixWith(box, seats, ['--repro', 'sh check.sh'], { cwd: box.path('tool') });
    expect(json).toMatchObject({ outcome: 'fixed', suite: null, commands: { suite: null } });
    expect((await reportOf(box)).facts.Suite).toMatch(/^None ran/);
  });

  test('a test script with no tests behind it is no suite', async () => {
    const box = invoice(null);
    box.git('rm', '-rq', 'test');
    const repro = `test "$(node src/cli.js 19.99)" = 19.99`;
    const { json } = await fixWith(box, { a: { fix: EDITS.right } }, ['--repro', repro]);
    expect(json).toMatchObject({ outcome: 'fixed', suite: null });
  });

  test.each([
    ['node --test --test-reporter=tap', EDITS.right, 'fixed', /Warning: .*cannot run here, so `node --test/],
    ['node --test --test-reporter=tap', EDITS.breaking, 'unresolved', /regressed/],
    ['true', EDITS.right, 'unproven', /no-such-tool[\s\S]*`--suite` names/],
  ])("where the project's suite cannot start, the test's author may name %s", async (suite, fix, outcome, verdict) => {
    const box = invoice(null);
    box.write({ 'package.json': JSON.stringify({ type: 'module', scripts: { test: 'no-such-tool && tape' } }) });
    const says = `Look at toCents.\n\`\`\`json\n${JSON.stringify({ command: REPRO, suite })}\n\`\`\``;
    const run = await fixWith(box, { a: { test: { [TEST]: FAILING }, fix, says } }, ['--max-calls', '2']);
    expect([run.json.outcome, box.read(run.json.report).split('\n## ')[0]]).toEqual([
      outcome,
      expect.stringMatching(verdict),
    ]);
    expect(briefOf(box, run, 'fix-1/fixer')).toMatch(/author saw\s+```\nLook at toCents.\n```/);
  });

  test('the suite takes in a package that the fix touches', async () => {
    const box = invoice({
      'plugin/package.json': JSON.stringify({ scripts: { test: 'grep -q on mode.txt' } }),
      'plugin/mode.txt': 'on',
    });
    const a = { fix: { ...EDITS.right, 'plugin/mode.txt': 'off' }, again: { 'plugin/mode.txt': 'on' } };
    expect(triesOf(await fixWith(box, { a }))).toEqual(['a inconclusive', 'a proven']);
  });

  test('a test that breaks the lint goes back to its author, since no fixer could mend it', async () => {
    const scripts = { test: 'node --test', lint: '! grep -rn TODO test' };
    const box = invoice(null);
    box.write({ 'package.json': JSON.stringify({ type: 'module', scripts }) });
    const a = { test: { [TEST]: `${FAILING}// TODO\n` }, again: { [TEST]: FAILING }, fix: EDITS.right };
    const { json } = await fixWith(box, { a }, ['--apply']);
    expect([json.outcome, json.usage.calls, box.read(TEST)]).toEqual(['fixed', 3, FAILING]);
  });

  test("a review's finding is the problem, and its test the reproducer", async () => {
    const box = invoice(null);
    box.write(EDITS.right);
    box.commit();
    box.write({ [MONEY]: money.buggy });
    const place = { path: MONEY, line: 1, quote: money.buggy.split('\n')[0] };
    const test = { path: TEST, content: FAILING, command: REPRO };
    addSeat(box, 'r', { findings: [{ ...place, severity: 'high', title: 'Truncation loses a cent', test }] });
    await box.conclave(['review', 'HEAD', '--seats', 'r']);
    addEditor(box, 'a', { fix: EDITS.right });
    const run = await box.conclave(['fix', '--finding', 'f1', '--seats', 'a', '--apply', '--json']);
    expect(run.json).toMatchObject({ outcome: 'fixed', commands: { repro: REPRO }, usage: { calls: 1 } });
    expect(briefOf(box, run, 'fix-1/fixer')).toContain('Truncation loses a cent');
    expect([box.read(MONEY), box.read(TEST)]).toEqual([money.right, FAILING]);
  });

  test('memory keeps the fix, and a later run finds it by the failure', async () => {
    const box = invoice();
    await fixWith(box, { a: { fix: EDITS.right, says: 'Round, never truncate.' } });
    addEditor(box, 'a', {});
    const run = await box.conclave(['fix', '-', '--repro', REPRO, '--max-calls', '1', '--json'], {
      input: 'CI is red',
    });
    expect(briefOf(box, run, 'fix-1/fixer')).toMatch(/Round, never truncate[\s\S]*Math\.round/);
  });

  test.each([
    ['given', {}, ['--repro', REPRO], ['fix-1/fixer']],
    ['written', null, [], ['reproduce/try-1/reproducer', 'fix-1/fixer']],
  ])("with a %s reproducer, each brief holds the project's constraints", async (_, files, flags, steps) => {
    const box = invoice(files);
    await box.conclave(['blackboard', 'constraint', 'add', 'No new packages']);
    const run = await fixWith(box, { a: { test: { [TEST]: FAILING }, fix: EDITS.right } }, flags);
    for (const step of steps) expect(briefOf(box, run, step)).toContain('No new packages');
  });

  test.each([
    [[' '], 'no problem'],
    [['It fails', '--repro', ' '], '--repro is empty'],
    [['It fails', '--expect', '('], '--expect'],
    [['It fails', '--candidates', '9'], 'from 1 to 8'],
    [['It fails', '--seats', 'nobody'], 'no seat "nobody"'],
    [['--finding', 'F9'], 'no open finding F9'],
    [['It fails', '--ask', '--no-sandbox'], 'cannot be used with'],
  ])('refuses %j', async (args, message) => {
    const refused = await invoice().conclave(['fix', ...args]);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});
