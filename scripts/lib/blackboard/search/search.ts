import type { Project } from '../../base/places.mjs';
import { maskShapes } from '../../secrets/mask.ts';
import { type Card, cardsById, openCatalog, readExperience } from '../catalog.ts';
import { entryMaker, type Filter, type ListedExperience, passes } from '../listing.ts';
import { otherProjects } from '../projects.ts';
import { type Likeness, rank } from './rank.ts';
import { termsOfQuery } from './terms.ts';
import { type MatchVerdict, stronger, strongestFirst, verdictOfFailure, verdictOfLikeness } from './verdict.ts';

/** Repeats of a bug that were never fixed must not hide the one that was, so this many are opened at least. */
const LEAST_OPENED = 25;

export interface Match extends ListedExperience {
  verdict: MatchVerdict;
  score: number;
  /** The root of the project that holds it, if that is another one. */
  project?: string;
}

export interface SearchResult {
  verdict: MatchVerdict;
  /** Best first. The last may be `NO_MATCH`: the nearest there is, and no more. */
  matches: Match[];
}

interface SearchOptions extends Filter {
  limit: number;
  global?: boolean;
  /** For a query that is a log or code, in which shared words mean little. */
  byFailure?: boolean;
}

interface Candidate {
  card: Card;
  likeness: Likeness;
}

export function search(project: Project, text: string, options: SearchOptions): SearchResult {
  // What is stored is masked, so only a masked query can equal it.
  const query = maskShapes(text);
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
  const entryOf = entryMaker(project);
  return nearest(project, query, options).flatMap(({ card, likeness }) => {
    const experience = readExperience(project, card.file);
    if (!experience) return [];
    const verdict = stronger(
      verdictOfFailure(experience, query),
      options.byFailure ? 'NO_MATCH' : verdictOfLikeness(likeness),
    );
    const { id, ...entry } = entryOf(experience);
    return { id, verdict, score: Number(likeness.score.toFixed(4)), ...entry };
  });
}

function nearest(project: Project, query: string, options: SearchOptions): Candidate[] {
  const catalog = openCatalog(project);
  if (catalog.size === 0) return [];
  const wanted = passes(options);
  const candidates: Candidate[] = [];
  for (const likeness of rank(catalog.matrix(), termsOfQuery(query))) {
    const card = catalog.cardAt(likeness.row);
    if (wanted(card)) candidates.push({ card, likeness });
    if (candidates.length >= Math.max(options.limit, LEAST_OPENED)) break;
  }
  const newest = cardsById(candidates.map(({ card }) => card));
  return candidates.filter(({ card }) => newest.get(card.id) === card);
}
