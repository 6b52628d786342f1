import { basename } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import type { Flow } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import type { PlanFile } from '../planning/plan/file.ts';
import type { Inspection } from './inspect.ts';
import { guardPlan } from './lock.ts';
import { implementReport } from './report.ts';
import { buildOutcome, findingsIn, mustHaveStatus } from './rules.ts';
import type { Build } from './state.ts';
import { changesOf, savePatch } from './strays.ts';

const featureOf = ({ plan, path }: PlanFile): string => plan.head.feature ?? basename(path, '.md');

export const taskOf = (file: PlanFile): string =>
  [`Build ${featureOf(file)}`, ...file.plan.mustHaves.map(({ text }) => text)].join('\n');

export function* conclude(build: Build, inspection: Inspection): Flow<Conclusion> {
  yield* guardPlan('report', build);
  const { changed, outside } = yield* changesOf('report/changes', build);
  yield* savePatch('report/patch', build, 'changes.patch', changed);
  build.strays.push(...outside.map((path) => ({ path, fate: 'left' as const })));

  const { file, tasks, strays, arbitrations, reworks } = build;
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
      tasks,
      changed,
      strays,
      reworks,
      arbitrations,
      suite: inspection.suite?.verdict ?? null,
      kill: build.kill ?? null,
    },
    report,
    outcome,
    exitCode: outcome === 'verified' || outcome === 'assumed' ? EXIT.done : EXIT.checkFailed,
  };
}
