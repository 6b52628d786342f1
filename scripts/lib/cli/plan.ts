// What must be so of a plan before a run builds or revises it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, EXIT } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { listed } from '../base/text.ts';
import { openPlan, PLANS_FOLDER, type PlanFile, planPath } from '../protocols/planning/plan/file.ts';
import { taskWaves } from '../protocols/planning/plan/paths.ts';
import { verificationText, verifyPlan } from '../protocols/planning/plan/verify.ts';
import { asFeatureName } from '../protocols/planning/request.ts';
import { print } from './print.ts';

/** The plan of a feature, or the one at a path. With neither, the project's only plan. */
export function findPlan(project: Project, given: string): PlanFile {
  const known = listFolder(join(project.root, PLANS_FOLDER)).flatMap((name) => /^(.*)\.md$/.exec(name)?.[1] ?? []);
  const wanted = given || (known.length === 1 ? known[0] : '');
  const feature =
    known.find((name) => name === wanted) ?? known.find((name) => name === asFeatureName(given.replace(/\.md$/, '')));
  const path = /\.md$/i.test(given) && existsSync(given) ? given : feature && join(project.root, planPath(feature));
  if (!path) {
    throw badInput(
      given ? `There is no plan ${JSON.stringify(given)}.` : 'Name the feature.',
      known.length > 0 ? `This project has plans for ${listed(known)}.` : '`/planning FEATURE` writes one.',
    );
  }
  const file = openPlan(path);
  if (file.project.root === project.root) return file;
  throw badInput(`${given} lies outside this project.`, `Copy it into ${PLANS_FOLDER}, or name its project with -C.`);
}

/** What could and could not be checked. If the lock is broken, that is printed in place of a result, and this gives null. */
export async function lockHolds(file: PlanFile, otherwise: string): Promise<string | null> {
  const found = await verifyPlan(file);
  const text = verificationText(found, file.path);
  if (found.ok)
    return found.checks.every(({ status }) => status === 'passed') ? `The lock of ${file.path} holds.` : text;
  process.exitCode = EXIT.checkFailed;
  print(found, () => `${text}\n\n${otherwise}`);
  return null;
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
