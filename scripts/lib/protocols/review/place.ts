import type { Project } from '../../base/places.mjs';
import { checkCitations } from '../../evidence/check.ts';
import { type CheckedCitation, isFound } from '../../evidence/citation.ts';
import { claimsAbsence } from '../../evidence/judge.ts';
import { isTrivial } from '../../evidence/quote.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { Claim } from './findings.ts';

/** Looks for each quote in the code as it is now, and then in the base, where a removed line stands. */
export async function placeClaims(
  project: Project,
  snapshot: Snapshot,
  baseTree: string,
  claims: Claim[],
): Promise<Claim[]> {
  const citations = claims.map(({ path, line, quote }) => ({ path, line, quote: withoutDiffMarks(quote) }));
  const now = await checkCitations(project, snapshot, citations);
  const before = await checkCitations(project, { tree: baseTree, folder: snapshot.folder }, citations);
  return claims.map((claim, at) => {
    const places = [
      { ...(now[at] as CheckedCitation), removed: false },
      { ...(before[at] as CheckedCitation), removed: true },
    ];
    return { ...claim, place: places.find(isFound) ?? places.find(isLooselyThere) };
  });
}

const withoutDiffMarks = (quote: string): string => (/^[+-]/.test(quote) ? quote.replace(/^[+-]/gm, '') : quote);

/** A short or inexact quote proves little, but it does show which line is meant. */
function isLooselyThere({ status, excerpt, path, line, quote }: CheckedCitation): boolean {
  if (status !== 'unchecked' || !excerpt || !quote) return false;
  return isTrivial(quote)
    ? excerpt.text.includes(quote.trim())
    : !claimsAbsence({ path, line: line ?? undefined, quote });
}
