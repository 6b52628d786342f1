import { clip, listed, oneLine, plural } from '../../base/text.ts';
import { foundLines } from '../../evidence/citation.ts';
import { assertionLine } from '../../proof/reports/failing-assertion.ts';
import {
  appendix,
  type Block,
  blocks,
  exhibits,
  list,
  type Report,
  section,
  type Tone,
  table,
  text,
} from '../../report/document.ts';
import { sameVendorWarning } from '../council/members.ts';
import { type Claim, type Finding, isHeldByTest, isReproduced, SEVERITIES, testedClaim } from './findings.ts';
import { type FindingJson, findingJson, type Outcome } from './outcome.ts';
import { type Answer, nameIn, type Review } from './round.ts';

const MAX_ASSERTION = 120;

const STEPS: Record<Answer['step'], { title: string; failed: string }> = {
  read: { title: 'Round 1', failed: 'failed' },
  retest: { title: 'Tests', failed: 'failed to mend its tests' },
  examine: { title: 'Round 2', failed: "failed to examine the others' findings" },
};

export function reviewReport(review: Review, result: Outcome): Report {
  const { reviewers, change, unplaced, answers, advice, ledgerFile } = review;
  const { open, fixed, dismissed, refuted, unread } = result;
  const name = (key: string): string => nameIn(review, key);
  const closed = ({ id, claims, reason }: Finding): string => `${id} ${claims[0].title} (${reason})`;
  const apart = ({ member, severity, path, line, title, detail }: Claim): string =>
    `${title} (${severity}, ${name(member)}${path && `, citing \`${path}:${line}\``})${detail && `: ${detail}`}`;
  const shown = open.map(findingJson);
  return {
    kind: 'Review',
    subject: `${plural(change.paths.length, 'file')}. ${clip(String(reviewers.background.Intent), 400)}`,
    verdict: {
      headline: headlineOf(review, result),
      tone: toneOf(review, result),
      blocks: blocks(
        findingsTable(shown, name),
        list(
          shown.flatMap(({ id, assertion }) =>
            assertion ? `${id}: ${clip(assertionLine(assertion), MAX_ASSERTION)}` : [],
          ),
        ),
        text(fixed.length > 0 && `Fixed: ${listed(fixed.map(({ id }) => id))}.`),
        text(caveats(review, result).join(' ')),
        advice && { type: 'verbatim', title: 'Too few seats', text: advice, open: true },
        text(
          ledgerFile &&
            open[0] &&
            `Mend one with \`conclave fix --finding ${open[0].id}\`, or set it aside with \`conclave review --dismiss ${open[0].id} --reason TEXT\`.`,
        ),
      ),
    },
    sections: [
      ...open.flatMap((finding) => section(`${finding.id}. ${finding.claims[0].title}`, ...detailOf(finding, name))),
      ...section('Fixed', list(fixed.map(closed))),
      ...section('Dismissed', list(dismissed.map(closed))),
      ...section(
        'Taken for a dismissed finding',
        list(dismissed.flatMap(({ id, repeats = [] }) => repeats.map((claim) => `${id}: ${apart(claim)}`))),
      ),
      ...section('Not read', list(unread.map(({ path, reason }) => `\`${path}\`: ${reason}`))),
      ...section(
        'Refuted',
        ...refuted.flatMap((finding) => [text(finding.claims[0].title), ...detailOf(finding, name)]),
      ),
      ...section('Set apart: the quoted line was not found', list(unplaced.map(apart))),
      ...appendix(
        'Answers',
        ...answers.map(
          ({ member, step, text: said }): Block | '' =>
            said && { type: 'verbatim', title: `${STEPS[step].title}, ${name(member)}`, text: said },
        ),
      ),
    ],
  };
}

/** One row a finding. Other protocols show their review's findings with it too. */
export function findingsTable(
  findings: readonly FindingJson[],
  name = (key: string): string => key,
): Block | undefined {
  const rows = findings.map((finding) => {
    const { id, state, severity, path, line, removed, title, raised_by, confirmed_by, refuted_by } = finding;
    const support = Object.entries({ raised: raised_by, confirmed: confirmed_by, refuted: refuted_by }).flatMap(
      ([verb, keys]) => (keys.length > 0 ? `${verb} by ${listed(keys.map(name))}` : []),
    );
    return [
      state === 'open' ? `${id} (still open)` : id,
      { text: severity, tone: isGrave(finding) ? 'bad' : 'warn' } as const,
      `\`${path}:${line}\`${removed ? ' (removed)' : ''}`,
      title,
      [...marksOf(finding), ...support].join('; '),
    ];
  });
  return table(['Id', 'Severity', 'Where', 'Finding', 'Support'], rows);
}

export const marksOf = ({ proof, test, disputed }: FindingJson): string[] => [
  ...(test ? [proof.replace('_', ' ')] : []),
  ...(disputed ? ['disputed'] : []),
];

const isGrave = ({ severity }: Pick<Finding, 'severity'>): boolean => severity === 'critical' || severity === 'high';

function toneOf({ unplaced }: Review, { outcome, open }: Outcome): Tone {
  if (outcome === 'clean') return unplaced.length > 0 ? 'warn' : 'good';
  return outcome === 'incomplete' || open.some(isGrave) ? 'bad' : 'warn';
}

/** Code's words alone, so that the comment can use it too. */
export function headlineOf(review: Review, { outcome, open, refuted, fixed, readers }: Outcome): string {
  const { change, unplaced } = review;
  const counts = SEVERITIES.flatMap((level) => {
    const count = open.filter(({ severity }) => severity === level).length;
    return count > 0 ? `${count} ${level}` : [];
  });
  const reproduced = open.filter(isReproduced).length;
  const found = `${plural(open.length, 'finding')}: ${counts.join(', ')}${reproduced > 0 ? ` (${reproduced} reproduced)` : ''}`;
  if (outcome === 'incomplete') return `The review is incomplete${open.length > 0 ? `, with ${found}` : ''}`;
  if (outcome === 'findings') return found;
  if (fixed.length > 0) return `${plural(fixed.length, 'finding')} fixed, and none open`;
  if (change.paths.length === 0) return 'Nothing to read';
  if (change.parts.length === 0) return 'Nothing new to read, and no finding open';
  if (unplaced.length > 0) return `No finding held, but ${plural(unplaced.length, 'claim')} could not be placed`;
  const by = readers.length > 0 ? ` by ${listed(readers.map((key) => nameIn(review, key)))}` : '';
  return refuted.length > 0 ? 'No finding held' : `Nothing found${by}`;
}

function detailOf(finding: Finding, name: (key: string) => string): Block[] {
  const { claims, opinions } = finding;
  const [{ place }] = claims;
  const { test, assertion, proof_reason } = findingJson(finding);
  const said = [
    ...claims.map(({ member, severity, title, detail }, at) => {
      const words = at === 0 ? detail || title : [title, detail].filter(Boolean).join(': ');
      return `${name(member)} (${severity}): ${words}`;
    }),
    ...opinions.map(({ member, verdict, reason }) => `${name(member)} (${verdict}): ${reason}`),
  ];
  const output = assertion ?? testedClaim(finding)?.testRun?.output;
  return blocks(
    exhibits([{ ...place, note: place.removed ? 'removed by this change' : undefined }]),
    list(said),
    exhibits(
      opinions.flatMap(({ member, evidence }) =>
        foundLines(evidence).map((cited) => ({ ...cited, note: name(member) })),
      ),
    ),
    text(test && proof_reason),
    test && output && { type: 'verbatim', title: test.command, text: output, open: Boolean(assertion) },
  );
}

/** All that makes the review less than it seems. */
function caveats(review: Review, { lacking, unchecked, unread, open, dismissed }: Outcome): string[] {
  const { reviewers, change, answers, unplaced } = review;
  const partName = (part?: number): string => (part && change.parts.length > 1 ? ` part ${part}` : '');
  const notRun = open.flatMap((finding) => {
    const run = testedClaim(finding)?.testRun;
    return run?.result === 'not-run' ? run.reason : [];
  });
  const unsettled = open.filter((finding) => finding.edited && !isHeldByTest(finding)).map(({ id }) => id);
  const repeats = dismissed.flatMap((finding) => finding.repeats ?? []).length;
  const sentences = [
    change.paths.length + unread.length === 0 &&
      'There is no change to read. To have commits read, name the branch that they will join.',
    change.increment && 'Only what changed since the last review was sent.',
    change.increment === '' && 'The change is as it was at the last review; --fresh has it read again.',
    unsettled.length > 0 &&
      `The code of ${listed(unsettled)} has changed, but too few seats said that the defect is gone; --fresh asks again.`,
    repeats > 0 &&
      `${plural(repeats, 'claim was', 'claims were')} taken for a dismissed finding, and the report has the words.`,
    ...lacking.map(
      ({ part, readers }) =>
        `${plural(readers, 'seat')} read${partName(part) || ' the diff'}, and ${reviewers.needed} must.`,
    ),
    ...answers.map(
      ({ member, step, part, failure }) =>
        failure &&
        `${nameIn(review, member)} ${STEPS[step].failed}${partName(part) && ` on${partName(part)}`} (${failure.kind}): ${clip(oneLine(failure.reason), 200).replace(/\.?$/, '.')}`,
    ),
    ...reviewers.missing.map(({ cli, reason }) => `${cli} did not sit: ${reason}`),
    unread.length > 0 && `${plural(unread.length, 'changed file was', 'changed files were')} not read.`,
    notRun[0] && `${plural(notRun.length, 'test')} did not run. ${notRun[0]}`,
    unplaced.length > 0 &&
      `${plural(unplaced.length, 'claim')} quoted a line that is not there, and the report sets that apart.`,
    unchecked.length > 0 &&
      `A serious claim that nobody can check is no clean reading: the next review sends this change again.`,
    sameVendorWarning(reviewers.members),
  ];
  return sentences.flatMap((sentence) => sentence || []);
}
