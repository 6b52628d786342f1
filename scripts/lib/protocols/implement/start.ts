// What must be so before a run starts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import type { Project } from '../../base/places.mjs';
import { listed } from '../../base/text.ts';
import { hasEnded } from '../../run/store/finished-run.ts';
import { readIntactPart } from '../../run/store/journal.ts';
import { listRuns, type Run } from '../../run/store/runs.ts';
import { openPlan, PLANS_FOLDER, type PlanFile, planPath } from '../planning/plan/file.ts';
import { taskWaves } from '../planning/plan/paths.ts';
import { asFeatureName } from '../planning/request.ts';

/** The plan of a feature, or the one at a path. With neither, the project's only plan. */
export function findPlan(project: Project, given: string): PlanFile {
  const known = listFolder(join(project.root, PLANS_FOLDER)).flatMap((name) => /^(.*)\.md$/.exec(name)?.[1] ?? []);
  const wanted = given || (known.length === 1 ? known[0] : '');
  const feature =
    known.find((name) => name === wanted) ?? known.find((name) => name === asFeatureName(given.replace(/\.md$/, '')));
  const path = /\.md$/i.test(given) && existsSync(given) ? given : feature && join(project.root, planPath(feature));
  if (!path) {
    throw badInput(
      given ? `There is no plan ${JSON.stringify(given)}.` : 'Name the feature to build.',
      known.length > 0 ? `This project has plans for ${listed(known)}.` : '`/planning FEATURE` writes one.',
    );
  }
  const file = openPlan(path);
  if (file.project.root === project.root) return file;
  throw badInput(`${given} lies outside this project.`, `Copy it into ${PLANS_FOLDER}, or name its project with -C.`);
}

export function refuseUnbuildable({ plan: { tasks, layers }, path }: PlanFile): void {
  const refuse = (fault: string, cure: string): never => {
    throw badInput(`${path} cannot be built: ${fault}.`, cure);
  };
  const ids = tasks.map(({ id }) => id);
  const stuck = taskWaves(tasks).stuck.map(({ id }) => id);
  if (tasks.length === 0) refuse('it has no tasks', 'List them under `## Tasks`.');
  if (new Set(ids).size < ids.length) refuse('two tasks have the same id', 'Number them apart.');
  if (stuck.length > 0) refuse(`${listed(stuck)} can never start`, 'Let `After:` name tasks that exist, in no cycle.');
  if (!tasks.some(({ layer }) => layers.includes(layer)))
    refuse('its `layers` take in none of its tasks', 'Name frontend, backend or both there.');
}

/** A second run would take the first one's edits for the user's own, and never check them. */
export const unfinishedRun = ({ project, path }: PlanFile): Run | undefined =>
  listRuns(project).find((run) => {
    const start = hasEnded(run) ? undefined : readIntactPart(run.journal).start;
    return start?.protocol === 'implement' && start.subject === path && start.root === project.root;
  });
