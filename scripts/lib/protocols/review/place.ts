// Ties claims and findings to lines: a new claim by its quote, and an earlier finding by its anchor.
import { asText } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { checkCitations } from '../../evidence/check.ts';
import { type CheckedCitation, type Citation, isFound } from '../../evidence/citation.ts';
import { citationJudge, claimsAbsence } from '../../evidence/judge.ts';
import { isTrivial } from '../../evidence/quote.ts';
import { readFiles } from '../../workspace/trees.ts';
import { anchorAt, follow } from './anchor.ts';
import type { Change } from './change.ts';
import { type DiffLine, type FileDiff, parseDiff } from './diff.ts';
import type { Claim, Finding, Place, PlacedClaim } from './findings.ts';

/** A quote of a whole function must not make every finding in it the same one. */
const MAX_OWN_LINES = 3;

/** A line that a quote may mean. `newLine` is where it stands or stood in the file as it is. */
type Spot = CheckedCitation & { removed: boolean; newLine: number };

/** Gives each claim its place, if its quote is in the code or was removed from it. */
export async function placeClaims(
  project: Project,
  folder: string,
  change: Change,
  claims: readonly Claim[],
): Promise<(Claim & { place?: Place })[]> {
  if (claims.length === 0) return [];
  const citations = claims.map(({ path, line, quote }) => ({ path, line, quote: withoutDiffMarks(quote) }));
  const now = await checkCitations(project, { tree: change.tree, folder }, citations);
  const before = await checkCitations(project, { tree: change.base, folder }, citations);
  const pushed = parseDiff(change.increment ?? '');
  const diffs = [...pushed, ...parseDiff(change.patch)];
  const spots = claims.map(({ quote }, at) =>
    chooseSpot(
      citations[at] as Citation,
      quote.startsWith('-'),
      diffs,
      now[at] as CheckedCitation,
      before[at] as CheckedCitation,
    ),
  );
  const files = await readLines(
    project,
    change.tree,
    spots.flatMap((spot) => spot?.path ?? []),
  );

  return claims.map((claim, at) => {
    if (!spots[at] || !claim.title) return claim;
    const { newLine, ...spot } = spots[at];
    const { path, removed } = spot;
    const length = Math.min(MAX_OWN_LINES, claim.quote.split('\n').length);
    const anchor = anchorAt(path, files.get(path) ?? [], newLine, removed ? 0 : length);
    const isQuoted = (row: DiffLine): boolean => row.newLine >= newLine && row.newLine < newLine + length;
    const fresh = pushed.some((file) => file.path === path && file[removed ? 'removed' : 'added'].some(isQuoted));
    // A search among the changed lines knows nothing of those around them.
    const whole = removed ? before[at] : now[at];
    const excerpt = whole?.path === path && whole.line === spot.line ? whole.excerpt : spot.excerpt;
    return { ...claim, place: { ...spot, excerpt, fresh, untouched: !change.paths.includes(path), anchor } };
  });
}

/** A review is about what changed, so of two lines that read the same it means the changed one, unless its number says otherwise. */
function chooseSpot(
  citation: Citation,
  markedRemoved: boolean,
  diffs: readonly FileDiff[],
  checkedNow: CheckedCitation,
  checkedBefore: CheckedCitation,
): Spot | undefined {
  const now = { ...checkedNow, removed: false, newLine: checkedNow.line ?? 1 };
  const before = { ...checkedBefore, removed: true, newLine: checkedBefore.line ?? 1 };
  const isCited = ({ path, oldPath }: FileDiff): boolean =>
    [now.path, before.path].some((each) => each === path || each === oldPath);
  const distance = ({ line }: Spot): number => Math.abs((line ?? 1) - (citation.line ?? 1));
  const search = (files: readonly FileDiff[], side: 'added' | 'removed'): Spot[] =>
    files
      .flatMap((file) => spotAmong(file.path, file[side], citation, side === 'removed'))
      .sort((a, b) => distance(a) - distance(b));

  const [added, removed] = [search(diffs.filter(isCited), 'added'), search(diffs.filter(isCited), 'removed')];
  const isVerified = ({ status }: Spot): boolean => status === 'verified';
  const near = [...removed, now].filter(isVerified).sort((a, b) => distance(a) - distance(b));
  const inOwnFile = [
    ...(markedRemoved ? removed : []),
    ...added.filter(isVerified),
    ...near,
    ...added,
    ...removed,
    now,
    before,
  ];
  const others = diffs.filter((file) => !isCited(file));
  return (
    inOwnFile.find(isFound) ??
    [now, before].find(isLooselyThere) ??
    search(others, 'added')[0] ??
    search(others, 'removed')[0]
  );
}

/** Seeks the quote in a file that is blank but for these lines. */
function spotAmong(path: string, lines: readonly DiffLine[], citation: Citation, removed: boolean): Spot[] {
  const sparse: string[] = [];
  for (const { line, text } of lines) sparse[line - 1] = text;
  const found = citationJudge(path, sparse.join('\n'))(citation);
  const newLine = lines.find(({ line }) => line === found.line)?.newLine ?? 1;
  return isFound(found) ? [{ ...found, removed, newLine }] : [];
}

const withoutDiffMarks = (quote: string): string => (/^[+-]/.test(quote) ? quote.replace(/^[+-]/gm, '') : quote);

/** A short, inexact or missing quote proves little, but the line that is meant is clear. */
function isLooselyThere({ status, excerpt, path, line, quote }: CheckedCitation): boolean {
  if (status !== 'unchecked' || !excerpt) return false;
  return isTrivial(quote ?? '')
    ? excerpt.text.includes(quote?.trim() ?? '')
    : !claimsAbsence({ path, line: line ?? undefined, quote: quote ?? '' });
}

/** Brings earlier findings to where their code now stands. A dismissal ends when the lines that it was about change. */
export async function followFindings(
  project: Project,
  change: Change,
  earlier: readonly Finding[],
): Promise<Finding[]> {
  if (earlier.length === 0) return [];
  const homes = earlier.flatMap(({ claims }) => claims.map(({ place }) => place.anchor.path));
  const files = await readLines(project, change.tree, [...homes, ...change.paths]);
  const isPushed = change.increment !== '';
  return earlier.flatMap((finding) => {
    const followed = finding.claims.map((claim) => ({ claim, ...follow(claim.place.anchor, files) }));
    if (finding.state === 'dismissed' && followed.some(({ intact }) => !intact)) return [];
    const claims = followed.map(({ claim, anchor }): PlacedClaim => {
      const line = claim.place.removed ? claim.place.line : anchor.line;
      return { ...claim, place: { ...claim.place, path: anchor.path, line, anchor, excerpt: undefined } };
    });
    const causeChanged = isPushed && finding.claims[0].place.untouched && finding.judgedOn !== change.readable;
    const edited = finding.edited || causeChanged || followed.some((each) => each.edited);
    return { ...finding, claims: claims as Finding['claims'], edited };
  });
}

async function readLines(project: Project, tree: string, paths: readonly string[]): Promise<Map<string, string[]>> {
  const files = [...(await readFiles(project, tree, distinct(paths)))];
  return new Map(files.map(([path, bytes]) => [path, asText(bytes).replace(/\n$/, '').split('\n')]));
}
