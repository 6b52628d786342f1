// One short comment for a pull request. Whatever a model or the change wrote stands in a code span, where GitHub makes
// no markup, link or mention of it.
import { clip, plural } from '../../base/text.ts';
import { codeSpan, inline } from '../../report/markdown.ts';
import type { Finding } from './findings.ts';
import { findingJson, type Outcome } from './outcome.ts';
import { headlineOf, marksOf } from './report.ts';
import { nameIn, type Review } from './round.ts';

/** GitHub takes 65,536 characters, which six such lists stay under. */
const MAX_ITEMS = 25;
const MAX_TEXT = 160;

export function toComment(review: Review, result: Outcome, bill: string): string {
  const { open, fixed, dismissed, unread } = result;
  const inState = (wanted: Finding['state']): string[] => open.filter(({ state }) => state === wanted).map(findingLine);
  const failed = review.answers.flatMap(({ member, failure }) =>
    failure ? `${inline(nameIn(review, member))} (${failure.kind})` : [],
  );
  const absent = review.reviewers.missing.map(({ cli, kind }) => `${inline(cli)} (${kind})`);
  const parts = [
    `### Conclave review: ${inline(headlineOf(review, result))}`,
    ...listing('New', inState('new')),
    ...listing('Still open', inState('open')),
    ...listing(
      'Fixed',
      fixed.map(({ id, claims }) => `**${id}** ${quoted(claims[0].title)}`),
    ),
    ...listing(
      'Set apart, as the quoted line was not found',
      review.unplaced.map(({ severity, title }) => `(${severity}) ${quoted(title)}`),
    ),
    ...listing(
      'Not read',
      unread.map(({ path, reason }) => `${quoted(path)}: ${reason}`),
    ),
    ...listing('No answer from', [...new Set([...failed, ...absent])]),
    `${dismissed.length > 0 ? `${plural(dismissed.length, 'finding')} dismissed. ` : ''}The bill: ${bill}.`,
  ];
  return `${parts.join('\n\n')}\n`;
}

function findingLine(finding: Finding): string {
  const json = findingJson(finding);
  const marks = [json.severity, ...marksOf(json)].join(', ');
  return `**${json.id}** (${marks}) ${quoted(json.title)} at ${quoted(`${json.path}:${json.line}`)}`;
}

function listing(heading: string, items: readonly string[]): string[] {
  const more = items.length > MAX_ITEMS ? [`and ${items.length - MAX_ITEMS} more`] : [];
  const lines = [...items.slice(0, MAX_ITEMS), ...more].map((item) => `- ${item}`);
  return items.length > 0 ? [`**${heading}**`, lines.join('\n')] : [];
}

const quoted = (text: string): string => codeSpan(clip(text, MAX_TEXT));
