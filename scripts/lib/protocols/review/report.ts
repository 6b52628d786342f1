import { clip, listed, plural } from '../../base/text.ts';
import {
  appendix,
  type Block,
  blocks,
  exhibits,
  list,
  type Report,
  section,
  table,
  text,
} from '../../report/document.ts';
import { sameVendorWarning } from '../council/members.ts';
import { nameOf } from '../council/record.ts';
import { type Finding, holding, raisers, SEVERITIES } from './findings.ts';
import { answersIn, type ReviewOutcome, type ReviewRecord, reviewOutcome } from './outcome.ts';
import type { Examination, Look } from './rounds.ts';

type Names = (keys: string[]) => string;

export function reviewReport(record: ReviewRecord): Report {
  const { council, change, unplaced } = record;
  const result = reviewOutcome(record);
  const names: Names = (keys) => listed(keys.map((key) => nameOf(council, key)));
  const rows = result.upheld.map((finding) => [
    { text: finding.severity, tone: isGrave(finding) ? 'bad' : 'warn' } as const,
    `\`${finding.place.path}:${finding.place.line}\`${finding.place.removed ? ' (removed)' : ''}`,
    finding.claims[0].title,
    supportText(finding, names),
  ]);
  const apart = unplaced.map(
    ({ member, path, line, title }) => `${title} (${names([member])}, citing \`${path}:${line}\`)`,
  );
  return {
    kind: 'Review',
    subject: `${plural(change.paths.length, 'file')}. ${clip(council.frame.question, 400)}`,
    verdict: {
      headline: headline(result, names),
      tone: toneOf(result),
      blocks: blocks(table(['Severity', 'Where', 'Finding', 'Support'], rows), text(caveats(record, result, names))),
    },
    sections: [
      ...result.upheld.flatMap((finding, at) =>
        section(`${at + 1}. ${finding.claims[0].title}`, ...detail(finding, names)),
      ),
      ...section(
        'Refuted',
        ...result.refuted.flatMap((finding) => [text(finding.claims[0].title), ...detail(finding, names)]),
      ),
      ...section('Set apart: the quoted line was not found', list(apart)),
      ...appendix(
        'Answers',
        ...answersIn(record).map(
          (answer): Block => ({
            type: 'verbatim',
            title: `Round ${answer.round}, ${names([answer.member])}`,
            text: answer.text,
          }),
        ),
      ),
    ],
  };
}

const isGrave = ({ severity }: Finding): boolean => severity === 'critical' || severity === 'high';

function toneOf({ outcome, upheld }: ReviewOutcome): Report['verdict']['tone'] {
  if (outcome === 'clean') return 'good';
  return outcome === 'incomplete' || upheld.some(isGrave) ? 'bad' : 'warn';
}

function headline({ outcome, upheld, refuted, reviewers }: ReviewOutcome, names: Names): string {
  const counts = SEVERITIES.flatMap((level) => {
    const count = upheld.filter(({ severity }) => severity === level).length;
    return count > 0 ? `${count} ${level}` : [];
  });
  const found = `${plural(upheld.length, 'finding')}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}`;
  if (outcome === 'incomplete') return `The review is incomplete${upheld.length > 0 ? `, with ${found}` : ''}`;
  if (outcome === 'findings') return found;
  return `${refuted.length > 0 ? 'No finding held' : 'Nothing found'}${reviewers.length > 0 ? ` by ${names(reviewers)}` : ''}`;
}

function supportText(finding: Finding, names: Names): string {
  const parts = {
    raised: raisers(finding),
    confirmed: holding(finding, 'confirmed'),
    refuted: holding(finding, 'refuted'),
  };
  return Object.entries(parts)
    .flatMap(([verb, keys]) => (keys.length > 0 ? `${verb} by ${names(keys)}` : []))
    .join('; ');
}

function detail({ place, claims, opinions }: Finding, names: Names): Block[] {
  const said = [
    ...claims.map(({ member, severity, title, detail: why }) => `${names([member])} (${severity}): ${why || title}`),
    ...opinions.map(({ member, verdict, reason }) => `${names([member])} (${verdict}): ${reason}`),
  ];
  return blocks(exhibits([{ ...place, note: place.removed ? 'removed by this change' : undefined }]), list(said));
}

function caveats(record: ReviewRecord, { unread }: ReviewOutcome, names: Names): string {
  const { council, change, looks, examinations, unplaced } = record;
  const failed = ({ member, failure }: Look | Examination, where: string): string | undefined =>
    failure && `${names([member])} failed${where} (${failure.kind}): ${clip(failure.reason, 200).replace(/\.?$/, '.')}`;
  const failures = [
    ...looks.map((look) => failed(look, change.parts.length > 1 ? ` on part ${look.part}` : '')),
    ...examinations.map((examination) => failed(examination, " to examine the others' findings")),
  ];
  return [
    unread.length > 0 &&
      `No seat read ${change.parts.length > 1 ? `part ${listed(unread.map(String))} of the diff` : 'the diff'}.`,
    ...failures,
    ...council.missing.map(({ cli, reason }) => `${cli} did not sit: ${reason}`),
    unplaced.length > 0 &&
      `${plural(unplaced.length, 'claim')} quoted a line that is not there, and the report sets that apart.`,
    sameVendorWarning(council.members),
  ]
    .filter(Boolean)
    .join(' ');
}
