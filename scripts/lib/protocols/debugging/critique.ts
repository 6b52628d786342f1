// The Critique phase: an independent look at a fix. The critic reports topic by topic, and code draws the verdict.
import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { clip } from '../../base/text.ts';
import { openWorktree } from '../../change/worktree.ts';
import { type AgentStep, failureOf } from '../../run/agent.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';
import type { Flow } from '../../run/flow.ts';
import { ledBy, playerFor } from '../../run/players.ts';
import { emit } from '../../run/steps.ts';
import { type Attempt, type FixTask, taskMaterial } from './attempt.ts';
import { askRole } from './case.ts';
import { challengesOf, scoreFix, verdictOn } from './scorecard.ts';

const MAX_QUOTED_PATCH = 30_000;

/** Every critique covers `cause`: whether the fix removes it, or only hides the symptom. */
export const critiqueSchema = (topics: readonly string[]) =>
  z.object({
    findings: z
      .array(
        z.object({
          topic: oneOf<[string, ...string[]]>(['cause', ...topics]),
          result: oneOf(['ok', 'problem', 'not_checked']),
          note: filled.describe(
            'what you saw, in 30 words at most; for a problem, that first, then all that a fixer needs',
          ),
          evidence,
        }),
      )
      .describe('one for each topic'),
    caveat: z
      .string()
      .optional()
      .describe(
        "one sentence on all side effects that the user should know; it is shown in place of the fixer's trade-offs",
      ),
  });

export type Critique = Checked<z.infer<ReturnType<typeof critiqueSchema>>>;

export const topicFaults = ({ findings }: Critique, topics: readonly string[]): string[] =>
  ['cause', ...topics]
    .filter((topic) => !findings.some((finding) => finding.topic === topic))
    .map((topic) => `There is no finding on ${topic}. If you could not examine it, say "not_checked".`);

/** What a protocol asks of its critic. */
export type Critic<Review> = Pick<AgentStep<Review>, 'task' | 'values' | 'material' | 'answer'>;

export function* critiqueFix<Review extends Critique>(
  task: FixTask,
  made: Attempt<never>,
  critic: Critic<Review>,
): Flow<Attempt<Review>> {
  const { fix, checks } = made;
  if (!checks || made.verdict === 'failed') return made;
  const { cause: _, ...byCode } = made.scorecard;
  const folder = yield* openWorktree('worktree', 'critic', fix.tree);
  const outcome = yield* askRole('critic', task.bug, {
    ...critic,
    role: 'critic',
    player: task.bug.players && playerFor(ledBy(task.bug.players, fix.seat), 'outsider'),
    material: {
      ...taskMaterial(task),
      "The fixer's account": fix.account,
      'The diff': clip(fix.patch, MAX_QUOTED_PATCH),
      'What code found': byCode,
      'Tests that the fix rewrote, and that fail in their old form': checks.suite?.old_form_failures,
      'Warnings from the proof': checks.proof?.warnings,
      ...critic.material,
    },
    folder,
  });
  if (!outcome.ok) return { ...made, failure: failureOf(outcome) };

  const critique = outcome.value;
  const scorecard = scoreFix(checks, critique);
  const verdict = verdictOn(scorecard, critique);
  const findings = challengesOf(critique).length;
  yield* emit('event', 'review_complete', { skill: task.bug.skill, outcome: verdict, findings });
  return { ...made, critique, scorecard, verdict, reviewedIn: folder };
}
