// A debate as a plan file. Model text stands on one escaped line, behind an id of ours wherever the reader looks.
import { Document } from 'yaml';
import { distinct } from '../../base/lists.ts';
import { withFrontMatter } from '../../base/yaml.ts';
import { type Block, blocks, facts, list, text } from '../../report/document.ts';
import { blocksToMarkdown, codeSpan, inline } from '../../report/markdown.ts';
import type { Notes } from './advisers.ts';
import {
  ADVICE_HEADINGS,
  captioned,
  costBlocks,
  debateFacts,
  evidenceBlocks,
  obstacleBlocks,
  roundBlocks,
  STATUSES,
} from './blocks.ts';
import type { Debate } from './debate.ts';
import type { PlanDecision } from './decide.ts';
import { type Design, layersOf, taskWording } from './design.ts';
import { numbered } from './plan/items.ts';
import { hashesOf, lockOf } from './plan/lock.ts';
import { evenPath } from './plan/paths.ts';
import { type Layer, PLAN_FORMAT, readPlan } from './plan/read.ts';
import type { ScopeStatus } from './rules.ts';
import { locked, mustHaveWording } from './scope.ts';

/** The hashes come from reading the body back, so that they are the ones that any later reader finds. */
export function planText(debate: Debate, decision: PlanDecision, run: string): string {
  const { frame, assessment, design } = debate;
  const body = planBody(debate, decision);
  const head = {
    feature: frame.feature,
    debate_mode: frame.mode,
    ...hashesOf(lockOf(readPlan(body, 'The plan'))),
    da_confidence: frame.mode === 'lite' ? 'N/A' : (assessment.confidence.advocate ?? 'none'),
    // On one line, where restyling the plan's bullets cannot break it.
    layers: new Document().createNode(layersOf(design), { flow: true }),
    status: decision.status,
    suite: design.suite || undefined,
    run,
    plan_format: PLAN_FORMAT,
  };
  return withFrontMatter(head, body);
}

export function planBody(debate: Debate, decision: PlanDecision): string {
  const { frame, scope, design, advice, assessment, rounds } = debate;
  const parts = [
    `# Plan: ${frame.feature}`,
    under('## Problem and Users', blocks(text(scope.problem), text(scope.users))),
    under('## Technical Approach', blocks(text(design.decision), text(design.why))),
    under('### API', listOrNone(design.api)),
    under('### Database', listOrNone(design.data_changes.map(({ change }) => change))),
    under('### Dependencies', blocks(list(design.dependencies))),
    under(`## ${ADVICE_HEADINGS.design}`, noteBlocks(advice.design)),
    under(`## ${ADVICE_HEADINGS.gtm}`, noteBlocks(advice.gtm)),
    scopeLock(debate),
    under('## Cost', costBlocks(design)),
    under(
      '## Debate Record',
      blocks(facts({ Status: STATUSES[decision.status], ...debateFacts(debate) }), ...obstacleBlocks(decision)),
    ),
    ...rounds.map((round, at) => under(`### Round ${at + 1}: ${round.title}`, roundBlocks(round))),
    under("### Specialists' Evidence", evidenceBlocks(advice.citations)),
    under('### What the Debate Changed', blocks(list(debate.changed))),
    under('### Accepted Risks', blocks(list(assessment.accepted))),
    under('### Risk Notes', blocks(list(debate.riskNotes))),
    entries('## Conditions', 'C', assessment.conditions),
    entries('## Kill Criteria', 'K', assessment.killCriteria),
    '## Tasks',
    ...layersOf(design).map((layer) => taskList(design, layer)),
    `## Acceptance Criteria\n\n${numbered('A', design.criteria).flatMap(criterionLines).join('\n')}`,
    under('## Success Metrics', blocks(list(scope.success_metrics))),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function scopeLock({ scope, design }: Debate): string {
  const labelled = (label: string, lines: string[]): string => `**${label}:**\n\n${lines.join('\n') || 'None.'}`;
  const cut = (wanted: ScopeStatus): string[] =>
    scope.items
      .filter(({ status }) => status === wanted)
      .map(({ id, requirement }) => `- ${id}: ${inline(requirement)}`);
  const nice = numbered('N', scope.nice_to_haves).map(
    ({ id, requirement, cut_if }) => `- ${id}: ${inline(requirement)} — CUT IF ${inline(cut_if)}`,
  );
  const mustHaves = locked(scope).map((item) => entry(item.id, mustHaveWording(item)));
  const exclusions = scope.exclusions.map((exclusion, at) => entry(`X${at + 1}`, exclusion));
  const paths = distinct(design.tasks.flatMap(pathSpans))
    .sort()
    .map((path) => `- ${path}`);
  return [
    '## Scope Lock',
    labelled('Locked Must-Haves', mustHaves),
    labelled('Hard Boundary (Explicit Exclusions)', exclusions),
    labelled('Deferred', [...cut('deferred'), ...nice]),
    labelled('Rejected', cut('rejected')),
    labelled('Allowed Paths', paths),
  ].join('\n\n');
}

function taskList({ tasks }: Design, layer: Layer): string {
  const lines = tasks
    .filter((task) => task.layer === layer)
    .flatMap((task) => [
      entry(task.id, taskWording(task)),
      `  - Serves: ${task.serves.join(', ')}`,
      ...(task.after.length > 0 ? [`  - After: ${task.after.join(', ')}`] : []),
      `  - Paths: ${pathSpans(task).join(', ')}`,
    ]);
  return `### ${capitalised(layer)}\n\n${lines.join('\n')}`;
}

const criterionLines = (criterion: Design['criteria'][number] & { id: string }): string[] => [
  entry(criterion.id, criterion.text),
  `  - Serves: ${criterion.must_have}`,
  ...(criterion.command ? [`  - Run: ${codeSpan(criterion.command)}`] : []),
];

const pathSpans = ({ paths }: { paths: string[] }): string[] => paths.map((path) => codeSpan(evenPath(path)));

const entry = (id: string, words: string): string => `- [${id}] ${inline(words)}`;

const entries = (heading: string, letter: string, items: string[]): string =>
  items.length > 0 ? `${heading}\n\n${items.map((item, at) => entry(`${letter}${at + 1}`, item)).join('\n')}` : '';

const under = (heading: string, content: Block[]): string =>
  content.length > 0 ? `${heading}\n\n${blocksToMarkdown(content)}` : '';

const listOrNone = (items: string[]): Block[] => blocks(list(items) ?? text('No change.'));

const noteBlocks = (notes: Notes): Block[] =>
  Object.entries(notes).flatMap(([name, items]) =>
    captioned(`${capitalised(name).replace('_', ' ').replace('Ux', 'UX')}:`, items),
  );

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
