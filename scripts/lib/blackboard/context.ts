import * as z from 'zod';
import { badInput } from '../base/errors.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { clip, oneLine } from '../base/text.ts';
import { maskSecrets, maskShapes } from '../secrets/mask.ts';
import { sharedFile } from './files.ts';
import { sharedConstraints, writeSharedConstraints } from './share.ts';

export const RECENT_DECISIONS = 10;
const MAX_NOTE_LENGTH = 500;
const MAX_CONSTRAINT_LENGTH = 2000;

/** An imported constraint may come with fields of its own. */
const constraintSchema = z.union([z.string(), z.looseObject({ constraint: z.string() })]);

export const contextSchema = z.looseObject({
  current_task: z.looseObject({}).nullable().default(null),
  recent_decisions: z.array(z.looseObject({ decision: z.string() })).default([]),
  active_constraints: z.array(constraintSchema).default([]),
  session_metadata: z
    .looseObject({ skills_invoked: z.array(z.string()).default([]), last_updated: z.string().nullish() })
    .prefault({}),
});

export type Context = z.infer<typeof contextSchema>;

const contextFile = sharedFile('context.json', contextSchema, (context) => context.active_constraints.length > 0);

export const readContext = (project: Project): Context => withShared(project, contextFile.read(project));

export const constraintsIn = (context: Context): string[] => context.active_constraints.map(wordingOf);

export const wordingOf = (constraint: z.infer<typeof constraintSchema>): string =>
  typeof constraint === 'string' ? constraint : constraint.constraint;

/** Lays what `edit` returns over the context. Once a project is shared, its constraints move to the file that git sees. */
export async function changeContext(project: Project, edit: (context: Context) => Partial<Context>): Promise<Context> {
  const changed = await contextFile.change(project, (own) => {
    const before = withShared(project, own);
    const after = { ...before, ...edit(before) };
    const session_metadata = { ...after.session_metadata, last_updated: new Date().toISOString() };
    const shared = sharedConstraints(project);
    if (!shared) return { ...after, session_metadata };
    const constraints = constraintsIn(after).map(oneLine);
    if (constraints.join('\n') !== shared.map(oneLine).join('\n')) writeSharedConstraints(project, constraints);
    const withFields = after.active_constraints.filter((each) => typeof each !== 'string');
    return { ...after, session_metadata, active_constraints: withFields };
  });
  return withShared(project, changed);
}

function withShared(project: Project, context: Context): Context {
  const own = context.active_constraints;
  const shared = (sharedConstraints(project) ?? []).map(
    (text) => own.find((each) => sameText(wordingOf(each), text)) ?? text,
  );
  return { ...context, active_constraints: distinct([...shared, ...own]) };
}

export async function openTask(
  project: Project,
  { run, skill, task }: { run: string; skill: string; task: string },
): Promise<Context> {
  const description = await note(project, task);
  return changeContext(project, ({ current_task: current, session_metadata: session }) => {
    if (current?.run === run) return {};
    return {
      current_task: { run, skill, description, status: 'running', started_at: new Date().toJSON() },
      session_metadata: { ...session, skills_invoked: distinct([...session.skills_invoked, skill]) },
    };
  });
}

export async function closeTask(
  project: Project,
  { run, status, key, ...ending }: { run: string; status: string; decision?: string; key: string },
): Promise<Context> {
  const decision = await note(project, ending.decision);
  return changeContext(project, ({ current_task: current, recent_decisions: earlier }) => {
    const isNew = decision && !earlier.some((each) => each.key === key);
    const added = isNew ? [{ decision, run, at: new Date().toJSON(), key }] : [];
    return {
      // A run that began later owns the current task by now.
      current_task: current?.run === run ? { ...current, status } : current,
      recent_decisions: [...earlier, ...added].slice(-RECENT_DECISIONS),
    };
  });
}

export async function addConstraint(project: Project, text: string): Promise<void> {
  const constraint = oneLine(await maskSecrets(project, text));
  if (!constraint || constraint.length > MAX_CONSTRAINT_LENGTH) {
    throw badInput(`A constraint takes 1 to ${MAX_CONSTRAINT_LENGTH} characters.`, 'Say it in a sentence or two.');
  }
  await changeContext(project, ({ active_constraints: active }) => ({
    active_constraints: active.some((each) => sameText(wordingOf(each), constraint)) ? active : [...active, constraint],
  }));
}

/** Takes a constraint's text, or its number in the list. */
export const removeConstraint = (project: Project, which: string): Promise<Context> =>
  changeContext(project, ({ active_constraints: active }) => {
    const gone = active.find((each) => sameText(wordingOf(each), maskShapes(which))) ?? active[Number(which) - 1];
    if (gone === undefined) {
      throw badInput(`There is no constraint "${which}".`, '`conclave blackboard constraint list` numbers them.');
    }
    return { active_constraints: active.filter((each) => each !== gone) };
  });

const note = async (project: Project, text = ''): Promise<string> =>
  clip(oneLine(await maskSecrets(project, text)), MAX_NOTE_LENGTH);

const sameText = (one: string, other: string): boolean => oneLine(one).toLowerCase() === oneLine(other).toLowerCase();
