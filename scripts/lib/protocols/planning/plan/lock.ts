import { createHash } from 'node:crypto';
import * as z from 'zod';
import { MAX_MUST_HAVES, type Plan } from './read.ts';

const texts = z.array(z.string());

/** All that may not change without an amendment. */
export const lockSchema = z.object({ must_haves: texts, exclusions: texts, criteria: texts, paths: texts });
export type Lock = z.infer<typeof lockSchema>;

export interface LockChange {
  part: keyof Lock;
  before: string | null;
  after: string | null;
}

const PART_NAMES = { must_haves: 'must-have', exclusions: 'exclusion', criteria: 'criterion', paths: 'path' };

export function lockOf({ head, mustHaves, exclusions, criteria, paths, formerPaths }: Plan): Lock {
  const lock = {
    must_haves: mustHaves.map(({ text }) => text),
    exclusions: exclusions.map(({ text }) => text),
    criteria: criteria.map(({ text, serves, command }) =>
      [text, serves.length > 0 && `(serves ${serves.join(', ')})`, command && `(run: ${command})`]
        .filter(Boolean)
        .join(' '),
    ),
    paths,
  };
  const former = { ...lock, paths: formerPaths };
  return hashesOf(former).boundary_hash === head.boundary_hash ? former : lock;
}

export const hashesOf = ({
  must_haves,
  exclusions,
  criteria,
  paths,
}: Lock): Record<'scope_hash' | 'boundary_hash', string> => ({
  scope_hash: sha256(must_haves.join('')),
  boundary_hash: sha256(JSON.stringify([exclusions, criteria, paths])),
});

/** Empty only if the locks are equal. */
export function changesBetween(before: Lock, after: Lock): LockChange[] {
  return lockSchema.keyof().options.flatMap((part): LockChange[] => {
    const [old, now] = [before[part], after[part]];
    const found = differences(old, now).map((change) => ({ part, ...change }));
    const reordered = found.length === 0 && old.join('\n') !== now.join('\n');
    return reordered ? [{ part, before: old.join('; '), after: now.join('; ') }] : found;
  });
}

type Difference = Omit<LockChange, 'part'>;

/** Entries with the same id are paired. */
function differences(old: readonly string[], now: readonly string[]): Difference[] {
  const [gone, added] = [without(old, now), without(now, old)];
  const addedById = new Map(added.map((text) => [idOf(text), text]));
  const successors = gone.map((text) => addedById.get(idOf(text)) ?? null);
  return [
    ...gone.map((text, at) => ({ before: text, after: successors[at] ?? null })),
    ...added.filter((text) => !successors.includes(text)).map((text) => ({ before: null, after: text })),
  ];
}

export const describeChange = (change: LockChange): string => describe(PART_NAMES[change.part], change);

function describe(noun: string, { before, after }: Difference): string {
  if (before && after) return `Changed ${noun}\n  was: ${before}\n  now: ${after}`;
  return `${after ? 'Added' : 'Removed'} ${noun}: ${after ?? before}`;
}

/** Tasks are not locked, but a running build goes by those that were agreed. Each is one line here. */
export const taskLines = ({ tasks }: Plan): string[] =>
  tasks.map(
    ({ text, serves, after, paths }) =>
      `${text} (${[...serves, ...after.map((id) => `after ${id}`), ...paths].join(', ')})`,
  );

export const taskChanges = (before: string[], after: string[]): string[] =>
  differences(before, after).map((change) => describe('task', change));

interface Served {
  id: string;
  serves: string[];
}

/** Every must-have needs a task and a criterion, and each of those must serve a must-have. */
export function coverageFaults(
  ids: readonly string[],
  tasks: readonly Served[],
  criteria: readonly Served[],
): string[] {
  const unserved = (entries: readonly Served[], noun: string): string[] =>
    ids.filter((id) => !entries.some(({ serves }) => serves.includes(id))).map((id) => `${id} has no ${noun}.`);
  const idle = [...tasks, ...criteria].filter(
    ({ serves }) => serves.length === 0 || serves.some((id) => !ids.includes(id)),
  );
  return [
    ...(ids.length > MAX_MUST_HAVES ? [`A plan has at most ${MAX_MUST_HAVES} must-haves.`] : []),
    ...unserved(tasks, 'task'),
    ...unserved(criteria, 'acceptance criterion'),
    ...idle.map(({ id }) => `${id} must serve locked must-haves (${ids.join(', ')}) and nothing else.`),
  ];
}

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

const idOf = (text: string): string => /^\[\w+\]/.exec(text)?.[0] ?? text;

function without(texts: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return texts.filter((text) => !known.has(text));
}
