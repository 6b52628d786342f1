// All that a run learned about a bug, how far each part can be trusted, and its form in the project's memory.

import { distinct } from '../../base/lists.ts';
import type { BugExperience } from '../../blackboard/shapes.ts';
import { type Handover, rememberedFix } from '../../change/handover.ts';
import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import type { Section } from '../../report/document.ts';
import { type Attempt, shortcomings } from './attempt.ts';
import type { Case } from './case.ts';
import { type Confirmations, type Diagnosis, evidenceLevel } from './diagnosis.ts';
import type { Gate } from './gate.ts';
import type { Criterion, Scorecard } from './scorecard.ts';
import type { Stop } from './stops.ts';

const SHOWN_BY_A_FIX: Criterion[] = ['symptom', 'related', 'regressions'];

type Outcome = 'fixed' | 'unproven' | 'unresolved';
/** How far an item of a report can be trusted. What a model says is assumed at best, however sure it sounds. */
type Mark = 'verified' | 'assumed' | 'unknown';

export interface Incident {
  /** The report's kind: "Debug loop". */
  kind: string;
  bug: Case;
  attempts: Attempt[];
  gate?: Gate;
  /** The latest, which may have led to no attempt. */
  diagnosis?: Diagnosis;
  stop?: Stop;
  /** The one check that only the user can make. */
  userCheck?: string;
  /** What the user must see with the verdict. */
  remarks?: string[];
  /** The protocol's own part of the report. */
  sections?: Section[];
}

export function incidentOutcome({ stop, attempts }: Incident): Outcome {
  const verdict = attempts.at(-1)?.verdict ?? 'failed';
  return stop || verdict === 'failed' ? 'unresolved' : verdict;
}

/** The attempt whose edits are still there. */
export const remainingAttempt = ({ attempts }: Incident): Attempt | undefined =>
  attempts.findLast(({ rolledBack, fix }) => !rolledBack && fix.touched.length > 0);

export function confirmationsOf({ gate, attempts, diagnosis }: Incident): Confirmations {
  const { prediction, symptoms = [] } = attempts.findLast((each) => each.diagnosis === diagnosis)?.checks ?? {};
  const held = [prediction ?? [], symptoms]
    .flat()
    .filter(({ before, after }) => before?.ended === 'exited' && !before.passed && after.passed);
  return { commands: held.map(({ after }) => after.command), bisected: gate?.bisection?.outcome === 'found' };
}

export const evidenceOf = (incident: Incident): ReturnType<typeof evidenceLevel> | undefined =>
  incident.diagnosis && evidenceLevel(incident.diagnosis, confirmationsOf(incident));

/** Whether code saw the failure, and saw the fix hold. No run shows why a fix works, so a cause stays a claim. */
export function marksOf(incident: Incident): Record<'failure' | 'root_cause' | 'fix', Mark> {
  const remaining = remainingAttempt(incident);
  const holds = SHOWN_BY_A_FIX.every((each) => remaining?.scorecard[each].result === 'pass');
  return {
    failure: incident.gate?.reproducer ? 'verified' : 'assumed',
    root_cause: markOfClaim(incident.diagnosis),
    fix: holds ? 'verified' : markOfClaim(remaining),
  };
}

const markOfClaim = (claim: unknown): Mark => (claim ? 'assumed' : 'unknown');

/** A criterion that code ran is verified whether it passed or failed. The cause is a critic's opinion. */
export function markOfScore(card: Scorecard, criterion: Criterion): Mark {
  if (card[criterion].result === 'unknown') return 'unknown';
  return criterion === 'cause' ? 'assumed' : 'verified';
}

export function bugExperience(incident: Incident): BugExperience {
  const { bug, attempts, diagnosis, gate } = incident;
  const remaining = remainingAttempt(incident);
  const outcome = incidentOutcome(incident);
  const last = attempts.at(-1);
  const confirmed = diagnosis?.branches.filter(({ status }) => status === 'confirmed') ?? [];
  return {
    task_type: 'bug',
    task_description: bug.problem,
    tags: [bug.skill],
    status: outcome,
    symptom: gate?.reproducer && gate.output ? failingAssertion(gate.output) : undefined,
    root_cause: diagnosis?.root_cause,
    evidence_level: evidenceOf(incident),
    hypotheses: diagnosis?.branches.map(({ claim, status }) => ({ claim, result: status })),
    failed_fixes: attempts
      .filter(({ verdict }) => verdict === 'failed')
      .map((each) => ({ summary: each.fix.account?.summary ?? 'No fix', why: shortcomings(each).join(' ') })),
    fix: last && outcome !== 'unresolved' ? fixOf(incident, last) : null,
    last_try: remaining && outcome === 'unresolved' ? fixOf(incident, remaining) : undefined,
    scorecard: last?.scorecard,
    check_first: distinct(confirmed.flatMap(({ evidence }) => evidence.map(({ path }) => path))),
  };
}

const fixOf = ({ gate }: Incident, { fix, checks, verdict }: Attempt): BugExperience['fix'] =>
  rememberedFix(
    { summary: fix.account?.summary, change: fix, proof: checks?.proof, proven: verdict === 'fixed' },
    gate,
  );

/** What `--from` takes up again. */
export function handoverOf({ bug, gate, attempts }: Incident): Handover {
  const tries = attempts.map((each) => ({
    summary: `${each.fix.account?.summary ?? 'No fix.'} (Hypothesis: ${each.diagnosis.root_cause})`,
    why: shortcomings(each),
    patch: each.fix.patch,
  }));
  return {
    problem: [bug.problem, ...bug.answers, ...bug.facts].join('\n\n'),
    base: bug.base,
    reproducer: gate?.reproducer ?? null,
    checks: gate?.checks ?? {},
    timeout: bug.timeout,
    tries: [...(bug.from?.tries ?? []), ...tries],
    edited: bug.inPlace
      ? distinct([...(bug.from?.edited ?? []), ...attempts.flatMap(({ fix }) => fix.files)])
      : bug.from?.edited,
  };
}
