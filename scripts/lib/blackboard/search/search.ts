import type { Project } from '../../base/places.mjs';
import { type Card, cardsById, openCatalog, readExperience } from '../catalog.ts';
import { type Entry, entryMaker, type Filter, passes } from '../listing.ts';
import { otherProjects } from '../projects.ts';
import { maskText } from '../secrets.ts';
import { rank } from './rank.ts';
import { termsOfQuery } from './terms.ts';
import { isKnownFix, strongestFirst, type Verdict, verdictOfLikeness } from './verdict.ts';

/** Repeats of a bug that were never fixed must not hide the one that was, so this many are opened at least. */
const LEAST_OPENED = 25;

export interface Match extends Entry {
  verdict: Verdict;
  score: number;
  /** The root of the project that holds it, if that is another one. */
  project?: string;
}

export interface Findings {
  verdict: Verdict;
  /** Best first. The last may be `NO_MATCH`: the nearest there is, and no more. */
  matches: Match[];
}

export interface SearchOptions extends Filter {
  limit: number;
  global?: boolean;
}

export function search(project: Project, text: string, options: SearchOptions): Findings {
  // What is stored is masked, so only a masked query can equal it.
  const query = maskText(text);
  const elsewhere = (options.global ? otherProjects(project) : []).flatMap((other) =>
    matchesIn(other, query, options).map((match): Match => {
      // What was proven on other code is a lead here, and no known fix.
      const verdict = match.verdict === 'KNOWN_FIX' ? 'LIKELY_MATCH' : match.verdict;
      return { ...match, verdict, project: other.root };
    }),
  );
  const matches = [...matchesIn(project, query, options), ...elsewhere].sort(strongestFirst).slice(0, options.limit);
  return { verdict: matches[0]?.verdict ?? 'NO_MATCH', matches };
}

function matchesIn(project: Project, query: string, options: SearchOptions): Match[] {
  const catalog = openCatalog(project);
  const [standing, wanted, entryOf] = [cardsById(catalog), passes(options), entryMaker(project)];
  const cardAt = (row: number): Card => catalog.cards[row] as Card;
  return rank(catalog.matrix, termsOfQuery(query))
    .filter(({ row }) => wanted(cardAt(row)) && standing.get(cardAt(row).id) === cardAt(row))
    .slice(0, Math.max(options.limit, LEAST_OPENED))
    .flatMap((likeness) => {
      const experience = readExperience(project, cardAt(likeness.row).file);
      if (!experience) return [];
      const verdict = isKnownFix(experience, query) ? 'KNOWN_FIX' : verdictOfLikeness(likeness);
      const { id, ...entry } = entryOf(experience);
      return { id, verdict, score: Number(likeness.score.toFixed(4)), ...entry };
    });
}
