import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { playHost } from '../support/scripted.ts';
import { FACTOR, IDLE_TEST, payments, testOf, UNTESTED } from './support.ts';

describe.skipIf(lacks('bwrap'))('in the sandbox', () => {
  test('a reproduced finding comes first, with its assertion, and the others see its test beside the intent', async () => {
    const { box, script, review } = payments({ sandboxed: true });
    const grave = {
      ...UNTESTED,
      line: 1,
      quote: 'exports.pay = function pay(euros) {',
      severity: 'critical',
      title: 'No audit log',
    };
    const littering = { ...FACTOR.test, command: `touch litter ${box.top}/escaped; ${FACTOR.test.command}` };
    script({ a: { findings: [grave, { ...FACTOR, test: littering }] }, b: { verdict: 'refuted' } });
    const { code, findings, briefs } = await review('--intent', 'Tidy up', '--fail-on', 'high');
    expect(findings).toMatchObject([
      { id: 'F2', proof: 'reproduced', disputed: true, assertion: expect.stringContaining('20 !== 200') },
      { id: 'F1', proof: 'untested', assertion: null },
    ]);
    expect(code).toBe(1);
    expect(briefs.b[1]).toMatch(/Tidy up[\s\S]*it\.pay\(2\), 200[\s\S]*20 !== 200/);
    expect([box.git('status', '--porcelain'), box.exists('../escaped')]).toEqual(['', false]);
  });

  test('a test that needs what the sandbox withholds says so, and --ask runs it once approved', async () => {
    const { box, script, args, review } = payments({ sandboxed: true });
    const command = `test -f ${box.home}/.gitconfig && ${FACTOR.test.command}`;
    script({ a: { findings: [{ ...FACTOR, test: { ...FACTOR.test, command } }] } });
    const confined = { proof: 'not_reproduced', proof_reason: expect.stringContaining('--ask') };
    expect((await review()).findings).toMatchObject([confined]);
    const { json, steps } = await playHost(box, [...args, '--ask', '--host', '--no-subagents'], () => true);
    expect([steps, json.findings]).toMatchObject([[{ commands: [command] }], [{ proof: 'reproduced' }]]);
  });

  test('a refuted finding never fails, even with a failing test', async () => {
    const { script, review } = payments({ sandboxed: true, keys: ['a', 'b', 'c'] });
    script({ a: { findings: [FACTOR] }, b: { verdict: 'refuted' }, c: { verdict: 'refuted' } });
    expect(await review('--fail-on', 'low')).toMatchObject({ code: 0, findings: [], refuted: [{ id: 'F1' }] });
  });
});

test.each([
  ['passes', IDLE_TEST, 'not_reproduced'],
  ['does not load', testOf('lost', '', 'nowhere'), 'not_reproduced'],
  ['fails on the base too', testOf('wrong', 'assert.strictEqual(it.pay(2), 7);'), 'not_reproduced'],
  ['would replace the code', { ...IDLE_TEST, path: 'src/pay.js' }, 'untested'],
  ['lies outside the project', { ...IDLE_TEST, path: '../outside.js' }, 'untested'],
])('a test that %s goes back once, and its finding stands', async (_, idle, proof) => {
  const { script, review } = payments();
  script({
    a: {
      findings: [{ ...FACTOR, test: idle }],
      retest: [{ ...FACTOR, test: { ...idle, content: `${idle.content}\n` } }],
    },
  });
  const { findings, briefs } = await review('--no-sandbox');
  expect(findings).toMatchObject([{ proof, assertion: null }]);
  expect([briefs.a.length, briefs.a[1]]).toEqual([2, expect.stringContaining(idle.path)]);
});

test('a mended test reproduces its finding', async () => {
  const { script, review } = payments();
  script({ a: { findings: [{ ...FACTOR, test: IDLE_TEST }], retest: [FACTOR] } });
  expect((await review('--no-sandbox')).findings).toMatchObject([{ proof: 'reproduced', test: FACTOR.test }]);
});

test.each([
  ['confirmed', 'reproduced'],
  ['unsure', 'not_reproduced'],
])('where the base cannot load the test and the other seat says %s, it is %s', async (verdict, proof) => {
  const { script, review, push } = payments();
  const quote = 'exports.tax = (cents) => cents * 19;';
  push({ 'src/tax.js': `${quote}\n` });
  const finding = {
    ...FACTOR,
    path: 'src/tax.js',
    line: 1,
    quote,
    test: testOf('tax', 'assert.equal(it.tax(100), 19);', 'tax'),
  };
  script({ a: { findings: [finding] }, b: { verdict } });
  expect((await review('--no-sandbox')).findings).toMatchObject([{ proof }]);
});

describe('with no sandbox', () => {
  const marking = (box) => ({
    ...FACTOR,
    test: { ...FACTOR.test, command: `touch ${box.top}/ran; ${FACTOR.test.command}` },
  });

  test('nothing waits or runs unattended, and a later review that may run the test calls no model', async () => {
    const { box, script, review } = payments();
    script({ a: { findings: [marking(box)] } });
    const untested = { proof: 'untested', proof_reason: expect.stringMatching(/no sandbox.*--no-sandbox/) };
    expect(await review()).toMatchObject({ status: 'done', findings: [untested] });
    expect(box.exists('../ran')).toBe(false);
    expect(await review('--no-sandbox')).toMatchObject({ findings: [{ proof: 'reproduced' }], usage: { calls: 0 } });
  });

  test.each([true, false])('a user who is there sees the test, and approves it: %s', async (approves) => {
    const { box, script, args } = payments();
    script({ a: { findings: [marking(box)] } });
    const { json, steps } = await playHost(box, [...args, '--host', '--no-subagents'], (step) =>
      step.commands ? approves : 'go',
    );
    expect(steps[1]).toMatchObject({
      commands: [marking(box).test.command],
      question: expect.stringContaining('it.pay(2)'),
    });
    expect([json.findings[0].proof, box.exists('../ran')]).toEqual([approves ? 'reproduced' : 'untested', approves]);
  });
});

test("a host's subagents review too", async () => {
  const { box } = payments({ keys: [] });
  const play = ({ id, kind }) => {
    if (kind === 'question') return 'go';
    if (id.startsWith('round-2')) return { opinions: [{ id: 'F1', verdict: 'confirmed', reason: 'So it is.' }] };
    return { findings: id.endsWith('skeptic') ? [FACTOR] : [] };
  };
  const { json } = await playHost(box, ['review', 'main', '--host', '--no-sandbox'], play);
  expect(json.findings).toMatchObject([{ proof: 'reproduced', raised_by: ['subagent-skeptic'] }]);
});
