import { join } from 'node:path';
import { writeText } from '../../base/files.ts';
import { action, type Flow, question } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import type { Debate } from './debate.ts';
import { obstacles } from './rules.ts';
import { locked } from './scope.ts';
import { planBody } from './write.ts';

export interface PlanDecision {
  status: 'approved' | 'approved_with_conditions' | 'approved_by_user' | 'user_override' | 'rejected' | 'undecided';
  /** What kept code from approving. */
  obstacles: string[];
}

/** Code approves the plan, or else the user decides. `--yes` does not decide for them. */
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
  if (found.length === 0) return { status: agreed, obstacles: [] };

  const draft = yield* action('decision/draft', ({ folder }) => {
    writeText(join(folder, 'draft.md'), planBody(debate, { status: 'undecided', obstacles: found }));
    return join(folder, 'draft.md');
  });
  const killed = assessment.kill !== null;
  const go: Record<string, string> = killed
    ? { override: 'Build it anyway; the plan records USER OVERRIDE' }
    : { approve: 'Lock it as it is' };
  const lines = ['The debate did not approve the plan.', ...found.map((each) => `- ${each}`), `The draft: ${draft}`];
  const answer = yield* question('decision/user', {
    text: lines.join('\n'),
    choices: { ...go, stop: 'Write no plan' },
  });
  const status = ({ override: 'user_override', approve: 'approved_by_user' } as const)[answer] ?? 'rejected';
  return { status, obstacles: found };
}
