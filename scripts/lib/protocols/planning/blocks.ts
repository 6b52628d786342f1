// The parts that a plan and its run's report both show.

import { distinct } from '../../base/lists.ts';
import { type Block, blocks, exhibits, list, type Tone, table, text } from '../../report/document.ts';
import { gist } from '../../report/gist.ts';
import type { Debate } from './debate.ts';
import type { PlanDecision } from './decide.ts';
import { costOf, type Design } from './design.ts';
import type { RecordedRound } from './roles.ts';

export const STATUSES: Record<PlanDecision['status'], { text: string; tone: Tone }> = {
  approved: { text: 'Approved', tone: 'good' },
  approved_with_conditions: { text: 'Approved with conditions', tone: 'good' },
  approved_by_user: { text: 'Approved by the user', tone: 'warn' },
  user_override: { text: 'USER OVERRIDE', tone: 'warn' },
  rejected: { text: 'Not approved', tone: 'bad' },
  undecided: { text: 'Awaiting the user', tone: 'warn' },
};

export const ADVICE_HEADINGS = { design: 'Design Notes', gtm: 'Go-to-Market Notes' };

export function debateFacts({ frame, assessment, design }: Debate): Record<string, string> {
  const { manager = 'none', architect = 'none', advocate = 'none' } = assessment.confidence;
  const third = frame.mode === 'lite' ? '' : `, devil's advocate ${advocate}`;
  return {
    Mode: frame.mode === 'lite' ? "lite, with no devil's advocate" : frame.mode,
    Confidence: `product manager ${manager}, architect ${architect}${third}`,
    Cost: costOf(design.tasks),
  };
}

export const obstacleBlocks = ({ obstacles }: PlanDecision): Block[] =>
  captioned('What kept the debate from approving it:', obstacles);

export const costBlocks = ({ tasks, running_cost }: Pick<Design, 'tasks' | 'running_cost'>): Block[] =>
  blocks(
    table(
      ['Task', 'Size', 'Confidence', 'Effort'],
      [
        ...tasks.map((task) => [caption(`${task.id} ${task.title}`), task.size, task.confidence, costOf([task])]),
        ['Total', '', '', costOf(tasks)],
      ],
    ),
    text(running_cost && `To run: ${running_cost}`),
  );

export const roundBlocks = ({ verdict, points, remarks = [], citations, gaps }: RecordedRound): Block[] =>
  blocks(
    text(verdict),
    points.length > 0 && {
      type: 'tree',
      nodes: points.map(({ id, claim, positions, outcome }) => ({
        text: `${id}: ${claim}`,
        status: { text: outcome, tone: outcome.startsWith('unresolved') ? 'warn' : 'plain' },
        children: positions.map((position) => ({ text: position })),
      })),
    },
    ...[...remarks, ...gaps].map(text),
    ...evidenceBlocks(citations),
  );

/** Each place once, with all who cited it. */
export function evidenceBlocks(citations: RecordedRound['citations']): Block[] {
  const placeOf = ({ path, line, status }: RecordedRound['citations'][number]): string => `${path}:${line}:${status}`;
  const merged = [...new Map(citations.map((each) => [placeOf(each), each]))].map(([place, citation]) => {
    const roles = citations.flatMap((each) => (placeOf(each) === place ? each.note : []));
    return { ...citation, note: distinct(roles).join(', ') };
  });
  return blocks(merged.length > 0 && text('Evidence, as code found it:'), exhibits(merged));
}

/** Enough to tell an entry by, where its whole text stands elsewhere. */
export const caption = (text: string): string => gist(text, 100);

export const captioned = (lead: string, items: string[]): Block[] =>
  blocks(items.length > 0 && text(lead), list(items));
