import type { Project } from '../base/places.mjs';
import { duration, plural } from '../base/text.ts';
import { holdView } from './dependencies/view.ts';
import { explainNoFailure, explainObstacle, explainTooRare, SETUP_FAILED } from './explain.ts';
import type { Edit } from './rules/hunks.ts';
import { expectation, type Judgement, judge } from './rules/judge.ts';
import { type RoundsOutcome, reproductionStatus } from './rules/rounds.ts';
import { clipped } from './sides/clipped.ts';
import { SetupFailure, type Side } from './sides/side.ts';
import { withSides } from './sides/with-sides.ts';
import type { Job, Reproducer, Reproduction } from './types.ts';

type Seen = Pick<Reproduction, 'runs' | 'failures' | 'output'>;

/** For a bug that is said to be a hang. Should it be a slow build after all, the proof finds out, as it times the fix. */
const HANG_LIMIT_MS = 30_000;

/** Whether the reproducer fails on this tree as expected, and often enough that a fix could be proven. */
export async function reproduce(project: Project, request: Job & Reproducer & { tree: string }): Promise<Reproduction> {
  // The checks that follow are to meet the packages and local files with which the bug was seen.
  if (request.spares) await holdView(project, request.spares);
  return withSides(project, request, (open) => {
    const side = open('base');
    side.hasOnlyReproduced = true;
    return reproduceOn(side, request.tree, request);
  });
}

export async function reproduceOn(
  side: Side,
  tree: string,
  request: Job & Reproducer,
  edits: Edit[] = [],
): Promise<Reproduction> {
  const { repro, flaky = false, hangs, glance, onProgress } = request;
  const circumstances = { expect: expectation(request.expect), edits };
  const options = hangs ? { limitMs: HANG_LIMIT_MS, stack: true } : {};
  const seen: Seen = { runs: 0, failures: 0, output: null };
  const runOnce = async (): Promise<Reproduction | undefined> => {
    onProgress?.(`Run ${seen.runs + 1} of the reproducer`);
    const run = await side.run(tree, repro, options);
    const judgement = judge(run, { ...circumstances, ...side.gaps });
    const failed = judgement.kind === 'failed';
    seen.runs++;
    seen.failures += Number(failed);
    const obstacle = explainObstacle(judgement);
    if (obstacle || failed || seen.failures === 0) seen.output = clipped(run);
    if (obstacle) return { verdict: 'inconclusive', ...obstacle, ...seen };
    const isEnough = failed && (glance || run.ended === 'timed-out');
    const status = isEnough ? 'established' : reproductionStatus(seen.runs, seen.failures, flaky);
    return status === 'open' ? undefined : { ...conclude(status, seen, judgement), ...seen };
  };
  try {
    let result: Reproduction | undefined;
    while (!result) result = await runOnce();
    return result;
  } catch (error) {
    if (!(error instanceof SetupFailure)) throw error;
    return { verdict: 'inconclusive', reason: error.message, next: SETUP_FAILED, ...seen, output: clipped(error.run) };
  }
}

function conclude(
  status: Exclude<RoundsOutcome, 'not_fixed'>,
  { runs, failures, output }: Seen,
  last: Judgement,
): Omit<Reproduction, keyof Seen> {
  if (status === 'not_reproduced') return { verdict: status, ...explainNoFailure(last) };
  if (status === 'too_rare') return { verdict: 'inconclusive', ...explainTooRare(failures, runs) };
  const what =
    output?.ended === 'timed-out'
      ? `timed out after ${duration(output.ms)}`
      : `failed ${failures} of ${plural(runs, 'run')}`;
  return {
    verdict: 'reproduced',
    reason: `The reproducer ${what}.`,
    next: 'Fix the cause, and prove the fix with this reproducer.',
  };
}
