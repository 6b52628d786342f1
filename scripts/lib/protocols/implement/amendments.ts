// The plan lies in the tree that builders edit, so the run keeps its own copy and holds the file to it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ConclaveError } from '../../base/errors.ts';
import { writeText, writeUsersFile } from '../../base/files.ts';
import { shellWord } from '../../base/text.ts';
import { action, type Flow, note } from '../../run/flow.ts';
import { readDiskFile } from '../../workspace/disk.ts';
import { type Amendment, amendPlan } from '../planning/plan/amend.ts';
import { openPlan, type PlanFile, planRecord } from '../planning/plan/file.ts';
import { changesBetween, hashesOf, lockOf, taskChanges, taskLines } from '../planning/plan/lock.ts';
import type { Build } from './state.ts';

const EDITED_TASKS =
  'Its tasks were edited. Builders go by the agreed ones until `conclave scope-hash amend` confirms that.';

/** Takes up an amendment that the user confirmed, lets an edit of the prose stand, and undoes any other. */
export function* guardPlan(name: string, build: Build): Flow<void> {
  const { project, path, text } = build.onDisk;
  const target = join(project.root, path);
  const found = yield* action(`${name}/plan`, ({ folder }) => {
    const locked = stillLocked(build.onDisk, target);
    if (locked) return locked.file.text === text && !locked.confirmed ? null : locked;
    // Git may ignore the plan, and then no tree holds it.
    const [edited, copy] = [readDiskFile(target), join(folder, `${name.replaceAll('/', '-')}-edited-plan.md`)];
    if (edited) writeText(copy, edited.bytes, { durable: true });
    return { copy: existsSync(copy) ? copy : null };
  });
  if (!found) return;
  if ('file' in found) return yield* takeUp(name, build, found);
  // A step of its own: if it were repeated with the check, that would find the lock whole, and tell nobody.
  yield* action(`${name}/restore-plan`, () => writeUsersFile(target, text));
  const undo = found.copy ? ` To have the edit back: \`cp ${shellWord(found.copy)} ${shellWord(target)}\`` : '';
  yield* note(`${name}/plan-restored`, `The lock of ${path} was broken during the run, so it was put back.${undo}`);
}

/** An amendment of the run's own, which leaves the tasks as they are. */
export function* amend(name: string, build: Build, amendment: Amendment): Flow<void> {
  yield* guardPlan(name, build);
  const { onDisk } = build;
  build.onDisk = yield* action(`${name}/write`, ({ run, key }) =>
    amendPlan(onDisk, lockOf(onDisk.plan), amendment, { run, key }),
  );
  build.file = { ...build.onDisk, plan: { ...build.onDisk.plan, tasks: build.file.plan.tasks } };
}

interface Locked {
  file: PlanFile;
  /** Whether the user has agreed to it since we last saw it. */
  confirmed: boolean;
}

function* takeUp(name: string, build: Build, { file, confirmed }: Locked): Flow<void> {
  const edited = taskChanges(taskLines(build.onDisk.plan), taskLines(file.plan)).length > 0;
  if (confirmed) Object.assign(build, { file, amended: true });
  else if (edited) yield* note(`${name}/tasks-edited`, `${file.path}: ${EDITED_TASKS}`);
  build.onDisk = file;
}

function stillLocked(ours: PlanFile, target: string): Locked | undefined {
  try {
    const file = openPlan(target);
    const [lock, record] = [lockOf(file.plan), planRecord(ours)];
    const agreed = changesBetween(record?.lock ?? lockOf(ours.plan), lock).length === 0;
    const hashed = (key: 'scope_hash' | 'boundary_hash'): boolean =>
      [ours.plan.head[key], hashesOf(lock)[key]].includes(file.plan.head[key]);
    const plannedAnew = Boolean(record?.run) && record?.run !== ours.plan.head.run;
    const confirmed = plannedAnew || (record?.amendments ?? 0) > ours.plan.amendments;
    return agreed && hashed('scope_hash') && hashed('boundary_hash') ? { file, confirmed } : undefined;
  } catch (error) {
    if (error instanceof ConclaveError) return undefined;
    throw error;
  }
}
