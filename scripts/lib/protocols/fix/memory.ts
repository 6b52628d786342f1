// What a fix run takes from the project's memory, and what it gives back.

import { distinctBy } from '../../base/lists.ts';
import { clip } from '../../base/text.ts';
import type { Recollection } from '../../blackboard/memory.ts';
import type { Match } from '../../blackboard/search/search.ts';
import { type BugExperience, bugSchema } from '../../blackboard/shapes.ts';
import { rememberedFix } from '../../change/handover.ts';
import { isTestPath } from '../../proof/rules/paths.ts';
import type { Decision } from './conclude.ts';
import { type Candidate, candidatesIn, choicesAmong, shortcomings, works } from './ladder.ts';
import type { Task } from './reproduce.ts';

const MOST_LESSONS = 2;
const MAX_QUOTED = 1500;

export type WithMemory<Known> = Known & { memory: Recollection };

/** The likest of the earlier bugs, in a few lines each, since the brief must stay short. */
export const lessonsFrom = (matches: readonly Match[]): object[] =>
  distinctBy(matches, ({ id }) => id)
    .slice(0, MOST_LESSONS)
    .flatMap(({ id, outcome, stale, experience }) => {
      const bug = bugSchema.safeParse(experience).data;
      if (!bug) return [];
      const { task_description, root_cause, failed_fixes, fix } = bug;
      const [problem, patch] = [task_description, fix?.patch].map((text) => text && clip(text, MAX_QUOTED));
      return {
        id,
        problem,
        root_cause,
        fix: fix?.summary,
        patch,
        outcome,
        stale,
        failed_fixes: failed_fixes?.slice(-3),
      };
    });

export function experienceOf({ setting, task, tries, outcome, winner }: Decision): BugExperience {
  const made = candidatesIn(tries);
  const best = winner ?? (outcome === 'unproven' ? choicesAmong(made)[0] : undefined);
  const lastTry = outcome === 'unresolved' ? made.findLast(({ change }) => change.touched.length > 0) : undefined;
  return {
    task_type: 'bug',
    task_description: setting.problem,
    tags: ['fix'],
    status: outcome,
    symptom: task?.assertion,
    failed_fixes: made
      .filter((each) => !works(each) && each.change.touched.length > 0)
      .map((each) => ({ summary: each.summary, why: shortcomings(each).join(' ') })),
    fix: task && best && fixOf(task, best, best === winner),
    last_try: task && lastTry && fixOf(task, lastTry, false),
    check_first: best?.change.files.filter((path) => !isTestPath(path)),
  };
}

const fixOf = (task: Task, { summary, change, checks }: Candidate, proven: boolean): BugExperience['fix'] =>
  rememberedFix({ summary, change, proof: checks.proof, proven }, task);
