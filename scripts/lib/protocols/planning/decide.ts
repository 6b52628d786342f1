import { join } from 'node:path';
import { writeText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { listed, oneLine, plural } from '../../base/text.ts';
import { action, type Flow, question } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import type { Debate } from './debate.ts';
import { costOf } from './design.ts';
import { obstacles } from './rules.ts';
import { autopilotState } from './save.ts';
import { assumptionsOf, locked, notNow } from './scope.ts';
import { planBody } from './write.ts';

/** Stands for the answer where nobody is asked. It is no choice, so no user can give it. */
const UNASKED = 'unasked';

export interface PlanDecision {
  status: 'approved' | 'approved_with_conditions' | 'approved_by_user' | 'user_override' | 'rejected' | 'undecided';
  /** What kept code from approving. */
  obstacles: string[];
  /** Whether the user was shown the scope and its risks, and answered. */
  asked?: boolean;
}

/**
 * The user sees the scope before it is locked. What code approves goes through without them under `--yes`, on autopilot
 * or unattended; what it does not approve waits for them whatever the flags.
 */
export function* decide(debate: Debate): Flow<PlanDecision> {
  const { frame, scope, assessment, rounds } = debate;
  const gaps = rounds.flatMap((round) => round.gaps);
  const found = obstacles(frame.mode, assessment, gaps);
  const approved = assessment.conditions.length > 0 ? 'approved_with_conditions' : 'approved';
  const agreed = scope.items.some(({ byUser }) => byUser) ? 'approved_by_user' : approved;
  yield* emit('decision/presented', 'plan_presented', {
    plan: frame.feature,
    mode: frame.mode,
    outcome: found.length > 0 ? 'undecided' : agreed,
    must_haves: locked(scope).length,
  });
  const undisputed = found.length === 0;
  if (undisputed && (yield* action('decision/autopilot', ({ project }) => autopilotState(project) !== undefined))) {
    return { status: agreed, obstacles: [] };
  }

  const draft = yield* action('decision/draft', ({ folder }) => {
    writeText(join(folder, 'draft.md'), planBody(debate, { status: 'undecided', obstacles: found }));
    return join(folder, 'draft.md');
  });
  const go: Record<string, string> =
    assessment.kill === null
      ? { approve: `Lock it; \`/planning ${frame.feature} --revise -- WHAT TO CHANGE\` can still change it` }
      : { override: 'Build it anyway; the plan records USER OVERRIDE' };
  const opening = undisputed
    ? [`Lock this scope for ${frame.feature}?`]
    : bullets('The debate did not approve the plan.', found);
  const answer = yield* question('decision/user', {
    text: [...opening, ...scopeLines(debate), `The draft: ${draft}`].join('\n'),
    choices: { ...go, stop: 'Write no plan' },
    fallback: undisputed ? UNASKED : undefined,
  });
  const statuses: Record<string, PlanDecision['status']> = {
    [UNASKED]: agreed,
    approve: undisputed ? agreed : 'approved_by_user',
    override: 'user_override',
  };
  return { status: statuses[answer] ?? 'rejected', obstacles: found, asked: answer !== UNASKED };
}

const scopeLines = ({ scope, design, assessment, riskNotes }: Debate): string[] => [
  ...bullets(
    'Must-haves:',
    locked(scope).map(({ id, requirement }) => `[${id}] ${requirement}`),
  ),
  ...bullets('Not now:', notNow(scope)),
  ...bullets('Excluded:', scope.exclusions),
  ...bullets('Assumed:', assumptionsOf(scope)),
  ...bullets('Conditions:', assessment.conditions),
  ...bullets('Risks that you would be accepting:', [...assessment.accepted, ...riskNotes]),
  ...(scope.round.remarks ?? []).map(oneLine),
  `${plural(design.tasks.length, 'task')}, ${costOf(design.tasks)}, in ${listed(distinct(design.tasks.flatMap(({ paths }) => paths)))}.`,
];

const bullets = (lead: string, items: readonly string[]): string[] =>
  items.length > 0 ? [lead, ...items.map((item) => `- ${oneLine(item)}`)] : [];
