// The blackboard as a person reads it in a terminal.

import { columns } from '../base/terminal.ts';
import { clip, listed, oneLine, plural } from '../base/text.ts';
import { type Context, constraintsIn } from './context.ts';
import type { ListedExperience } from './listing.ts';
import { CATEGORIES } from './observations.ts';
import type { Patterns } from './patterns.ts';
import type { Match, SearchResult } from './search/search.ts';
import type { MatchVerdict } from './search/verdict.ts';
import type { Receipt } from './store.ts';
import type { TrackRecord } from './track-record.ts';

const MEANINGS: Record<MatchVerdict, string> = {
  KNOWN_FIX: 'this failure has a proven fix.',
  LIKELY_MATCH: 'much the same has come up before.',
  WEAK_SIGNAL: 'something related has come up; it may be another matter.',
  NO_MATCH: 'the blackboard holds nothing like this.',
};

export function searchText({ verdict, matches }: SearchResult): string {
  const shown = matches.filter((match) => match.verdict !== 'NO_MATCH');
  return [`${verdict}: ${MEANINGS[verdict]}`, ...shown.map(matchText)].join('\n\n');
}

function matchText(match: Match): string {
  const { task_type, recorded_at, verdict, verdict_text, root_cause, fix } = match.experience;
  const lessons = {
    Decided: verdict_text ?? verdict,
    Cause: root_cause,
    Fix: (fix as { summary?: unknown } | null)?.summary ?? fix,
    Project: match.project,
  };
  return [
    match.summary,
    `  ${[match.id, match.verdict, task_type, recorded_at.slice(0, 10), fateOf(match)].map(oneLine).join('  ')}`.trimEnd(),
    ...Object.entries(lessons).flatMap(([label, text]) =>
      typeof text === 'string' ? `  ${label}: ${clip(oneLine(text), 200)}` : [],
    ),
  ].join('\n');
}

export function entriesText(entries: ListedExperience[]): string {
  const row = (entry: ListedExperience): string[] => {
    const { task_type, recorded_at } = entry.experience;
    return [entry.id, recorded_at.slice(0, 10), task_type, fateOf(entry), clip(entry.summary, 80)].map(oneLine);
  };
  return (
    columns(entries.map(row)) || 'No experiences. Runs leave them here, and `conclave blackboard record` adds yours.'
  );
}

export async function entryText({ experience, outcome, changed }: ListedExperience): Promise<string> {
  const { toYaml } = await import('../base/yaml.ts');
  const { format_version: _, ...fields } = experience;
  const notes = [
    outcome ? `Outcome: ${outcome}.` : 'No outcome yet.',
    changed.length > 0 ? `Stale: its cited lines in ${listed(changed)} have changed.` : '',
  ];
  return `${toYaml(fields)}\n${notes.join(' ')}`;
}

export function receiptsText(receipts: Receipt[]): string {
  const verbs = { added: 'Added', replaced: 'Replaced', unchanged: 'Already had' };
  const sentences = Object.entries(verbs).flatMap(([status, verb]) => {
    const ids = receipts.filter((each) => each.status === status).map(({ id }) => oneLine(id));
    return ids.length === 0
      ? []
      : `${verb} ${ids.length === 1 ? `experience ${ids[0]}` : plural(ids.length, 'experience')}.`;
  });
  return sentences.join(' ') || 'No experiences were given.';
}

export const constraintsText = (constraints: string[]): string =>
  constraints.map((each, at) => `${at + 1}. ${oneLine(each)}`).join('\n') ||
  'No constraints. `conclave blackboard constraint add TEXT` gives every run one.';

export function contextText(context: Context): string {
  const task = context.current_task;
  const decisions = context.recent_decisions.map(({ decision }) => decision);
  const parts = [
    titled('Current task', task?.description ? [`${task.description} (${task.status ?? 'no status'})`] : []),
    titled('Recent decisions', decisions),
    titled('Constraints', constraintsIn(context)),
  ];
  return parts.flat().join('\n\n') || 'No task, decision or constraint yet.';
}

export function patternsText(patterns: Patterns): string {
  const parts = CATEGORIES.flatMap((category) =>
    titled(
      category,
      patterns[category].map(({ description, support, experiences, imported }) => {
        const links = `${plural(support, 'experience')}: ${support > 3 ? '… ' : ''}${experiences.slice(-3).join(', ')}`;
        return `${description} (${imported ? 'imported' : links})`;
      }),
    ),
  );
  return parts.join('\n\n') || 'No patterns yet. One appears when three experiences support it.';
}

export function trackRecordsText(records: TrackRecord[]): string {
  if (records.length === 0) return 'No verdict has an outcome yet: `conclave blackboard outcome ID held|failed`.';
  return columns([
    ['Seat', 'Backed, held', 'Backed, failed', 'Opposed, held', 'Opposed, failed'],
    ...records.map((each) => [
      oneLine(each.seat),
      ...[each.backed_held, each.backed_failed, each.opposed_held, each.opposed_failed].map(String),
    ]),
  ]);
}

const fateOf = ({ outcome, stale }: ListedExperience): string => [outcome, stale && 'stale'].filter(Boolean).join(', ');

const titled = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [[title, ...lines.map((line) => `  ${oneLine(line)}`)].join('\n')];
