import { expect, test } from 'vitest';
import { proposalFaults } from '../../scripts/lib/change/reproducer.ts';
import { isAmong } from '../../scripts/lib/change/worktree.ts';
import { diagnosisOf } from '../../scripts/lib/protocols/cdo-debug/answers.ts';
import { stopRule } from '../../scripts/lib/protocols/debug-loop/rules.ts';
import { isHalt } from '../../scripts/lib/protocols/debugging/case.ts';
import { diagnosisFaults, evidenceLevel } from '../../scripts/lib/protocols/debugging/diagnosis.ts';
import { markOfScore, marksOf } from '../../scripts/lib/protocols/debugging/incident.ts';
import { criteria, scoreFix, verdictOn } from '../../scripts/lib/protocols/debugging/scorecard.ts';
import { unprovenUnlessRun } from '../../scripts/lib/protocols/war-room/review.ts';

/** A sign for each criterion, in the order symptom, related, regressions, cause, prediction. */
const SIGNS = { '+': 'pass', '-': 'fail', '?': 'unknown' };
const card = (signs) => Object.fromEntries(criteria.map((each, at) => [each, { result: SIGNS[signs[at]] }]));

const [PASSES, FAILS] = [true, false].map((passed) => ({ command: 'check', passed }));
const SUITE = { verdict: 'held', reason: '', compared_by: 'tap', passed: 3, new_failures: [] };
const PROOF = { verdict: 'proven', reason: '', turns: {}, suite: null };
const CLEAN = { proof: PROOF, suite: SUITE, tools: [], related: null, prediction: null, symptoms: [] };
const critic = (cause, other = 'ok') => ({
  findings: [
    { topic: 'cause', result: cause },
    { topic: 'elsewhere', result: other },
  ],
});

test.each([
  ['all is well', {}, '+++++'],
  ['no reproducer', { proof: null }, '?+++?'],
  ['not fixed', { proof: { verdict: 'not_fixed' } }, '-+++-'],
  ['the base passes', { proof: { verdict: 'not_reproduced' } }, '-+++-'],
  ['an inconclusive proof', { proof: { verdict: 'inconclusive' } }, '?+++?'],
  [
    'a regression',
    { proof: { ...PROOF, verdict: 'regressed', suite: {} }, suite: { ...SUITE, verdict: 'regressed' } },
    '++-++',
  ],
  ['no suite', { suite: null }, '+??++'],
  ['a suite in which nothing passes', { suite: { ...SUITE, passed: 0 } }, '+??++'],
  ['a new test that fails', { suite: { ...SUITE, new_failures: ['new'] }, related: PASSES }, '+-+++'],
  ['related tests that fail', { related: FAILS }, '+-+++'],
  ['a build that the fix breaks', { tools: [{ before: PASSES, after: FAILS }] }, '++-++'],
  ['a lint that failed before', { tools: [{ before: FAILS, after: FAILS }] }, '+++++'],
  ['a prediction that comes true', { prediction: { before: FAILS, after: PASSES } }, '+++++'],
  ['a prediction that was never false', { prediction: { before: PASSES, after: PASSES } }, '++++-'],
  ['a prediction that stays false', { prediction: { before: FAILS, after: FAILS } }, '++++-'],
  [
    'a prediction that could not start',
    { prediction: { before: { ...FAILS, ended: 'not-started' }, after: PASSES } },
    '++++?',
  ],
  ['a related symptom that stays', { symptoms: [{ before: FAILS, after: FAILS }] }, '++++-'],
])('the scorecard for %s', (_, checks, signs) => {
  expect(scoreFix({ ...CLEAN, ...checks }, critic('ok'))).toMatchObject(card(signs));
});

test.each([
  [critic('ok'), 'fixed'],
  [critic('ok', 'not_checked'), 'fixed'],
  [critic('ok', 'problem'), 'failed'],
  [critic('problem'), 'failed'],
  [critic('not_checked'), 'unproven'],
  [null, 'unproven'],
])('with clean checks, the critique %j gives %s', (critique, verdict) => {
  expect(verdictOn(scoreFix(CLEAN, critique), critique)).toBe(verdict);
});

test.each([
  [['--+?-'], undefined],
  [['-++?-', '-++?-'], undefined],
  [['++-?+', '-+-?-'], 'worse'],
  [['++-?+', null, '-+-?-'], 'worse'],
  [['---?-', '-+-?-'], undefined],
  [[null, '-+-?-'], undefined],
  [['++-?+', '-++?-'], undefined],
  [['++-?+', '-++?-', '++-?+'], 'oscillation'],
  [['++-?+', '+-+?+', '+++?-'], undefined],
  [[null, null, null, null], undefined],
  [[null, null, null, null, null], 'iteration_limit'],
])('after the scorecards %j the stop is %s', (cards, stop) => {
  expect(stopRule(cards.map((signs, at) => ({ hypothesis: `cause ${at}`, scorecard: signs && card(signs) })))).toBe(
    stop,
  );
});

test.each([
  ['The cache keeps stale prices', false, 'repeated_hypothesis'],
  ['the cache keeps a stale price.', false, 'repeated_hypothesis'],
  ['Old values are served', true, 'repeated_hypothesis'],
  ['The cache drops fresh prices', false, undefined],
])('a second hypothesis "%s" (admitted: %s) gives %s', (hypothesis, admittedRepeat, stop) => {
  expect(stopRule([{ hypothesis: 'The cache keeps stale prices' }, { hypothesis, admittedRepeat }])).toBe(stop);
});

test.each([
  ['+++++', 'verified'],
  ['+++?-', 'verified'],
  ['++-++', 'assumed'],
  ['?+++?', 'assumed'],
])('with the scorecard %s the fix is %s, and its cause only assumed', (signs, fix) => {
  const attempts = [{ scorecard: card(signs), fix: { touched: ['a'] } }];
  expect(marksOf({ diagnosis: {}, attempts })).toEqual({ failure: 'assumed', root_cause: 'assumed', fix });
});

test.each([
  ['ok', 'fixed'],
  ['not_checked', 'unproven'],
])('in the war room, a running program that is %s leaves a proven fix %s', (result, verdict) => {
  const critique = { findings: [{ topic: 'running_program', result }] };
  expect(unprovenUnlessRun({ verdict: 'fixed', critique }).verdict).toBe(verdict);
});

test('without a suite, no critic can make a fix count', () => {
  expect(verdictOn(scoreFix({ ...CLEAN, suite: null }, critic('ok')), critic('ok'))).toBe('unproven');
});

test("what nobody found is unknown, and a critic's word is never verified", () => {
  expect(marksOf({ attempts: [], gate: { reproducer: {} } })).toEqual({
    failure: 'verified',
    root_cause: 'unknown',
    fix: 'unknown',
  });
  expect(criteria.map((each) => markOfScore(card('+-?++'), each))).toEqual([
    'verified',
    'verified',
    'unknown',
    'assumed',
    'verified',
  ]);
});

const RAN = { commands: ['node probe.js'], bisected: true };

test.each([
  ['strong', ['experiment'], 'verified', {}, 'moderate'],
  ['strong', ['experiment'], 'verified', RAN, 'strong'],
  ['strong', ['experiment'], 'verified', { commands: ['node other.js'] }, 'moderate'],
  ['strong', ['log', 'history', 'docs'], 'not_found', {}, 'weak'],
  ['strong', ['log', 'history'], 'not_found', RAN, 'strong'],
  ['strong', ['log', 'experiment'], 'not_found', RAN, 'moderate'],
  ['strong', ['code'], 'moved', RAN, 'moderate'],
  ['strong', ['code', 'inference'], 'not_found', RAN, 'weak'],
  ['weak', ['experiment', 'history'], 'verified', RAN, 'weak'],
])('claimed %s on %j with a %s quote, where code saw %j, is %s', (level, kinds, status, seen, borne) => {
  const branches = [{ status: 'confirmed', evidence: [{ status }] }];
  const support = kinds.map((kind) => ({ kind, command: 'node probe.js' }));
  expect(evidenceLevel({ level, branches, support }, seen)).toBe(borne);
});

test.each([
  [{ branches: [{ status: 'confirmed' }] }, 'two branches'],
  [{ branches: [{ status: 'open' }, { status: 'pruned' }] }, 'can only be weak'],
  [{ branches: [{ status: 'confirmed', parent: 2 }, { parent: 1 }] }, 'must come before'],
  [{ root_cause: 'A developer forgot to round.' }, 'blames a person'],
])('the diagnosis %j is sent back', (part, fault) => {
  const sound = { root_cause: 'It truncates.', level: 'strong', branches: [{ status: 'confirmed' }, { parent: 1 }] };
  expect(diagnosisFaults({ ...sound, ...part })).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ['node t.js', '24\\.98', []],
  ['node t.js', '.*', ['fits any failure']],
  ['node t.js', 'AssertionError', ['fits any failure']],
  ['node t.js', '(', ['not a valid']],
  ['cd /runs/tree && node t.js', '24', ['names your worktree']],
])('the reproducer %s with %s has the faults %j', (command, pattern, faults) => {
  const found = proposalFaults({ reproducer: { command, expect: pattern }, checks: {} }, '/runs/tree');
  expect(found).toEqual(faults.map((fault) => expect.stringContaining(fault)));
});

test('a listed file may be written in several ways, but must be that file', () => {
  const written = [
    'src/a.js',
    './src/a.js',
    'src\\a.js',
    '/top/src/a.js',
    'C:\\top\\src\\a.js',
    'lib/src/a.js',
    'a.js',
  ];
  expect(written.filter((file) => !isAmong([file], 'src/a.js'))).toEqual(['lib/src/a.js', 'a.js']);
});

test('a sentence that merely holds the word "stop" is a fact', () => {
  const signals = ['stop', 'Stop now!', 'ship it', 'Stop looking at the cache', 'It does not stop'];
  expect(signals.map(isHalt)).toEqual([true, true, true, false, false]);
});

test.each([
  [['eliminated', 'confirmed', 'inconclusive'], 'second'],
  [['confirmed', 'confirmed'], undefined],
  [['inconclusive', 'eliminated'], undefined],
])('the verdicts %j give the cause %s', (results, cause) => {
  const hypotheses = ['first', 'second', 'third'].map((claim) => ({ claim, evidence: [] }));
  expect(diagnosisOf(hypotheses, { verdicts: results.map((result) => ({ result, evidence: [] })) })?.root_cause).toBe(
    cause,
  );
});
