// The plan lies in the tree that builders edit, so the run keeps its own copy and holds the file to it.
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ConclaveError } from '../../base/errors.ts';
import { writeUsersFile } from '../../base/files.ts';
import { action, type Flow, note } from '../../run/flow.ts';
import { type Amendment, amendPlan } from '../planning/plan/amend.ts';
import { openPlan, type PlanFile, planForModels, recordedLock } from '../planning/plan/file.ts';
import { changesBetween, hashesOf, lockOf } from '../planning/plan/lock.ts';
import type { Build } from './state.ts';

/** Takes up an edit that leaves the lock alone or was confirmed as an amendment, and undoes any other. */
export function* guardPlan(name: string, build: Build): Flow<void> {
  const { project, path, text } = build.file;
  const { file, kept } = yield* action(`${name}/plan`, ({ folder }) => {
    const [target, kept] = [join(project.root, path), join(folder, `${name.replaceAll('/', '-')}-edited-plan.md`)];
    const file = stillLocked(build.file, target);
    if (file) return { file };
    if (existsSync(target)) copyFileSync(target, kept);
    return { kept: existsSync(kept) ? ` The edited text is in ${kept}.` : '' };
  });
  if (file) return takeUp(build, file);
  // A step of its own: if it were repeated with the check, that would find the lock whole, and tell nobody.
  yield* action(`${name}/restore-plan`, () => writeUsersFile(join(project.root, path), text));
  yield* note(`${name}/plan-restored`, `The lock of ${path} was broken during the run, so it was put back.${kept}`);
}

export function* amend(name: string, build: Build, amendment: Amendment): Flow<void> {
  yield* guardPlan(name, build);
  const { file } = build;
  const amended = yield* action(`${name}/write`, ({ run, key }) =>
    amendPlan(file, lockOf(file.plan), amendment, { run, key }),
  );
  takeUp(build, amended);
}

function takeUp(build: Build, file: PlanFile): void {
  if (file.plan.amendments > build.file.plan.amendments) build.planText = planForModels(file);
  build.file = file;
}

function stillLocked(ours: PlanFile, target: string): PlanFile | undefined {
  try {
    const found = openPlan(target);
    const lock = lockOf(found.plan);
    const agreed = changesBetween(recordedLock(ours) ?? lockOf(ours.plan), lock).length === 0;
    const hashed = (key: 'scope_hash' | 'boundary_hash'): boolean =>
      [ours.plan.head[key], hashesOf(lock)[key]].includes(found.plan.head[key]);
    return agreed && hashed('scope_hash') && hashed('boundary_hash') ? found : undefined;
  } catch (error) {
    if (error instanceof ConclaveError) return undefined;
    throw error;
  }
}
