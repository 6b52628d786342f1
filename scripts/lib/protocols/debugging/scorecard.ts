// The rules that decide whether a bug is fixed.

import { plural } from '../../base/text.ts';
import { type BeforeAndAfter, brokenTool, type Verification } from '../../change/verify.ts';
import { suiteSummary } from '../../proof/blocks.ts';
import { baseRuns } from '../../proof/explain.ts';
import type { Proof } from '../../proof/types.ts';
import { quoted, someOf } from '../../report/gist.ts';
import type { Critique } from './critique.ts';

export const CRITERIA = {
  symptom: 'Symptom gone',
  related: 'Related tests pass',
  regressions: 'No regressions',
  cause: 'Cause addressed',
  prediction: 'Prediction confirmed',
} as const;

export type Criterion = keyof typeof CRITERIA;

interface Score {
  result: 'pass' | 'fail' | 'unknown';
  evidence: string;
}

export type Scorecard = Record<Criterion, Score>;

export const criteria = Object.keys(CRITERIA) as Criterion[];

export function scoreFix(checks: Verification, critique: Critique | null): Scorecard {
  return {
    symptom: symptomGone(checks),
    related: relatedPass(checks),
    regressions: noRegressions(checks),
    cause: causeAddressed(critique),
    prediction: predictionConfirmed(checks),
  };
}

export const failing = (card: Scorecard): Criterion[] => criteria.filter((each) => card[each].result === 'fail');

export const challengesOf = (critique: Critique | null): Critique['findings'] =>
  critique?.findings.filter(({ result }) => result === 'problem') ?? [];

/** Fixed takes five passes and no challenge. With nothing against it and something unknown, a fix is unproven. */
export function verdictOn(card: Scorecard, critique: Critique | null): 'fixed' | 'unproven' | 'failed' {
  if (failing(card).length > 0 || challengesOf(critique).length > 0) return 'failed';
  return criteria.every((each) => card[each].result === 'pass') ? 'fixed' : 'unproven';
}

export const howItFared = ({ turns }: Proof): string =>
  `${baseRuns(turns)} before, and ${turns.base_timeouts ? 'failed ' : ''}0 of ${turns.fix_runs} after.`;

const pass = (evidence: string): Score => ({ result: 'pass', evidence });
const fail = (evidence: string): Score => ({ result: 'fail', evidence });
const unknown = (evidence: string): Score => ({ result: 'unknown', evidence });

function symptomGone({ proof }: Verification): Score {
  if (!proof) return unknown('No reproducer ran.');
  // A proof goes on to the suite only once its reproducer has passed.
  if (proof.verdict === 'proven' || proof.suite) return pass(`The reproducer ${howItFared(proof)}`);
  return proof.verdict === 'inconclusive' ? unknown(proof.reason) : fail(proof.reason);
}

function relatedPass({ related, suite }: Verification): Score {
  if (related && !related.passed) return fail(`${quoted(related.command)} fails.`);
  if (suite?.new_failures.length) return fail(`New tests fail: ${someOf(suite.new_failures)}.`);
  if (related) return pass(`${quoted(related.command)} passes.`);
  return suite?.passed ? pass('They ran with the suite.') : unknown('No related tests were seen to pass.');
}

function noRegressions(checks: Verification): Score {
  const { suite, tools } = checks;
  const broken = brokenTool(checks);
  if (suite?.verdict === 'regressed') return fail(suite.reason);
  if (broken) return fail(`${quoted(broken.command)} passed before the fix, and fails now.`);
  if (!suite) return unknown('No suite ran.');
  if (suite.verdict === 'inconclusive' || suite.passed === 0) return unknown(suite.reason);
  const ran = tools.map(
    ({ after }) => `${quoted(after.command)} ${after.passed ? 'passes' : 'fails, as it did before'}.`,
  );
  return pass([suiteSummary(suite), ...ran].join(' '));
}

function causeAddressed(critique: Critique | null): Score {
  const findings = critique?.findings.filter(({ topic }) => topic === 'cause') ?? [];
  const finding = findings.find(({ result }) => result !== 'ok') ?? findings[0];
  if (!finding) return unknown('No critic examined it.');
  return { ok: pass, problem: fail, not_checked: unknown }[finding.result](finding.note);
}

function predictionConfirmed(checks: Verification): Score {
  const remaining = checks.symptoms.find(({ after }) => !after.passed);
  if (remaining) return fail(`A symptom that was to vanish remains: ${quoted(remaining.after.command)}.`);
  const { result, evidence } = checks.prediction ? predictionTest(checks.prediction) : reproducerAsPrediction(checks);
  const gone = checks.symptoms.filter(({ before }) => before && !before.passed).length;
  const also = gone > 0 ? ` ${plural(gone, 'check')} of related symptoms failed before the fix, and none after.` : '';
  return { result, evidence: evidence + also };
}

function predictionTest({ before, after }: BeforeAndAfter): Score {
  const test = quoted(after.command);
  if (before?.passed) return fail(`${test} was to fail before the fix, and passed.`);
  if (!after.passed) return fail(`${test} still fails.`);
  if (before?.ended === 'not-started') return unknown(`${test} could not start before the fix.`);
  return pass(`${test} failed before, and passes now.`);
}

function reproducerAsPrediction(checks: Verification): Score {
  const { result, evidence } = symptomGone(checks);
  if (result === 'unknown') return unknown(evidence);
  return {
    result,
    evidence: `Its test is the reproducer, which ${result === 'pass' ? 'passes now' : 'does not confirm it'}.`,
  };
}
