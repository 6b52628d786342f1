import { expect, test } from 'vitest';
import { FACTOR, PAY, payments, testOf, UNTESTED, ZERO } from './support.ts';

const NO_CALLS = { usage: { calls: 0 } };
const lines = (count, line) => `${Array.from({ length: count }, (_, at) => line(at)).join('\n')}\n`;

test('only what is new is sent, through a rename and a rebase, and nothing when nothing is', async () => {
  const { box, review, push } = payments({ files: { 'other.js': 'one();\n' } });
  const big = lines(2000, (at) => `exports.v${at} = ${at};`);
  push({ 'big.js': big });
  const size = ({ briefs }) => briefs.a.join('').length;
  const first = await review('--markdown', 'comment.md');
  expect(await review('--markdown', 'comment.md')).toMatchObject({
    outcome: 'clean',
    reviewed_by: ['a', 'b'],
    ...NO_CALLS,
  });
  box.git('clean', '-f');

  box.git('checkout', '-q', 'main');
  push({ 'other.js': 'upstream();\n' });
  box.git('rebase', '-q', 'main', 'euros');
  expect(await review()).toMatchObject(NO_CALLS);

  box.git('mv', 'big.js', 'values.js');
  push({ 'values.js': big.replace('exports.v900 = 900;\n', '') });
  const later = await review();
  expect(later.briefs.a[0].match(/^[+-]exports.*/gm)).toEqual(['-exports.v900 = 900;']);
  expect(size(later)).toBeLessThan(size(first) / 5);
  expect(size(await review('--fresh'))).toBeGreaterThan(big.length);
});

test('what an incomplete review missed is sent again, and its findings are kept', async () => {
  const { script, review } = payments();
  script({ a: { findings: [UNTESTED] }, b: { fails: 'API Error: 529' } });
  expect(await review()).toMatchObject({ outcome: 'incomplete', findings: [{ id: 'F1', state: 'new' }] });
  script({ b: { findings: [{ ...UNTESTED, title: 'The factor for cents is ten' }] } });
  expect((await review()).findings).toMatchObject([{ id: 'F1', state: 'open', raised_by: ['a', 'b'] }]);
});

test('a change that was taken back, and so closed its finding, is read again when it returns', async () => {
  const { box, script, review } = payments();
  script({ a: { findings: [FACTOR] } });
  await review('--no-sandbox');
  box.git('revert', '--no-edit', 'main..HEAD');
  expect((await review('--no-sandbox')).fixed).toMatchObject([{ id: 'F1' }]);
  box.git('revert', '--no-edit', 'HEAD');
  expect((await review('--no-sandbox')).findings).toMatchObject([{ id: 'F2', proof: 'reproduced' }]);
});

test('a reproduced finding is fixed when its test passes, and only then', async () => {
  const { box, script, review, push } = payments();
  script({ a: { findings: [FACTOR] } });
  await review('--no-sandbox');
  script({ a: { verdict: 'refuted' }, b: { verdict: 'refuted' } });
  push({ 'src/pay.js': PAY.broken.replace('* 10', '* 11') });
  const open = { id: 'F1', state: 'open', proof: 'reproduced' };
  expect((await review('--no-sandbox')).findings).toMatchObject([
    { ...open, assertion: expect.stringContaining('22') },
  ]);
  push({ 'src/pay.js': `process.exit(0);\n${PAY.broken}` });
  expect((await review('--no-sandbox')).findings).toMatchObject([open]);
  push({ 'src/pay.js': PAY.fixed.replace('<= 0', '< 0') });
  expect((await review()).findings).toMatchObject([open]);

  script({ b: { findings: [ZERO] } });
  expect(await review('--no-sandbox', '--fresh')).toMatchObject({ fixed: [{ id: 'F1' }], findings: [{ id: 'F2' }] });
  await box.conclave(['review', '--dismiss', 'F2', '--reason', 'Free orders exist']);
  expect(await review()).toMatchObject({ outcome: 'clean', fixed: [], dismissed: [{ id: 'F2' }] });
  expect((await box.conclave(['dashboard', '--json'])).json.period.seats).toMatchObject({
    a: { findings: { raised: 1, reproduced: 1, fixed: 1, dismissed: 0 } },
    b: { findings: { raised: 1, reproduced: 1, fixed: 0, dismissed: 1 } },
  });
  expect((await box.conclave(['dashboard'])).stdout).toMatch(/Reproduced +Fixed +Dismissed\n +a +1 +1 +1 /);
});

test("a fix that passes one seat's test and fails another's is none", async () => {
  const { script, review, push } = payments();
  const large = { ...FACTOR, test: testOf('large', 'assert.strictEqual(it.pay(50), 5000);') };
  script({ a: { findings: [FACTOR] }, b: { findings: [large] } });
  await review('--no-sandbox');
  script({});
  const half = async (factor) => {
    push({ 'src/pay.js': PAY.broken.replace('* 10', `* (${factor})`) });
    return review('--no-sandbox');
  };
  expect(await half('euros < 9 ? 100 : 10')).toMatchObject({ fixed: [], findings: [{ id: 'F1', test: large.test }] });
  expect(await half('euros < 9 ? 10 : 100')).toMatchObject({ fixed: [], findings: [{ id: 'F1', test: FACTOR.test }] });
  expect(await half('100')).toMatchObject({ outcome: 'clean', fixed: [{ id: 'F1', proof: 'reproduced' }] });
});

test("a test that the project's script now skips has not passed", async () => {
  const { script, review, push } = payments({ files: { 'check.sh': 'node "$1"\n' } });
  script({ a: { findings: [{ ...FACTOR, test: { ...FACTOR.test, command: `sh check.sh ${FACTOR.test.path}` } }] } });
  await review('--no-sandbox');
  script({});
  push({ 'check.sh': 'true\n' });
  expect(await review('--no-sandbox')).toMatchObject({ fixed: [], findings: [{ id: 'F1', proof: 'reproduced' }] });
});

test('a ledger that was edited by hand gives no id twice', async () => {
  const { box, script, review } = payments();
  const file = '../ledger.json';
  const edit = (change) => box.write({ [file]: JSON.stringify(change(JSON.parse(box.read(file)))) });
  script({ a: { findings: [UNTESTED] } });
  await review('--ledger', file);
  edit((ledger) => ({ ...ledger, next: 1 }));
  script({ a: { findings: [{ ...UNTESTED, line: 2, quote: 'if (euros <= 0)', title: 'NaN gets through' }] } });
  expect((await review('--ledger', file, '--fresh')).findings.map(({ id }) => id).sort()).toEqual(['F1', 'F2']);
  edit((ledger) => ({ ...ledger, findings: ledger.findings.map((each) => ({ ...each, id: 'F1' })) }));
  expect(await review('--ledger', file)).toMatchObject({ code: 2 });
});

test('one whose test no longer loads follows its code, and is put to the seats', async () => {
  const { box, script, review, push } = payments();
  script({ a: { findings: [FACTOR] } });
  await review('--no-sandbox');
  script({ a: { verdict: 'refuted' }, b: { verdict: 'refuted' } });
  box.git('mv', 'src/pay.js', 'src/money.js');
  push({ 'src/money.js': `// Money.\n\n${PAY.broken}` });
  expect((await review('--no-sandbox')).findings).toMatchObject([{ id: 'F1', path: 'src/money.js', line: 5 }]);
  push({ 'src/money.js': PAY.fixed });
  expect(await review('--no-sandbox')).toMatchObject({ outcome: 'clean', fixed: [{ id: 'F1' }] });
});

test('any other is fixed when its code has changed and no seat still sees it', async () => {
  const { script, review, push } = payments();
  const stillOpen = async (answers, entries) => {
    script(answers);
    push(entries);
    expect(await review()).toMatchObject({ findings: [{ id: 'F1' }], fixed: [] });
  };
  const refuting = { verdict: 'refuted' };
  await stillOpen({ a: { findings: [UNTESTED] } }, {});
  await stillOpen({ a: refuting, b: refuting }, { 'src/pay.js': `${PAY.broken}\nexports.fee = 3;\n` });
  await stillOpen({ a: refuting, b: { verdict: 'confirmed' } }, { 'src/pay.js': PAY.broken.replace('* 10', '* 11') });
  await stillOpen({ a: refuting, b: { verdict: null } }, { 'src/pay.js': PAY.fixed });
  expect(await review()).toMatchObject(NO_CALLS);
  script({ a: refuting, b: refuting });
  push({ 'README.md': 'Pay.\n' });
  expect(await review()).toMatchObject({ outcome: 'clean', fixed: [{ id: 'F1', state: 'fixed' }] });
});

test('a change that is taken back whole closes its findings', async () => {
  const { script, review, push } = payments();
  script({ a: { findings: [FACTOR] } });
  await review('--no-sandbox');
  push({ 'src/pay.js': PAY.base });
  expect(await review('--no-sandbox')).toMatchObject({ outcome: 'clean', fixed: [{ id: 'F1' }], ...NO_CALLS });
});

test('a dismissed finding stays so in any words, until its line changes', async () => {
  const { box, script, review, push } = payments();
  script({ a: { findings: [UNTESTED] } });
  await review();
  const dismiss = (...words) => box.conclave(['review', '--json', '--dismiss', ...words]);
  expect([(await dismiss('F1')).code, (await dismiss('F9', '--reason', 'No')).code]).toEqual([2, 2]);
  expect((await dismiss('f1', '--reason', 'Dimes')).json).toMatchObject({
    findings: [],
    dismissed: [{ reason: 'Dimes' }],
  });

  script({ b: { findings: [{ ...UNTESTED, line: 4, severity: 'critical', title: 'Customers are undercharged' }] } });
  push({ 'src/pay.js': `'use strict';\n${PAY.broken}` });
  const again = await review('--fresh');
  expect(again).toMatchObject({ outcome: 'clean', dismissed: [{ id: 'F1', line: 4 }] });
  expect(again.briefs.b[0]).toContain('Dimes');
  expect(box.read(again.report).split('## Answers')[0]).toContain('Customers are undercharged');

  script({ b: { findings: [{ ...UNTESTED, quote: 'return Math.round(euros * 1);' }] } });
  push({ 'src/pay.js': PAY.broken.replace('* 10', '* 1') });
  expect(await review()).toMatchObject({ findings: [{ id: 'F2', state: 'new' }], dismissed: [] });
});

test('each branch has its own ledger, and one in a file needs nothing else of the machine', async () => {
  const { box, script, review } = payments();
  script({ a: { findings: [UNTESTED] } });
  await review();
  script({});
  box.git('checkout', '-qb', 'other');
  expect(await review()).toMatchObject({ outcome: 'clean', usage: { calls: 2 } });

  script({ a: { findings: [UNTESTED] } });
  const ledger = box.path('../ledger.json');
  await review('--ledger', ledger);
  box.git('commit', '--amend', '-qm', 'Reworded');
  box.git('clone', '-q', `file://${box.root}`, '../clone');
  expect(await review('--ledger', ledger, '-C', '../clone')).toMatchObject({
    findings: [{ state: 'open' }],
    ...NO_CALLS,
  });

  box.write({ [ledger]: '{"name": "not a ledger"}' });
  expect(await review('--ledger', ledger)).toMatchObject({ code: 2, briefs: { a: [] } });
  expect(box.read(ledger)).toContain('not a ledger');
});
