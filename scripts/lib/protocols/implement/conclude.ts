import { EXIT } from '../../base/errors.ts';
import { closeWorktrees } from '../../change/worktree.ts';
import type { Flow } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import { featureOf, type PlanFile } from '../planning/plan/file.ts';
import { withId } from '../planning/plan/items.ts';
import { changedByOthers } from './edits.ts';
import type { Inspection } from './inspect.ts';
import { recordProgress } from './progress.ts';
import { implementReport } from './report.ts';
import { buildOutcome, findingsIn, mustHaveStatus } from './rules.ts';
import type { Build } from './state.ts';
import { savePatch, straysOf } from './strays.ts';

const NEVER_DUE = 'It waits for a cycle, or for a task that the plan lacks.';

export const taskOf = (file: PlanFile): string =>
  [`Build ${featureOf(file)}`, ...file.plan.mustHaves.map(({ text }) => text)].join('\n');

export function* conclude(build: Build, inspection: Inspection): Flow<Conclusion> {
  const { file, edits, strays, arbitrations, warnings } = build;
  const { changed } = edits;
  if (build.builder.seat) yield* closeWorktrees('report/worktrees');
  yield* recordProgress('report', build);
  yield* savePatch('report/patch', build, 'changes.patch', changed);
  strays.push(...straysOf(build, 'builder', 'unknown').map((path) => ({ path, fate: 'left' as const })));
  const unstarted = file.plan.tasks.filter(({ id }) => !withId(build.tasks, id));
  build.tasks.push(...unstarted.map(({ id }) => ({ id, status: 'skipped' as const, summary: NEVER_DUE, asked: [] })));

  const reworks = build.reworks.length;
  const feature = featureOf(file);
  const mustHaves = file.plan.mustHaves.map(({ id }) => mustHaveStatus(id, build, inspection));
  const outcome = buildOutcome(build, mustHaves, inspection);
  const report = implementReport(build, inspection, { feature, outcome, mustHaves, changed });

  yield* remember('report/memory', {
    status: outcome,
    decision: report.verdict.headline,
    experience: {
      task_type: 'implementation',
      task_description: taskOf(file),
      feature,
      reworks,
      must_haves: mustHaves,
      files: changed,
      stray_paths: strays.map(({ path }) => path),
    },
  });
  const findings = findingsIn(build, inspection).length;
  yield* emit('report/event', 'review_complete', { skill: 'implement', outcome, rounds: reworks + 1, findings });
  return {
    result: {
      feature,
      outcome,
      plan: file.path,
      must_haves: mustHaves,
      tasks: build.tasks.map(({ asked: _, ...task }) => task),
      warnings,
      changed,
      changed_by_others: changedByOthers(build),
      strays,
      reworks,
      rework_summaries: build.reworks,
      arbitrations,
      review: inspection.review?.outcome ?? null,
      findings: inspection.review?.findings ?? [],
      tree: inspection.tree,
      suite: inspection.suite?.verdict ?? null,
      kill: build.kill ?? null,
    },
    report,
    outcome,
    exitCode: outcome === 'verified' || outcome === 'assumed' ? EXIT.done : EXIT.checkFailed,
  };
}
