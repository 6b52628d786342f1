import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ConclaveError } from '../../base/errors.ts';
import { readText, writeUsersFile } from '../../base/files.ts';
import { parseJson } from '../../base/parse.ts';
import type { Project } from '../../base/places.mjs';
import { oneOf } from '../../base/schemas.ts';
import { action, type Flow, question } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { markReplaced } from '../../workspace/endangered-work.ts';
import type { Debate } from './debate.ts';
import type { PlanDecision } from './decide.ts';
import { isTaken, planPath, saveRecord, WORKFLOW_STATE } from './plan/file.ts';
import { hashesOf, lockOf } from './plan/lock.ts';
import { readPlan } from './plan/read.ts';
import { planText } from './write.ts';

export interface Saved {
  /** What to give /implement: the feature, unless its name was taken meanwhile. */
  name: string;
  path: string;
  scope_hash: string;
  autopilot: boolean;
}

const autopilotSchema = z.looseObject({ mode: oneOf(['autopilot']) });

/** Writes the plan and records its lock. A plan that it replaces is kept in the run's folder. */
export function* savePlan(debate: Debate, decision: PlanDecision): Flow<Saved> {
  const { feature, mode, overwrite } = debate.frame;
  const apart = !overwrite && (yield* keepsNewcomer(planPath(feature)));
  const saved = yield* action('plan/write', ({ project, run, folder }) => {
    const name = apart ? `${feature}-${run}` : feature;
    const [path, text] = [planPath(name), planText(debate, decision, run)];
    const target = join(project.root, path);
    if (existsSync(target) && readText(target) !== text) copyFileSync(target, join(folder, 'replaced.md'));
    writeUsersFile(target, text);
    markReplaced(project, path);
    const plan = readPlan(text, path);
    saveRecord({ project, path, text, plan });
    return { name, path, scope_hash: hashesOf(lockOf(plan)).scope_hash };
  });
  const autopilot = yield* action('plan/autopilot', ({ project }) => advanceAutopilot(project));
  yield* emit('plan/approved', 'plan_approved', { plan: feature, mode, override: decision.status === 'user_override' });
  return { ...saved, autopilot };
}

/** A debate takes minutes, in which someone else may write a plan of the same name. */
function* keepsNewcomer(path: string): Flow<boolean> {
  const taken = yield* action('plan/taken', ({ project, run }) => isTaken(join(project.root, path), run));
  if (!taken) return false;
  const answer = yield* question('plan/overwrite', {
    text: `${path} has appeared since this run began.`,
    choices: { keep: 'Leave it, and save the new plan beside it', overwrite: 'Replace it' },
    fallback: 'keep',
  });
  return answer !== 'overwrite';
}

/** The file is another tool's. If it is missing or unreadable, there is no autopilot. */
export function autopilotState(project: Project): object | undefined {
  const path = join(project.root, WORKFLOW_STATE);
  try {
    const state = parseJson(readText(path), path);
    return autopilotSchema.safeParse(state).success ? (state as object) : undefined;
  } catch (error) {
    if (error instanceof ConclaveError) return undefined;
    throw error;
  }
}

function advanceAutopilot(project: Project): boolean {
  const state = autopilotState(project);
  if (state)
    writeUsersFile(
      join(project.root, WORKFLOW_STATE),
      `${JSON.stringify({ ...state, phase: 'implement' }, null, 2)}\n`,
    );
  return state !== undefined;
}
