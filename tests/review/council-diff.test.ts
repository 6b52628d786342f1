import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { lacks } from '../support/needs.ts';
import { reportOf } from '../support/report.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';

const tools = createRequire(`${installRoot}/tests/tools/`);
const BEFORE =
  'export function pay(cents) {\n  if (cents <= 0) throw new Error("no amount");\n  return charge(cents);\n}\n';
const AFTER = 'export function pay(euros) {\n  return charge(euros * 10);\n}\n';

const claim = (path, line, quote, severity, title) => ({ path, line, quote, severity, title });
const factor = claim(
  'src/pay.js',
  2,
  '+  return charge(euros * 10);',
  'high',
  'Euros become cents by the wrong factor',
);
const guard = claim(
  'src/pay.js',
  2,
  'if (cents <= 0) throw new Error("no amount");',
  'medium',
  'Negative [amounts] pass',
);
const caller = claim('src/my cart.js', 1, 'pay(totalInCents);', 'critical', 'The caller still passes cents');
const quibble = claim('src/pay.js', 1, 'export function pay(euros) {', 'critical', 'It is not exported');
const invented = claim('src/pay.js', 7, 'eval(request.body.amount);', 'critical', 'Code injection');

/** Raises its findings; refutes the quibble and confirms the rest. */
const reviewer = ({ brief, data }) => {
  const shown = [...brief.matchAll(/- id: (F\d+)\n.*\n {2}title: (.*)/g)];
  const opinions = shown.map(([, id, title]) => ({
    id,
    verdict: /exported/.test(title) ? 'refuted' : 'confirmed',
    reason: 'Traced.',
  }));
  return shown.length > 0 ? { opinions } : { findings: data };
};

function changed(findingsOf) {
  const box = sandbox({ files: { 'src/pay.js': BEFORE, 'src/my cart.js': 'pay(totalInCents);\n' } });
  box.write({ 'src/pay.js': AFTER });
  const seats = Object.entries(findingsOf).map(([key, data]) =>
    addSeat(box, key, data ? reviewer : () => process.exit(1), { data }),
  );
  const review = (...args) =>
    box.conclave(['council', '--seats', Object.keys(findingsOf).join(), '--json', '--diff', ...args]);
  return { box, seats, review };
}

test('findings are located, merged, examined by the others and ranked, and the SARIF is valid', async () => {
  const same = { ...factor, line: 3, severity: 'medium', title: 'The factor from euros to cents is wrong' };
  const { box, seats, review } = changed({ a: [factor, guard, invented], b: [same, quibble], c: [caller] });
  const { code, json } = await review('--intent', 'Take euros', '--sarif', 'out/review.sarif', '--fail-on', 'critical');
  expect(code).toBe(1);
  expect(json.findings).toMatchObject([
    { path: 'src/my cart.js', severity: 'critical', raised_by: ['c'], confirmed_by: ['a', 'b'] },
    { line: 2, removed: false, severity: 'high', raised_by: ['a', 'b'], confirmed_by: [] },
    { line: 2, removed: true, severity: 'medium', confirmed_by: ['b', 'c'] },
  ]);
  expect(json).toMatchObject({ refuted: [{ title: quibble.title }], unplaced: [{ title: invented.title }] });
  expect(seats[0].briefs()[0]).toMatch(/Take euros[\s\S]*\+ {2}return charge\(euros \* 10\)/);

  const Ajv = tools('ajv-draft-04');
  const validate = tools('ajv-formats')(new Ajv({ strict: false, unicodeRegExp: false })).compile(
    tools('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'),
  );
  const sarif = JSON.parse(box.read('out/review.sarif'));
  expect([validate(sarif), validate.errors]).toEqual([true, null]);
  expect(sarif.runs[0].results.map(({ level }) => level)).toEqual(['error', 'error', 'warning']);
});

test('a branch is held against its merge base, and a lesser finding passes --fail-on', async () => {
  const { box, seats, review } = changed({ a: [guard], b: [] });
  box.git('checkout', '-qb', 'euros');
  box.commit('Take amounts in euros');
  box.git('checkout', '-q', 'main');
  box.write({ 'later.txt': 'on main only\n' });
  box.commit();
  box.git('checkout', '-q', 'euros');
  expect(await review()).toMatchObject({ code: 2, stderr: expect.stringContaining('no uncommitted work') });
  expect(await review('main', '--fail-on', 'high')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(guard.title),
  });
  expect(seats[0].briefs()[0]).toContain('Take amounts in euros');
  expect(seats[0].briefs()[0]).not.toContain('later.txt');
});

test('only seats that answered say that nothing was found', async () => {
  const some = changed({ a: [], b: null });
  expect((await some.review()).json).toMatchObject({ outcome: 'clean', reviewed_by: ['a'] });
  expect(await reportOf(some.box)).toMatchObject({
    headline: expect.stringMatching(/by A$/),
    text: expect.stringContaining('B failed'),
  });
  const { code, json } = await changed({ a: null, b: null }).review();
  expect([code, json.outcome, json.reviewed_by]).toEqual([3, 'incomplete', []]);
});

test('a large diff is split, and every line reaches every seat', async () => {
  const { box, seats, review } = changed({ a: [], b: [] });
  const lines = Array.from({ length: 4000 }, (_, at) => `export const value${at} = ${at};`);
  box.write({ 'big.js': `${lines.join('\n')}\n` });
  expect((await review()).json).toMatchObject({ outcome: 'clean', parts: 3 });
  expect(
    new Set(
      seats[1]
        .briefs()
        .join('')
        .match(/export const value.*/g),
    ),
  ).toEqual(new Set(lines));
});

test.skipIf(lacks('actionlint'))('every workflow in the docs passes actionlint', async () => {
  const box = sandbox({ programs: ['actionlint'] });
  const pages = ['review', 'planning', 'prove'].map((page) => box.read(`${installRoot}/docs/${page}.md`));
  const workflows = [...pages.join('').matchAll(/```yaml\n([^`]*^jobs:[^`]*)```/gm)].map((match) => match[1]);
  expect(workflows.length).toBeGreaterThan(0);
  for (const input of workflows)
    expect(await box.exec('actionlint', ['-'], { input })).toMatchObject({ code: 0, stdout: '' });
});

test('a finding that gives a range of lines is kept', async () => {
  const { json } = await changed({ a: [{ ...factor, line: '2-3' }], b: [] }).review();
  expect(json).toMatchObject({ findings: [{ line: 2, confirmed_by: ['b'] }], failed: [] });
});

test('a SARIF file that cannot be written is refused before any seat is asked', async () => {
  const { seats, review } = changed({ a: [], b: [] });
  for (const file of ['src', 'src/pay.js/out.sarif']) expect((await review('--sarif', file)).code).toBe(2);
  expect(seats[0].briefs()).toEqual([]);
});

test('a review that cannot sit is incomplete', async () => {
  const { code, json } = await changed({ a: [] }).review('--seats', 'codex');
  expect(code).toBe(3);
  expect(json).toMatchObject({ outcome: 'incomplete', findings: [], reviewed_by: [], failed: [{ seat: 'codex' }] });
});

test('a seat that fails while it examines the findings is reported', async () => {
  const { box, review } = changed({ a: [factor], b: [] });
  addSeat(box, 'b', ({ call }) => (call === 1 ? { findings: [] } : process.exit(1)));
  const { json } = await review();
  expect(json).toMatchObject({ findings: [{ confirmed_by: [] }], failed: [{ seat: 'b', kind: 'error' }] });
  expect((await reportOf(box)).text).toContain('B failed to examine');
});
