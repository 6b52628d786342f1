import { asText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { captureTree, listFiles, readFiles } from '../workspace/trees.ts';
import { startingTree } from '../workspace/worktree-record.ts';
import { type CheckedCitation, type Citation, type CitationStatus, isUrl } from './citation.ts';
import { citationJudge, claimsAbsence, unplaced } from './judge.ts';
import { type CitedSnapshot, MAX_CITED_BYTES, projectPaths, readDependency } from './paths.ts';

const HISTORY = /^(?:git[ :]|commit\b|\.git(?:\/|$)|(?:HEAD|[0-9a-f]{7,40})(?:[~^]\d*)*(?:$|[: ]))/;
const BEST_FIRST: CitationStatus[] = ['verified', 'moved', 'unchecked', 'not_found'];
const MAX_NAMESAKES = 20;
const MAX_KEPT_READS = 200;

type Judge = (citation: Citation) => CheckedCitation;

/** Opens each citation in the snapshot's tree, and says whether its quote stands there. */
export async function checkCitations(
  project: Project,
  snapshot: CitedSnapshot,
  citations: readonly Citation[],
): Promise<CheckedCitation[]> {
  const meant = citations.map(({ path }) => (isUrl(path) ? [] : projectPaths(path, project, snapshot)));
  const judges = await openFiles(project, snapshot, meant.flat());
  const isLost = (paths: string[]): boolean => paths.length > 0 && !paths.some((path) => judges.has(path));

  const listing = meant.some(isLost) ? await listFiles(project, snapshot.tree) : [];
  const guessed = meant.map((paths) => (isLost(paths) ? namesakes(paths, listing) : []));
  for (const [path, judge] of await openFiles(project, snapshot, guessed.flat())) judges.set(path, judge);

  return citations.map((citation, index) => {
    const paths = meant[index] ?? [];
    const results = [...paths, ...(guessed[index] ?? [])].flatMap((path) => judges.get(path)?.(citation) ?? []);
    return bestOf(results) ?? withoutFile(citation, paths[0], listing);
  });
}

/**
 * For an agent that may have edited the folder. A quote holds if it stood there at the start, which gives the line that
 * the user would find, or else if it stands there now.
 */
export async function checkCitationsIn(
  project: Project,
  folder: string,
  citations: readonly Citation[],
): Promise<CheckedCitation[]> {
  const start = folder === project.root ? undefined : startingTree(folder);
  const before = start ? await checkCitations(project, { tree: start, folder }, citations) : [];
  const unverified = citations.filter((_, index) => before[index]?.status !== 'verified');
  if (unverified.length === 0) return before;
  const now = await checkCitations(project, { tree: await captureTree(project, folder), folder }, unverified);
  if (!start) return now;
  return before.map((old) => (old.status === 'verified' ? old : (bestOf([old, ...now.splice(0, 1)]) ?? old)));
}

const bestOf = (results: CheckedCitation[]): CheckedCitation | undefined =>
  results.sort((a, b) => BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status))[0];

async function openFiles(project: Project, snapshot: CitedSnapshot, paths: string[]): Promise<Map<string, Judge>> {
  const wanted = distinct(paths).filter(Boolean);
  const judges = new Map<string, Judge>();
  if (wanted.length === 0) return judges;
  const files = await readOnce(project, snapshot.tree, wanted);
  for (const path of wanted) {
    const bytes = files.get(path) ?? readDependency(path, project, snapshot);
    if (!bytes) continue;
    const tooLarge: Judge = (citation) => ({ ...unplaced(citation, 'unchecked'), path });
    judges.set(path, bytes.length > MAX_CITED_BYTES ? tooLarge : citationJudge(path, asText(bytes)));
  }
  return judges;
}

/** The reads of the latest tree, by path. The seats of a round mostly cite the same few files. */
let latest = { tree: '', reads: new Map<string, Promise<Map<string, Buffer>>>() };

async function readOnce(project: Project, tree: string, paths: string[]): Promise<Map<string, Buffer | undefined>> {
  if (latest.tree !== tree || latest.reads.size > MAX_KEPT_READS) latest = { tree, reads: new Map() };
  const { reads } = latest;
  const fresh = paths.filter((path) => !reads.has(path));
  const reading = readFiles(project, tree, fresh);
  for (const path of fresh) reads.set(path, reading);
  return new Map(await Promise.all(paths.map(async (path) => [path, (await reads.get(path))?.get(path)] as const)));
}

/** `db.ts` or `Src/DB.ts` for `src/db.ts`. */
function namesakes([path]: string[], listing: string[]): string[] {
  const ending = `/${path}`.toLowerCase();
  return listing.filter((file) => `/${file}`.toLowerCase().endsWith(ending)).slice(0, MAX_NAMESAKES);
}

function withoutFile(citation: Citation, path: string | undefined, listing: string[]): CheckedCitation {
  if (isUrl(citation.path) || HISTORY.test(citation.path)) return unplaced(citation, 'unchecked');
  if (path === undefined) return unplaced(citation, 'not_found');
  const folder = path.replace(/\*.*/, '').replace(/(?<=^|\/)[^/]*$/, (name) => (path.includes('*') ? '' : `${name}/`));
  const isFolder = path === '' || listing.some((file) => file.startsWith(folder));
  return { ...unplaced(citation, isFolder || claimsAbsence(citation) ? 'unchecked' : 'not_found'), path: path || '.' };
}
