// The sections of a plan that a revision writes too. Model text stands on one escaped line, behind an id of ours
// wherever the reader looks.
import { distinct } from '../../base/lists.ts';
import { type Block, blocks, list, text } from '../../report/document.ts';
import { blocksToMarkdown, codeSpan, inline } from '../../report/markdown.ts';
import { type Criterion, type Design, layersOf, taskWording } from './design.ts';
import { evenPath } from './plan/paths.ts';

const LABELS = {
  mustHaves: 'Locked Must-Haves',
  exclusions: 'Hard Boundary (Explicit Exclusions)',
  deferred: 'Deferred',
  rejected: 'Rejected',
  paths: 'Allowed Paths',
};

export const problemSection = (problem: string, users?: string): string =>
  under('## Problem and Users', blocks(text(problem), text(users)));

export const approachSection = (
  design: Pick<Design, 'decision' | 'why' | 'api' | 'data_changes' | 'dependencies'>,
): string =>
  joined([
    under('## Technical Approach', blocks(text(design.decision), text(design.why))),
    listSection('### API', design.api),
    listSection(
      '### Database',
      design.data_changes.map(({ change }) => change),
    ),
    listSection('### Dependencies', design.dependencies),
  ]);

/** One list of the Scope Lock. */
export const lockedList = (name: keyof typeof LABELS, lines: string[]): string =>
  lines.length > 0 ? `**${LABELS[name]}:**\n\n${lines.join('\n')}` : '';

export const pathsList = (paths: string[]): string =>
  lockedList(
    'paths',
    distinct(pathSpans(paths))
      .sort()
      .map((path) => `- ${path}`),
  );

export function tasksSection(tasks: Design['tasks']): string {
  const linesOf = (task: Design['tasks'][number]): string[] => [
    entry(task.id, taskWording(task)),
    `  - Serves: ${task.serves.join(', ')}`,
    ...(task.after.length > 0 ? [`  - After: ${task.after.join(', ')}`] : []),
    `  - Paths: ${pathSpans(task.paths).join(', ')}`,
  ];
  const lists = layersOf({ tasks }).map((layer) => {
    const lines = tasks.filter((task) => task.layer === layer).flatMap(linesOf);
    return `### ${capitalised(layer)}\n\n${lines.join('\n')}`;
  });
  return joined(['## Tasks', ...lists]);
}

export function criteriaSection(criteria: (Criterion & { id: string })[]): string {
  const lines = criteria.flatMap(({ id, text, must_have, command }) => [
    entry(id, text),
    `  - Serves: ${must_have}`,
    ...(command ? [`  - Run: ${codeSpan(command)}`] : []),
  ]);
  return `## Acceptance Criteria\n\n${lines.join('\n')}`;
}

export const entry = (id: string, words: string): string => `- [${id}] ${inline(words)}`;

export const numberedSection = (heading: string, letter: string, items: string[]): string =>
  items.length > 0 ? `${heading}\n\n${items.map((item, at) => entry(`${letter}${at + 1}`, item)).join('\n')}` : '';

export const listSection = (heading: string, items: string[]): string => under(heading, blocks(list(items)));

export const under = (heading: string, content: Block[]): string =>
  content.length > 0 ? `${heading}\n\n${blocksToMarkdown(content)}` : '';

export const joined = (sections: string[]): string => sections.filter(Boolean).join('\n\n');

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const pathSpans = (paths: string[]): string[] => paths.map((path) => codeSpan(evenPath(path)));
