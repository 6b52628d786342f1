import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { badInput } from '../base/errors.ts';
import { ensureStore, tooLarge, writeJson } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { maskSecrets, maskShapes } from '../secrets/mask.ts';
import { allCards, readExperience } from './catalog.ts';
import { dropCache } from './catalog-cache.ts';
import { recordEvent } from './events.ts';
import type { Draft, Experience, Outcome } from './experience.ts';
import { fileFinder, markOf, newFileName } from './file-names.ts';
import { digest, experienceFiles, experienceFolder, FORMAT_VERSION, MAX_FILE_BYTES, withLock } from './files.ts';
import { findExperience } from './listing.ts';
import { LEAST_SUPPORT, promotePatterns } from './patterns.ts';
import { noteProject } from './projects.ts';
import { bugSchema } from './shapes.ts';

/** Half of what a file may hold, which leaves room for outcomes. */
const MAX_EXPERIENCE_BYTES = MAX_FILE_BYTES / 2;

export interface Receipt {
  id: string;
  status: 'added' | 'replaced' | 'unchanged';
  path: string;
}

/** Stores each draft, masked, in a file of its own. One whose id is taken replaces that experience but for its outcomes. */
export async function recordExperiences(project: Project, drafts: Draft[]): Promise<Receipt[]> {
  const fresh = onePerId(await prepare(project, drafts));
  ensureStore(project);
  const files = experienceFiles(project);
  const fileOf = fileFinder(project, files);
  const receipts: Receipt[] = [];
  for (const draft of fresh) {
    const file = fileOf(draft.id);
    // Waiting for the disk after each of a thousand files would take seconds, and a killed process loses none anyway.
    receipts.push(file ? await replace(project, file, draft) : add(project, draft, drafts.length === 1));
  }
  noteProject(project);
  if (files.length + fresh.length >= LEAST_SUPPORT) {
    await promotePatterns(project, receipts.some(({ status }) => status === 'replaced') ? 'all' : 'new and deleted');
  }
  return receipts;
}

/** Notes how a verdict or fix turned out. A second call with the same key changes nothing. */
export async function recordOutcome(
  project: Project,
  id: string,
  outcome: Outcome,
  { note, key }: { note?: string; key?: string } = {},
): Promise<void> {
  const maskedNote = await maskSecrets(project, note);
  const { file, experience: found } = findExperience(project, id);
  await withLock(project, () => {
    const experience = readExperience(project, file) ?? found;
    const earlier = experience.outcome_history ?? [];
    if (key && earlier.some((each) => each.key === key)) return;
    const latest = { outcome, at: new Date().toISOString(), note: maskedNote, key };
    write(project, file, { ...withLastTry(experience, outcome), outcome_history: [...earlier, latest] }, true);
  });
  recordEvent(project, 'outcome_recorded', { experience: markOf(id), outcome }, key);
}

/** An unresolved bug that `held` was mended by its last try after all, and that stays correctable. */
function withLastTry(experience: Experience, outcome: Outcome): Experience {
  const { failed_fixes = [] } = bugSchema.safeParse(experience).data ?? {};
  const tried = (experience.last_try ?? failed_fixes.at(-1)) as { summary?: string; why?: string } | undefined;
  if (experience.status !== 'unresolved' || !tried?.summary) return experience;
  const isIt = ({ summary }: { summary: string }): boolean => summary === tried.summary;
  const { why = failed_fixes.findLast(isIt)?.why ?? '', ...fix } = tried;
  const others = failed_fixes.filter((each) => !isIt(each));
  const settled =
    outcome === 'held'
      ? { fix, failed_fixes: others }
      : { fix: null, failed_fixes: [...others, { summary: tried.summary, why }] };
  return { ...experience, ...settled, last_try: { ...fix, why } };
}

export async function forgetExperience(project: Project, id: string): Promise<void> {
  findExperience(project, id);
  const files = allCards(project).flatMap((card) => (card.id === id ? card.file : []));
  await withLock(project, () => {
    for (const file of files) rmSync(join(experienceFolder(project), file), { force: true });
  });
  dropCache(project);
  await promotePatterns(project, 'all');
}

type Prepared = Draft & { id: string };

async function prepare(project: Project, drafts: Draft[]): Promise<Prepared[]> {
  const large = drafts.find((draft) => Buffer.byteLength(JSON.stringify(draft, null, 2)) > MAX_EXPERIENCE_BYTES);
  if (large)
    throw tooLarge(
      `The experience "${maskShapes(large.task_description.slice(0, 200)).slice(0, 60)}"`,
      MAX_EXPERIENCE_BYTES,
    );
  const masked = await maskSecrets(project, drafts);
  return masked.map(({ id: _, ...fields }, at) => ({ id: drafts[at]?.id ?? digest(randomUUID()), ...fields }));
}

function onePerId(drafts: Prepared[]): Prepared[] {
  const byId = new Map(drafts.map((draft) => [draft.id, draft]));
  const rival = drafts.find((draft) => !isDeepStrictEqual(byId.get(draft.id), draft));
  if (rival) throw badInput(`Two different experiences have the id "${rival.id}".`, 'Give each its own, or none.');
  return [...byId.values()];
}

function add(project: Project, draft: Prepared, durable: boolean): Receipt {
  const { id, task_type, recorded_at = new Date().toISOString() } = draft;
  const experience = { ...draft, recorded_at };
  const path = write(project, newFileName(project, experience), experience, durable);
  const run = typeof draft.run === 'string' ? draft.run : null;
  recordEvent(project, 'experience_recorded', { run, experience: markOf(id), task_type });
  return { id, status: 'added', path };
}

async function replace(project: Project, file: string, draft: Prepared): Promise<Receipt> {
  // Through JSON, which drops undefined fields as the file does.
  const revise = (old?: Experience): Experience =>
    JSON.parse(JSON.stringify({ recorded_at: old?.recorded_at, outcome_history: old?.outcome_history, ...draft }));
  const old = readExperience(project, file);
  const same = isDeepStrictEqual({ ...old, format_version: 0 }, { ...revise(old), format_version: 0 });
  if (!same) await withLock(project, () => write(project, file, revise(readExperience(project, file)), true));
  return { id: draft.id, status: same ? 'unchanged' : 'replaced', path: join(experienceFolder(project), file) };
}

function write(project: Project, file: string, experience: Experience, durable: boolean): string {
  const path = join(experienceFolder(project), file);
  writeJson(path, { ...experience, format_version: FORMAT_VERSION }, { durable });
  return path;
}
