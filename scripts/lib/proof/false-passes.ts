// Two ways for a reproducer to pass with nothing mended. Each is tried out, so a suspicion alone refuses no fix.
import { explainHarness, RAN_NO_TEST } from './explain.ts';
import { findHarness, layHarness } from './harness.ts';
import type { Mended, RoundsResult } from './rounds.ts';
import { tripwires } from './rules/early-exit.ts';
import { limitAfter } from './rules/rounds.ts';
import { runVaried, type Trial, unlessSetupFails } from './trial.ts';
import type { Turns } from './types.ts';

type Refusal = Pick<RoundsResult, 'verdict' | 'reason' | 'next'>;

export async function findFalsePass(trial: Trial, mended: Mended, turns: Turns): Promise<Refusal | undefined> {
  return (await harnessAlone(trial, mended, turns)) ?? (mended.isReported ? undefined : cutShort(trial, mended));
}

async function harnessAlone(trial: Trial, { ms }: Mended, turns: Turns): Promise<Refusal | undefined> {
  const { project, request, sides, trees, overlay, edits } = trial;
  const parts = await findHarness(project, { ...request, tree: trees.fix, edits, commandLine: overlay.commandLine });
  if (parts.length === 0) return undefined;
  const tree = await layHarness(project, { onto: trees.base, from: trees.fix }, parts, 'alone');
  const needed = turns.base_failures === turns.base_runs ? 1 : turns.base_runs;
  for (let count = 0; tree !== trees.fix && count < needed; count++) {
    request.onProgress?.('Running the reproducer with only the changes to how tests run');
    const run = await unlessSetupFails(sides.base.run(tree, request.repro, { limitMs: limitAfter(ms) }));
    if (!run?.passed) return undefined;
  }
  return { verdict: 'inconclusive', ...explainHarness(parts.map(({ path }) => path)) };
}

async function cutShort(trial: Trial, { files: { texts }, ms }: Mended): Promise<Refusal | undefined> {
  const { request, overlay, edits } = trial;
  for (const { files, isSprung, reason } of tripwires(overlay.commandLine, request.folder ?? '.', texts, edits)) {
    request.onProgress?.('Checking that the reproducer runs to its end');
    if (isSprung(await runVaried(trial, files, { ms }))) {
      return {
        verdict: 'not_fixed',
        reason: `The reproducer exits with 0 on the fix, but ${reason}.`,
        next: RAN_NO_TEST,
      };
    }
  }
  return undefined;
}
