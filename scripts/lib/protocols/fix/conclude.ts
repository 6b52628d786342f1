// The Report phase: the patches, the result, and what `apply`, `--from` and later runs will need.
import { join } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import type { Kept } from '../../change/apply.ts';
import type { Handover } from '../../change/handover.ts';
import type { Disagreement } from '../../change/rank.ts';
import { closeWorktrees, strayEdits } from '../../change/worktree.ts';
import { action, all, type Flow, when } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import { mergeIntoWorkingTree } from '../../workspace/merge.ts';
import { writeReadablePatch } from '../../workspace/patches.ts';
import { captureTree } from '../../workspace/trees.ts';
import {
  type Candidate,
  candidatesIn,
  choicesAmong,
  decide,
  failuresIn,
  isClean,
  type Outcome,
  shortcomings,
  type Try,
  warningsOf,
} from './ladder.ts';
import { experienceOf } from './memory.ts';
import { type Aftermath, fixReport } from './report.ts';
import type { Miss, Task } from './reproduce.ts';
import type { Setting } from './start.ts';

const EXIT_CODES = {
  fixed: EXIT.done,
  not_reproduced: EXIT.checkFailed,
  unresolved: EXIT.checkFailed,
  disputed: EXIT.checkFailed,
  unproven: EXIT.noResult,
};

interface Results {
  setting: Setting;
  task?: Task;
  miss?: Miss;
  tries: Try[];
  disagreements: Disagreement[];
}

export interface Decision extends Results {
  outcome: Outcome;
  winner?: Candidate;
}

export function* conclude(results: Results): Flow<Conclusion> {
  const { setting, miss, tries, disagreements } = results;
  const decision: Decision = { ...results, ...(miss ? { outcome: miss.outcome } : decide(tries, disagreements)) };
  const { outcome, winner } = decision;
  const made = candidatesIn(tries);

  const isConfined = setting.trust === 'sandbox' && !setting.fixers.includes(null);
  // A file that git ignores is in no patch, so its worktree holds the only copy.
  const holdsWork = !winner && made.some((each) => warningsOf(each).some(({ kind }) => kind === 'ignored_file'));
  const [files, experience, strays = []] = yield* all([
    writePatches(setting.base, made),
    remember('memory', { status: outcome, experience: miss ? undefined : experienceOf(decision) }),
    when(!isConfined, strayEdits('strays', setting.base)),
    when(!holdsWork, closeWorktrees('worktrees')),
  ]);
  const merge = winner && { base: setting.base, changed: winner.change.tree };
  const applied = merge && setting.apply ? yield* applyNow(merge) : undefined;
  if (winner) yield* emit('event', 'bug_fixed', { skill: 'fix', iterations: made.length });

  const report = fixReport(decision, { ...files, strays, applied });
  // The verdict alone keeps a CI job's log short, and may go on into a pull request.
  const shown = { ...report, sections: [] };
  const result = { ...resultOf(decision, files.patches), applied: applied?.merged ?? false, experience };
  return { result, report, shown, outcome, exitCode: EXIT_CODES[outcome], kept: { ...keptOf(decision), merge } };
}

const writePatches = (base: string, made: Candidate[]): Flow<Omit<Aftermath, 'strays' | 'applied'>> =>
  action('patches', async ({ project, run, folder, spending }) => {
    const patches: Record<number, string> = {};
    for (const { number, name, change } of made.filter((each) => each.change.touched.length > 0)) {
      patches[number] = join(folder, `try-${number}-${name}.patch`);
      await writeReadablePatch(project, base, change.tree, patches[number]);
    }
    return { run, root: project.root, patches, cap: spending.cap };
  });

const applyNow = (merge: { base: string; changed: string }): Flow<Aftermath['applied']> =>
  action('apply', async ({ project, key }) => {
    const merged = await mergeIntoWorkingTree(project, merge, key);
    return { ...merged, proofHolds: (await captureTree(project)) === merge.changed };
  });

function resultOf(
  { outcome, winner, task, miss, tries, disagreements }: Decision,
  patches: Aftermath['patches'],
): object {
  const { suite = null, lint = null, build = null, setup = null } = task?.checks ?? {};
  return {
    outcome,
    winner: winner?.name ?? null,
    patch: (winner && patches[winner.number]) ?? null,
    candidates: candidatesIn(tries).map((each) => ({
      seat: each.name,
      verdict: each.verdict,
      patch: patches[each.number] ?? null,
      warnings: warningsOf(each),
      reason: each.reason,
      doubts: each.doubts,
      summary: each.summary,
      proof: each.checks.proof?.id ?? null,
    })),
    disagreements: disagreements.map(({ test, passes, fails }) => ({ test, passes, fails })),
    failed: failuresIn(tries).flatMap(({ name, failure }) =>
      failure.kind !== 'no-calls-left' ? { seat: name, kind: failure.kind, reason: failure.reason } : [],
    ),
    reason: miss?.reason ?? null,
    next: miss?.next ?? null,
    commands: {
      repro: task?.reproducer.repro ?? null,
      suite: winner?.checks.proof ? winner.checks.proof.commands.suite : suite,
      lint,
      build,
      setup,
    },
    suite: winner?.checks.suite?.verdict ?? null,
    sandbox: task?.checks.sandbox ?? false,
  };
}

function keptOf({ setting, task, tries, outcome }: Decision): Kept & { handover?: Handover } {
  const { problem, base, timeout } = setting;
  const made = candidatesIn(tries);
  const choices = choicesAmong(made).map((each) => ({
    seat: each.name,
    base,
    changed: each.change.tree,
    proven: isClean(each),
  }));
  if (outcome === 'fixed') return { outcome, choices };
  const { setup, suite, build, lint } = task?.checks ?? setting.checks;
  const handover = {
    ...{ problem, base, timeout, reproducer: task?.reproducer ?? null, checks: { setup, suite, build, lint } },
    tries: made.map((each) => ({ summary: each.summary, why: shortcomings(each), patch: each.diff })),
  };
  return { outcome, choices, handover };
}
