// What a review comes to. `clean` means that enough seats read every part, and that nothing stands.
import { distinct, distinctBy } from '../../base/lists.ts';
import { failedAbsence, failedSeat } from '../council/verdict.ts';
import { pathsIn } from './change.ts';
import {
  bySeverity,
  type Claim,
  type Finding,
  holding,
  isDisputed,
  isOpen,
  isRefuted,
  isReproduced,
  proofOf,
  raisers,
  ranked,
  type Severity,
  testedClaim,
} from './findings.ts';
import { type Ledger, nextNumber } from './ledger.ts';
import type { Review } from './round.ts';
import type { Unread } from './unread.ts';

export const UNANSWERED = 'no seat answered';

export interface Outcome {
  outcome: 'findings' | 'clean' | 'incomplete';
  open: Finding[];
  refuted: Finding[];
  fixed: Finding[];
  dismissed: Finding[];
  unread: Unread[];
  /** The parts of the diff that too few seats answered for, with how many did. */
  lacking: { part: number; readers: number }[];
  /** Serious claims that could not be placed. Nobody could check them, so the change is read again. */
  unchecked: Claim[];
  /** The members that answered for every part; where nothing was new, those of the last review. */
  readers: string[];
  /** What the next review starts from. */
  ledger: Ledger;
}

export function outcomeOf(review: Review): Outcome {
  const { reviewers, change, findings, answers, earlier, unplaced, serious } = review;
  const read = answers.filter(({ step, failure }) => step === 'read' && !failure);
  const parts = change.parts.map((_, at) => ({
    part: at + 1,
    readers: read.filter(({ part }) => part === at + 1).length,
  }));
  const lacking = parts.filter(({ readers }) => readers < reviewers.needed);
  const unseen = lacking.flatMap(({ part, readers }) => (readers > 0 ? [] : pathsIn(change.parts[part - 1] ?? '')));
  const hasReadAll = (key: string): boolean => read.filter(({ member }) => member === key).length === parts.length;
  const readers =
    change.increment === ''
      ? (earlier.reviewed?.by ?? [])
      : distinct(read.map(({ member }) => member)).filter(hasReadAll);
  const open = ranked(findings.filter(isOpen));
  const dismissed = findings.filter(({ state }) => state === 'dismissed');
  const unchecked = unplaced.filter((claim) => serious && claim.title && bySeverity(claim, { severity: serious }) <= 0);
  // Beside a finding as grave that stands, they change no verdict.
  const isOutweighed = open.some((finding) => serious && fails(finding, serious, { unlessDisputed: true }));
  const isIncomplete = lacking.length > 0 || (unchecked.length > 0 && !isOutweighed);
  const isRead = change.patch !== '' && lacking.length + unchecked.length === 0;
  const fixed = findings.filter(({ state }) => state === 'fixed');
  // The patch that was last read holds the bugs that are now closed. Should it come back, it must be read again.
  const lastRead = fixed.length > 0 ? undefined : earlier.reviewed;
  const ledger: Ledger = {
    ...earlier,
    next: nextNumber(earlier.next, findings),
    reviewed: isRead ? { patch: change.patch, by: readers } : lastRead,
    findings: [
      ...open.map((finding): Finding => ({ ...finding, state: 'open' })),
      ...dismissed.map(({ repeats: _, ...kept }) => kept),
    ],
  };
  return {
    outcome: isIncomplete ? 'incomplete' : open.length > 0 ? 'findings' : 'clean',
    open,
    refuted: ranked(findings.filter(isRefuted)),
    fixed,
    dismissed,
    unread: distinctBy([...change.unread, ...unseen.map((path) => ({ path, reason: UNANSWERED }))], ({ path }) => path),
    lacking,
    unchecked,
    readers,
    ledger,
  };
}

/** Whether a finding reaches `--fail-on`. */
export const fails = (finding: Finding, severity: Severity, { unlessDisputed }: { unlessDisputed: boolean }): boolean =>
  bySeverity(finding, { severity }) <= 0 && !(unlessDisputed && isDisputed(finding) && !isReproduced(finding));

export function resultOf({ reviewers, change, unplaced, answers, advice }: Review, outcome: Outcome): object {
  const failed = answers.flatMap(({ member, part, failure }) =>
    failure ? { ...failedSeat(member, failure), part } : [],
  );
  return {
    outcome: outcome.outcome,
    findings: outcome.open.map(findingJson),
    refuted: outcome.refuted.map(findingJson),
    fixed: outcome.fixed.map(findingJson),
    dismissed: outcome.dismissed.map(findingJson),
    unplaced: unplaced.map(({ member, seat: _, test: __, ...claim }) => ({ ...claim, raised_by: [member] })),
    unread: outcome.unread,
    reviewed_by: outcome.readers,
    parts: change.parts.length,
    unread_parts: outcome.lacking.flatMap(({ part, readers }) => (readers > 0 ? [] : part)),
    failed: [...failed, ...reviewers.missing.map(failedAbsence)],
    advice,
  };
}

export type FindingJson = ReturnType<typeof findingJson>;

export function findingJson(finding: Finding) {
  const { id, state, severity, reason = null } = finding;
  const { title, detail, quote, place } = finding.claims[0];
  const { test = null, testRun } = testedClaim(finding) ?? {};
  return {
    id,
    state,
    severity,
    title,
    detail,
    path: place.path,
    line: place.line,
    removed: place.removed,
    quote,
    raised_by: raisers(finding),
    confirmed_by: holding(finding, 'confirmed'),
    refuted_by: holding(finding, 'refuted'),
    disputed: isDisputed(finding),
    proof: proofOf(finding),
    proof_reason: proofReason(finding),
    assertion: (isReproduced(finding) && testRun?.output) || null,
    test,
    reason,
  };
}

function proofReason(finding: Finding): string {
  const run = testedClaim(finding)?.testRun;
  const unconfirmed = run?.result === 'fails-on-new-code' && !isReproduced(finding);
  return run ? `${run.reason}${unconfirmed ? ' No other seat confirmed it.' : ''}` : 'No test was given.';
}
