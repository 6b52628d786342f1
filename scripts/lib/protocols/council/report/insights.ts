// What the citations show when they are laid side by side. Only those that code found in the tree count.
import { type CheckedCitation, isFound } from '../../../evidence/citation.ts';
import type { Round, Vote } from '../record.ts';

/** Citations this close together are about the same code. */
const NEARBY_LINES = 1;

export interface Passage {
  citation: CheckedCitation;
  votes: Vote[];
}

/** The passages that several members cited in one round. */
export function sharedPassages({ votes }: Round): Passage[] {
  const passages: Passage[] = [];
  for (const vote of votes) {
    for (const citation of vote.evidence.filter(isFound)) {
      const known = passages.find((passage) => isNearby(passage.citation, citation));
      if (!known) passages.push({ citation, votes: [vote] });
      else if (!known.votes.includes(vote)) known.votes.push(vote);
    }
  }
  return passages.filter((passage) => passage.votes.length > 1);
}

/** The files that one member alone cited, in any round. */
export function loneFiles(rounds: readonly Round[]): { path: string; member: string }[] {
  const readers = new Map<string, Set<string>>();
  for (const { member, evidence } of rounds.flatMap(({ votes }) => votes)) {
    for (const { path } of evidence.filter(isFound)) readers.set(path, (readers.get(path) ?? new Set()).add(member));
  }
  return [...readers].flatMap(([path, [member, other]]) => (member && !other ? { path, member } : []));
}

const isNearby = (one: CheckedCitation, other: CheckedCitation): boolean =>
  one.path === other.path && Math.abs((one.line ?? 0) - (other.line ?? 0)) <= NEARBY_LINES;
