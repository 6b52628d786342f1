// What code makes of the checks. A builder's word alone verifies nothing.
import { listed } from '../../base/text.ts';
import type { CommandResult } from '../../proof/types.ts';
import { holds, withId } from '../answers.ts';
import type { Plan } from '../plan/read.ts';
import type { Inspection } from './inspect.ts';
import { isBuilt, type Work } from './work.ts';

export interface Assessment {
  id: string;
  status: 'verified' | 'assumed' | 'not_done';
  reason: string;
}

export type Outcome = 'verified' | 'assumed' | 'incomplete' | 'killed';

type Progress = Pick<Work, 'tasks'> & { file: { plan: Plan } };

export function assess(id: string, work: Progress, { commands, review }: Inspection): Assessment {
  const criteria = work.file.plan.criteria.filter(({ serves }) => serves.includes(id));
  const resultOf = (command: string | null) => commands.find((result) => result.command === command);
  const failed = criteria.filter(({ command }) => resultOf(command)?.passed === false).map((each) => each.id);
  const unrun = criteria.filter(({ command }) => !resultOf(command)).map((each) => each.id);
  const unbuilt = unbuiltFor(id, work);
  const judged = withId(review?.must_haves, id);

  const faults = [
    unbuilt.length > 0 && `Not built: ${listed(unbuilt)}.`,
    failed.length > 0 && `The command of ${listed(failed)} fails.`,
    judged?.verdict === 'not_met' && `The reviewer finds it unmet: ${judged.reason}`,
  ].filter(Boolean);
  if (faults.length > 0) return { id, status: 'not_done', reason: faults.join(' ') };

  const doubts = [
    criteria.length === 0 && 'It has no acceptance criterion.',
    unrun.length > 0 && `No command was run for ${listed(unrun)}.`,
    !judged && 'No reviewer judged it.',
    judged?.verdict === 'unsure' && `The reviewer is unsure: ${judged.reason}`,
    judged?.verdict === 'met' && !judged.evidence.some(holds) && "None of the reviewer's citations holds.",
  ].filter(Boolean);
  if (doubts.length > 0) return { id, status: 'assumed', reason: doubts.join(' ') };
  return { id, status: 'verified', reason: `${listed(criteria.map((each) => each.id))} passed. ${judged?.reason}` };
}

/** What a builder should mend. What fails only because its task was never built is no matter for rework. */
export function findingsIn(work: Progress, inspection: Inspection): object[] {
  const { commands, suite, review } = inspection;
  const built = (id: string): boolean => unbuiltFor(id, work).length === 0;
  const isDue = ({ command }: CommandResult): boolean =>
    work.file.plan.criteria.some((criterion) => criterion.command === command && criterion.serves.every(built));
  return [
    ...commands
      .filter((result) => !result.passed && isDue(result))
      .map(({ command, output }) => ({ fails: command, output })),
    ...(suite && breaksSuite(inspection)
      ? [{ suite: suite.reason, failing: suite.new_failures, output: suite.fix?.output }]
      : []),
    ...(review?.must_haves.filter(({ id, verdict }) => verdict === 'not_met' && built(id)) ?? []),
    ...brokenExclusions(inspection),
  ];
}

export function outcomeOf(
  work: Pick<Work, 'kill' | 'tasks'>,
  mustHaves: readonly Assessment[],
  inspection: Inspection,
): Outcome {
  if (work.kill) return 'killed';
  const unfinished =
    mustHaves.some(({ status }) => status === 'not_done') ||
    work.tasks.some(({ status }) => status !== 'built') ||
    inspection.commands.some(({ passed }) => !passed);
  if (unfinished || breaksSuite(inspection) || brokenExclusions(inspection).length > 0) return 'incomplete';
  const sure = mustHaves.every(({ status }) => status === 'verified') && inspection.suite?.verdict !== 'inconclusive';
  return sure ? 'verified' : 'assumed';
}

export const brokenExclusions = ({ review }: Inspection) =>
  review?.exclusions.filter(({ verdict }) => verdict === 'broken') ?? [];

const breaksSuite = ({ suite }: Inspection): boolean =>
  suite !== null && (suite.verdict === 'regressed' || suite.new_failures.length > 0);

/** Where a plan does not say which tasks serve a must-have, it needs them all. */
function unbuiltFor(id: string, work: Progress): string[] {
  const { tasks } = work.file.plan;
  const serving = tasks.filter(({ serves }) => serves.includes(id));
  return (serving.length > 0 ? serving : tasks).flatMap((task) => (isBuilt(work, task.id) ? [] : task.id));
}
