// feed-the-machine's files are written by a model, so their fields go by several names.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { readText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { parseJson, validate } from '../../base/parse.ts';
import type { Project } from '../../base/places.mjs';
import { maskSecrets } from '../../secrets/mask.ts';
import { changeContext, contextSchema, RECENT_DECISIONS, wordingOf } from '../context.ts';
import { type Draft, draftSchema, firstDate } from '../experience.ts';
import { digest, MAX_FILE_BYTES } from '../files.ts';
import { CATEGORIES } from '../observations.ts';
import { type Pattern, patternsFile } from '../patterns.ts';

const object = z.looseObject({});
const items = z.array(z.union([z.string(), object])).nullish();
const indexSchema = z.union([z.array(object), z.looseObject({ entries: z.array(object).default([]) })]);
const foreignContext = z.looseObject({ recent_decisions: items, active_constraints: items });
const foreignPatterns = z.looseObject({ recurring_issues: items, codebase_insights: items, execution_patterns: items });

type Fields = Record<string, unknown>;

export function readIndex(folder: string): Fields[] {
  const path = [join(folder, 'experiences', 'index.json'), join(folder, 'index.json')].find(existsSync);
  const index = path ? read(path, indexSchema) : [];
  return Array.isArray(index) ? index : index.entries;
}

/** What the file leaves out, such as its tags, may stand in the index. */
export function readForeignExperience(path: string, index: Fields[]): Draft {
  const own = read(path, object);
  const name = basename(path);
  const listed = index.find(({ id, file }) => (own.id && id === own.id) || basename(String(file)) === name);
  const fields = { ...listed, ...own };
  const experience = {
    ...fields,
    task_type: firstText(fields, 'task_type', 'type') ?? 'task',
    task_description: firstText(fields, 'task_description', 'description', 'title', 'summary', 'task') ?? name,
    recorded_at: firstDate(fields.recorded_at, fields.timestamp, fields.date, name.slice(0, 10)),
  };
  return validate(draftSchema, experience, path);
}

/** Adds to our context, and replaces nothing in it. */
export async function importContext(project: Project, path: string): Promise<void> {
  const fields = await maskSecrets(project, read(path, foreignContext));
  const { current_task: task, session_metadata: session } = fields;
  const evened = {
    ...fields,
    current_task: typeof task === 'string' ? { description: task } : task,
    session_metadata: session ?? undefined,
    recent_decisions: fields.recent_decisions?.map((each) => worded(each, 'decision')),
    active_constraints: fields.active_constraints?.map((each) => worded(each, 'constraint')),
  };
  const theirs = validate(contextSchema, evened, path);
  await changeContext(project, (ours) => {
    const skills = [...ours.session_metadata.skills_invoked, ...theirs.session_metadata.skills_invoked];
    const older = missing(theirs.recent_decisions, ours.recent_decisions, (each) => each.decision);
    const constraints = missing(theirs.active_constraints, ours.active_constraints, wordingOf);
    return {
      ...theirs,
      ...ours,
      current_task: ours.current_task ?? theirs.current_task,
      recent_decisions: [...older, ...ours.recent_decisions].slice(-RECENT_DECISIONS),
      active_constraints: [...ours.active_constraints, ...constraints],
      session_metadata: { ...theirs.session_metadata, ...ours.session_metadata, skills_invoked: distinct(skills) },
    };
  });
}

export async function importPatterns(project: Project, path: string): Promise<void> {
  const theirs = await maskSecrets(project, read(path, foreignPatterns));
  await patternsFile.change(project, (ours) => {
    const merged = { ...theirs, ...ours };
    for (const category of CATEGORIES) {
      const patterns = (theirs[category] ?? []).map(asPattern);
      merged[category] = [...missing(ours[category], patterns, ({ id }) => id), ...patterns];
    }
    return merged;
  });
}

function asPattern(item: string | Fields): Pattern {
  const fields = worded(item, 'description');
  const description = String(fields.description);
  const experiences = z.array(z.string()).safeParse(fields.experiences ?? fields.experience_ids).data ?? [];
  const id = firstText(fields, 'id') ?? digest(`imported ${description}`);
  return { ...fields, id, description, support: experiences.length, experiences, imported: true };
}

const WORDINGS = ['description', 'text', 'summary', 'insight', 'pattern', 'issue', 'symptom', 'rule', 'name'];

/** The item with its words under our name for them. */
const worded = (item: string | Fields, name: string): Fields =>
  typeof item === 'string'
    ? { [name]: item }
    : { ...item, [name]: firstText(item, name, ...WORDINGS) ?? JSON.stringify(item) };

const firstText = (fields: Fields, ...names: string[]): string | undefined =>
  names.map((name) => fields[name]).find((value): value is string => typeof value === 'string' && value.trim() !== '');

function missing<Item>(items: Item[], from: Item[], identity: (item: Item) => string): Item[] {
  const present = new Set(from.map(identity));
  return items.filter((item) => !present.has(identity(item)));
}

const read = <Value>(path: string, schema: z.ZodType<Value>): Value =>
  validate(schema, parseJson(readText(path, MAX_FILE_BYTES), path), path);
