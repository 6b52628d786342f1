// The architect's design, and what code demands of it.

import * as z from 'zod';
import { sumOf } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';
import { id, texts } from '../../run/brief/fields.ts';
import { numbered } from './plan/items.ts';
import { coverageFaults } from './plan/lock.ts';
import { pathFault, taskWaves } from './plan/paths.ts';
import { LAYERS, type Layer } from './plan/read.ts';

export const confidence = oneOf(['high', 'medium', 'low']);
export type Confidence = z.infer<typeof confidence>;

export const size = oneOf(['S', 'M', 'L', 'XL']);
export type Size = z.infer<typeof size>;

/** The architect's role states the same scale. */
const DAYS: Record<Size, [least: number, most: number]> = { S: [0.25, 0.5], M: [1, 2], L: [3, 5], XL: [6, 10] };

/** A plan may be re-wrapped, so no command in it can depend on its white space. */
const shellLine = z
  .string()
  .trim()
  .refine((line) => !/[^\S ]| {2}/.test(line), 'expected one line with single spaces');

export const criterionSchema = z.object({
  must_have: id,
  text: filled.describe('what can be observed once it is done'),
  command: shellLine.optional().describe('one shell line, run from the root, that exits 0 only then'),
  trap: z.boolean().optional().describe("true if it tests its must-have's `trap`"),
});
export type Criterion = z.infer<typeof criterionSchema>;

const taskSchema = z.object({
  id: id.describe('T1, T2 and so on'),
  title: filled.describe('ten words at most'),
  details: z
    .string()
    .optional()
    .describe('what a builder who was not here must know, beyond the approach and criteria'),
  layer: oneOf(LAYERS).describe('backend is all that is not user interface'),
  size,
  confidence: confidence.describe('in that size'),
  serves: z.array(id).describe('must-haves'),
  after: z.array(id).default([]).describe('tasks that must be done first'),
  paths: z.array(filled).min(1).describe('files, folders or globs that it may change, its tests included'),
});

export const designSchema = z.object({
  decision: filled.describe('the approach'),
  why: filled.describe('and why not the obvious alternative'),
  evidence,
  api: texts('each new or changed part of what callers use'),
  data_changes: z
    .array(z.object({ kind: oneOf(['new_table', 'migration', 'other']).catch('other'), change: filled }))
    .default([])
    .describe('a migration rewrites or moves data that exists'),
  tasks: z.array(taskSchema).min(1),
  criteria: z.array(criterionSchema).min(1),
  suite: shellLine.optional().describe("the command for the project's whole test suite, if it has one"),
  running_cost: z.string().optional().describe('services, licences and upkeep'),
  dependencies: texts(),
  risks: texts(),
  confidence: confidence.describe('that this ships at this cost'),
});

export type Design = Checked<z.infer<typeof designSchema>>;

export function designFaults(
  { tasks, criteria }: Pick<Design, 'tasks' | 'criteria'>,
  mustHaves: readonly string[],
): string[] {
  const ids = tasks.map((task) => task.id);
  if (new Set(ids).size < ids.length || !ids.every((each) => /^T\d{1,4}$/.test(each))) {
    return ['Number the tasks T1, T2 and so on, each once.'];
  }
  const served = numbered('A', criteria).map((each) => ({ id: `Criterion ${each.id}`, serves: [each.must_have] }));
  const { stuck } = taskWaves(tasks);
  return [
    ...coverageFaults(mustHaves, tasks, served),
    ...stuck.map((task) => `${task.id} can never start: its \`after\` leads to a cycle or to no task.`),
    ...tasks.flatMap(({ paths }) => paths).flatMap((path) => (pathFault(path) ? `${path} ${pathFault(path)}.` : [])),
  ];
}

/** A trap is locked with the criterion that tests it. One that the design passed over is left to a person to check. */
export function withTraps(design: Design, mustHaves: readonly { id: string; trap?: string }[]): Design {
  const criteria = design.criteria.map(({ ...each }) => each);
  for (const { id, trap } of mustHaves) {
    const own = criteria.filter(({ must_have }) => must_have === id);
    if (!trap || own.some(({ text }) => text.includes(trap))) continue;
    const test = own.find((each) => each.trap);
    if (test) test.text += ` — TRAP ${trap}`;
    else criteria.push({ must_have: id, text: `The case that the architect foresaw works — TRAP ${trap}` });
  }
  return { ...design, criteria };
}

export function costOf(tasks: readonly { size: Size }[]): string {
  const [least, most] = ([0, 1] as const).map((end) => sumOf(tasks, ({ size }) => DAYS[size][end]));
  return `${least} to ${most} days`;
}

export const taskWording = ({ title, details }: Design['tasks'][number]): string =>
  details ? `${title} — ${details}` : title;

/** The design as the other roles read it: with its cost, and without its empty lists. */
export const withCost = (design: Design): object => ({
  ...Object.fromEntries(Object.entries(design).filter(([, value]) => !Array.isArray(value) || value.length > 0)),
  cost: costOf(design.tasks),
});

export const layersOf = ({ tasks }: { tasks: readonly { layer: Layer }[] }): Layer[] =>
  LAYERS.filter((layer) => tasks.some((task) => task.layer === layer));
