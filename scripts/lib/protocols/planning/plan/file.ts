// Where plans are, and the record of each one's lock, which is kept where no repository can supply it.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { listFolder, readText, writeJson } from '../../../base/files.ts';
import { parseJson, validate } from '../../../base/parse.ts';
import { findProject, folderKey, type Project } from '../../../base/places.mjs';
import { lockOf, lockSchema, taskLines } from './lock.ts';
import { MAX_PLAN_BYTES, type Plan, readPlan } from './read.ts';

export const PLANS_FOLDER = '.claude/plans';
export const WORKFLOW_STATE = '.claude/.workflow-state.json';

export interface PlanFile {
  project: Project;
  /** From the project's root, with forward slashes. */
  path: string;
  text: string;
  plan: Plan;
}

const CODE_OR_ESCAPE = /```[\s\S]*?```|(``?)(?!`).+?\1|\\([!-/:-@[-`{-~])/g;

const recordSchema = z.object({
  format: z.literal(1),
  run: z.string().nullable(),
  lock: lockSchema,
  /** How many the user has confirmed. Anyone can add a line to the plan's own list. */
  amendments: z.number().default(0),
  tasks: z.array(z.string()).optional(),
});
type PlanRecord = z.infer<typeof recordSchema>;

export const planPath = (feature: string): string => `${PLANS_FOLDER}/${feature}.md`;

export const featureOf = ({ plan, path }: PlanFile): string => plan.head.feature ?? basename(path, '.md');

/** The files that change as a plan is made and built, and that no plan has to allow. */
export const isWorkflowFile = ({ path }: Pick<PlanFile, 'path'>, file: string): boolean =>
  file === path || file === WORKFLOW_STATE;

/** Whether there is a plan here that this run did not write. */
export const isTaken = (target: string, run: string): boolean =>
  existsSync(target) && !readText(target).includes(`\nrun: ${run}\n`);

/** A plan with the project that it lies in, wherever the command runs. */
export function openPlan(given: string): PlanFile {
  const text = readText(given, MAX_PLAN_BYTES);
  const folder = dirname(resolve(given));
  const top = folder.endsWith(sep + join(PLANS_FOLDER)) ? join(folder, '../..') : folder;
  const project = findProject(top);
  const path = relative(project.root, join(realpathSync(top), relative(top, resolve(given))));
  return { project, path: path.replaceAll(sep, '/'), text, plan: readPlan(text, given) };
}

/** The plan as builders and reviewers get it: without the rounds, where ideas that lost read like instructions. */
export function planForModels(file: PlanFile): string {
  const parts = file.text.split(/^(?=#{1,3} )/m).filter((part) => !/^### Round \d: /.test(part));
  return unescaped(file, parts.join(''));
}

/** A model reads Markdown raw, so it would copy our escapes into a pattern. Other tools' plans may never have had any. */
export const unescaped = ({ plan }: PlanFile, markdown: string): string =>
  plan.head.plan_format ? markdown.replace(CODE_OR_ESCAPE, (code, _, escaped?: string) => escaped ?? code) : markdown;

export function saveRecord({ project, path, plan }: PlanFile): void {
  const record = {
    format: 1,
    run: plan.head.run ?? null,
    lock: lockOf(plan),
    amendments: plan.amendments,
    tasks: taskLines(plan),
  };
  writeJson(recordFile(project, path), record, { durable: true });
}

/** The lock as it was last agreed on this machine: found by the plan's path or, if it has moved, by its run. */
export function planRecord({ project, path, plan }: PlanFile): PlanRecord | undefined {
  const own = recordFile(project, path);
  if (existsSync(own)) return readRecord(own);
  if (!plan.head.run) return undefined;
  const others = listFolder(dirname(own)).filter((name) => name.endsWith('.json'));
  return others.map((name) => readRecord(join(dirname(own), name))).find(({ run }) => run === plan.head.run);
}

const recordFile = (project: Project, path: string): string => join(project.state, 'plans', `${folderKey(path)}.json`);

const readRecord = (file: string): PlanRecord =>
  validate(recordSchema, parseJson(readText(file), file), file, 'Update Conclave, or remove that record.');
