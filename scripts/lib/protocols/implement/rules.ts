// What code makes of the checks. A builder's word alone verifies nothing.
import { listed } from '../../base/text.ts';
import { isFound } from '../../evidence/citation.ts';
import type { CommandResult } from '../../proof/types.ts';
import { withId } from '../planning/plan/items.ts';
import type { AcceptanceCriterion, Plan } from '../planning/plan/read.ts';
import type { FindingJson } from '../review/outcome.ts';
import type { Inspection } from './inspect.ts';
import type { Judgement } from './inspector.ts';
import { type Build, isBuilt } from './state.ts';

export interface MustHaveStatus {
  id: string;
  status: 'verified' | 'assumed' | 'not_done';
  reason: string;
}

export type BuildOutcome = 'verified' | 'assumed' | 'incomplete' | 'killed';

type CriterionStatus = 'passed' | 'failed' | 'not run' | 'by hand';

type Built = Pick<Build, 'tasks'> & { file: { plan: Plan } };

export function mustHaveStatus(id: string, build: Built, inspection: Inspection): MustHaveStatus {
  const criteria = build.file.plan.criteria.filter(({ serves }) => serves.includes(id));
  const those = (wanted: CriterionStatus, words: string): string | false => {
    const ids = criteria.filter((each) => criterionStatus(each, inspection) === wanted).map((each) => each.id);
    return ids.length > 0 && `${listed(ids)} ${words}`;
  };
  const unbuilt = unbuiltFor(id, build);
  const judged = withId(inspection.judgement?.must_haves, id);

  const faults = [
    unbuilt.length > 0 && `Not built: ${listed(unbuilt)}.`,
    those('failed', 'failed.'),
    judged?.verdict === 'not_met' && `The reviewer finds it unmet: ${judged.reason}`,
  ].filter(Boolean);
  if (faults.length > 0) return { id, status: 'not_done', reason: faults.join(' ') };

  const met = judged?.verdict === 'met';
  const showsNothing = criteria.every(({ command }) => command && inspection.idle.includes(command));
  const grounds = [those('passed', 'passed.'), met && 'The reviewer finds it met.'].filter(Boolean);
  const doubts = [
    criteria.length === 0 && 'It has no acceptance criterion.',
    those('by hand', 'can only be checked by hand.'),
    those('not run', 'did not run.'),
    criteria.length > 0 && showsNothing && "Its commands pass without this run's change too.",
    inspection.suite?.verdict === 'inconclusive' && 'The suite is inconclusive.',
    reproduced(inspection).length > 0 && 'A defect that the review reproduced still stands.',
    inspection.changedSince.length > 0 && 'The files kept changing while they were checked.',
    !judged && 'No reviewer judged it.',
    judged?.verdict === 'unsure' && `The reviewer is unsure: ${judged.reason}`,
    met && !judged.evidence.some(isFound) && "None of the reviewer's citations holds.",
  ].filter(Boolean);
  return { id, status: doubts.length > 0 ? 'assumed' : 'verified', reason: [...grounds, ...doubts].join(' ') };
}

export function criterionStatus({ command }: AcceptanceCriterion, { commands }: Inspection): CriterionStatus {
  const result = commands.find((each) => each.command === command);
  if (!result) return command ? 'not run' : 'by hand';
  return result.passed ? 'passed' : 'failed';
}

/** What a builder should mend. What fails only because its task was never built is no matter for rework. */
export function findingsIn(build: Built & Pick<Build, 'removals'>, inspection: Inspection): object[] {
  const { commands, suite, judgement } = inspection;
  const built = (id: string): boolean => unbuiltFor(id, build).length === 0;
  const isDue = ({ command }: CommandResult): boolean =>
    build.file.plan.criteria.some((criterion) => criterion.command === command && criterion.serves.every(built));
  return [
    ...commands
      .filter((result) => !result.passed && isDue(result))
      .map(({ command, output }) => ({ fails: command, output })),
    ...(suite && breaksSuite(inspection)
      ? [{ suite: suite.reason, failing: suite.new_failures, output: suite.fix?.output }]
      : []),
    ...(judgement?.must_haves.filter(({ id, verdict }) => verdict === 'not_met' && built(id)) ?? []),
    ...brokenExclusions(inspection),
    ...reproduced(inspection).map(({ title, detail, path, line, test, assertion }) => ({
      defect: title,
      detail,
      path,
      line,
      test,
      assertion,
    })),
    ...build.removals.map(({ task, files }) => ({ dropped_task: task, take_its_work_out_of: files })),
  ];
}

export function buildOutcome(
  build: Built & Pick<Build, 'kill'>,
  mustHaves: readonly MustHaveStatus[],
  inspection: Inspection,
): BuildOutcome {
  if (build.kill) return 'killed';
  const unfinished =
    mustHaves.some(({ status }) => status === 'not_done') ||
    build.file.plan.tasks.some(({ id }) => !isBuilt(build, id)) ||
    inspection.commands.some(({ passed }) => !passed) ||
    reproduced(inspection).length > 0;
  if (unfinished || breaksSuite(inspection) || brokenExclusions(inspection).length > 0) return 'incomplete';
  return mustHaves.every(({ status }) => status === 'verified') ? 'verified' : 'assumed';
}

/** A finding binds if its test fails and no reviewer disputes it. The others are the user's to weigh. */
const reproduced = ({ review }: Inspection): FindingJson[] =>
  review?.findings.filter(({ proof, disputed }) => proof === 'reproduced' && !disputed) ?? [];

export const brokenExclusions = ({ judgement }: Inspection): Judgement['exclusions'] =>
  judgement?.exclusions.filter(({ verdict }) => verdict === 'broken') ?? [];

export const breaksSuite = ({ suite }: Pick<Inspection, 'suite'>): boolean =>
  suite !== null && (suite.verdict === 'regressed' || suite.new_failures.length > 0);

/** Where a plan does not say which tasks serve a must-have, it needs them all. */
export function unbuiltFor(id: string, build: Built): string[] {
  const { tasks } = build.file.plan;
  const serving = tasks.filter(({ serves }) => serves.includes(id));
  return (serving.length > 0 ? serving : tasks).flatMap((task) => (isBuilt(build, task.id) ? [] : task.id));
}
