import { basename } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import type { Flow } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import type { PlanFile } from '../planning/plan/file.ts';
import type { Inspection } from './inspect.ts';
import { guardPlan } from './keep-lock.ts';
import { savePatch } from './patch.ts';
import { implementReport } from './report.ts';
import { assessMustHave, findingsIn, workOutcome } from './rules.ts';
import { changesOf } from './strays.ts';
import type { Work } from './work.ts';

const featureOf = ({ plan, path }: PlanFile): string => plan.head.feature ?? basename(path, '.md');

export const taskOf = (file: PlanFile): string =>
  [`Build ${featureOf(file)}`, ...file.plan.mustHaves.map(({ text }) => text)].join('\n');

export function* conclude(work: Work, inspection: Inspection): Flow<Conclusion> {
  yield* guardPlan('report', work);
  const { changed, outside } = yield* changesOf('report/changes', work);
  yield* savePatch('report/patch', work, 'changes.patch', changed);
  work.strays.push(...outside.map((path) => ({ path, fate: 'left' as const })));

  const { file, tasks, strays, settlements, reworks } = work;
  const feature = featureOf(file);
  const mustHaves = file.plan.mustHaves.map(({ id }) => assessMustHave(id, work, inspection));
  const outcome = workOutcome(work, mustHaves, inspection);
  const report = implementReport(work, inspection, { feature, outcome, mustHaves, changed });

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
  const findings = findingsIn(work, inspection).length;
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
      arbitrations: settlements,
      suite: inspection.suite?.verdict ?? null,
      kill: work.kill ?? null,
    },
    report,
    outcome,
    exitCode: outcome === 'verified' || outcome === 'assumed' ? EXIT.done : EXIT.checkFailed,
  };
}
