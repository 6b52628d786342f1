// A debate as a plan file.
import { Document } from 'yaml';
import { fenced, oneLine, printable } from '../../base/text.ts';
import { withFrontMatter } from '../../base/yaml.ts';
import { type Block, blocks, facts } from '../../report/document.ts';
import { inline } from '../../report/markdown.ts';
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
import { layersOf } from './design.ts';
import { numbered } from './plan/items.ts';
import { hashesOf, lockOf } from './plan/lock.ts';
import { PLAN_FORMAT, readPlan } from './plan/read.ts';
import type { ScopeStatus } from './rules.ts';
import { assumptionsOf, locked, mustHaveWording } from './scope.ts';
import {
  approachSection,
  capitalised,
  criteriaSection,
  entry,
  joined,
  listSection,
  lockedList,
  numberedSection,
  pathsList,
  problemSection,
  tasksSection,
  under,
} from './sections.ts';

/** A longer one is put on one line, so that the plan stays within its own limit. */
const MAX_BRIEF_LINES = 1000;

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
  const status = facts({ Status: STATUSES[decision.status], ...debateFacts(debate) });
  const body = joined([
    `# Plan: ${frame.feature}`,
    briefSection(frame.brief),
    problemSection(scope.problem, scope.users),
    approachSection(design),
    listSection('## Assumptions', assumptionsOf(scope)),
    under(`## ${ADVICE_HEADINGS.design}`, noteBlocks(advice.design)),
    under(`## ${ADVICE_HEADINGS.gtm}`, noteBlocks(advice.gtm)),
    scopeLock(debate),
    under('## Cost', costBlocks(design)),
    under('## Debate Record', blocks(status, ...obstacleBlocks(decision))),
    ...rounds.map((round, at) => under(`### Round ${at + 1}: ${round.title}`, roundBlocks(round))),
    under("### Specialists' Evidence", evidenceBlocks(advice.citations)),
    listSection('### Objections That Were Met', debate.changed),
    listSection('### Accepted Risks', assessment.accepted),
    listSection('### Risk Notes', debate.riskNotes),
    numberedSection('## Conditions', 'C', assessment.conditions),
    numberedSection('## Kill Criteria', 'K', assessment.killCriteria),
    tasksSection(design.tasks),
    criteriaSection(numbered('A', design.criteria)),
    listSection('## Success Metrics', scope.success_metrics),
  ]);
  return `${body}\n`;
}

/** Word for word. In a fence nothing of it can pass for a part of the plan. */
function briefSection(brief: string): string {
  const words = brief.split('\n').length > MAX_BRIEF_LINES ? oneLine(brief) : printable(brief);
  return joined([
    '## Brief',
    'As it was first given. Where the Scope Lock differs, the lock holds.',
    fenced(words, 'text'),
  ]);
}

function scopeLock({ scope, design }: Debate): string {
  const cut = (wanted: ScopeStatus): string[] =>
    scope.items
      .filter(({ status }) => status === wanted)
      .map(({ id, requirement }) => `- ${id}: ${inline(requirement)}`);
  const nice = numbered('N', scope.nice_to_haves).map(
    ({ id, requirement, cut_if }) => `- ${id}: ${inline(requirement)} — CUT IF ${inline(cut_if)}`,
  );
  return joined([
    '## Scope Lock',
    lockedList(
      'mustHaves',
      locked(scope).map((item) => entry(item.id, mustHaveWording(item))),
    ),
    lockedList(
      'exclusions',
      scope.exclusions.map((exclusion, at) => entry(`X${at + 1}`, exclusion)),
    ),
    lockedList('deferred', [...cut('deferred'), ...nice]),
    lockedList('rejected', cut('rejected')),
    pathsList(design.tasks.flatMap(({ paths }) => paths)),
  ]);
}

const noteBlocks = (notes: Notes): Block[] =>
  Object.entries(notes).flatMap(([name, items]) =>
    captioned(`${capitalised(name).replace('_', ' ').replace('Ux', 'UX')}:`, items),
  );
