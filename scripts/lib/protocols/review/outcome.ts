import type { Council } from '../council/record.ts';
import { failedAbsence, failedSeat } from '../council/verdict.ts';
import type { Change } from './change.ts';
import { type Claim, type Finding, holding, isAtLeast, raisers, ranked, type Severity, support } from './findings.ts';
import type { Examination, Look } from './rounds.ts';

export interface ReviewRecord {
  council: Council;
  change: Change;
  looks: Look[];
  examinations: Examination[];
  findings: Finding[];
  /** Claims whose quote is neither in the code nor in its base. */
  unplaced: Claim[];
  failOn?: Severity;
}

export interface ReviewOutcome {
  outcome: 'findings' | 'clean' | 'incomplete';
  upheld: Finding[];
  refuted: Finding[];
  /** The parts of the diff that no seat answered for. */
  unread: number[];
  /** The members that answered for every part. */
  reviewers: string[];
  /** Whether a upheld finding reaches `--fail-on`. */
  fails: boolean;
}

export function reviewOutcome({ council, change, looks, findings, failOn }: ReviewRecord): ReviewOutcome {
  const upheld = ranked(findings.filter((finding) => support(finding) >= 0));
  const parts = change.parts.map((_, at) => at + 1);
  const unread = parts.filter((part) => !looks.some((look) => look.part === part && !look.failure));
  return {
    outcome: unread.length > 0 ? 'incomplete' : upheld.length > 0 ? 'findings' : 'clean',
    upheld,
    refuted: ranked(findings.filter((finding) => support(finding) < 0)),
    unread,
    reviewers: council.members
      .map(({ key }) => key)
      .filter((key) => !looks.some((look) => look.member === key && look.failure)),
    fails: failOn !== undefined && upheld.some(({ severity }) => isAtLeast(severity, failOn)),
  };
}

export const answersIn = ({ looks, examinations }: ReviewRecord): { round: number; member: string; text: string }[] =>
  [looks, examinations].flatMap((round, at) =>
    round.filter(({ text }) => text).map(({ member, text }) => ({ round: at + 1, member, text })),
  );

export function reviewResult(record: ReviewRecord): object {
  const { outcome, upheld, refuted, unread, reviewers } = reviewOutcome(record);
  const failures = record.looks.flatMap(({ member, part, failure }) =>
    failure ? { ...failedSeat(member, failure), part } : [],
  );
  const unheard = record.examinations.flatMap(({ member, failure }) => (failure ? failedSeat(member, failure) : []));
  return {
    outcome,
    findings: upheld.map(findingJson),
    refuted: refuted.map(findingJson),
    unplaced: record.unplaced.map(({ member, ...claim }) => ({ ...claim, raised_by: [member] })),
    reviewed_by: reviewers,
    parts: record.change.parts.length,
    unread_parts: unread,
    failed: [...failures, ...unheard, ...record.council.missing.map(failedAbsence)],
  };
}

export function findingJson(finding: Finding) {
  const { id, severity, place, claims } = finding;
  const [{ title, detail, quote }] = claims;
  return {
    id,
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
  };
}
