import { createHash } from 'node:crypto';

/** Orders need only be arbitrary, so a question seeds its own, and asking it again gives the same briefs. */
export const seedFrom = (text: string): number => createHash('sha256').update(text).digest().readUInt32BE();

/** A seeded shuffle, so that a replay meets the same order. */
export function shuffled<T>(items: readonly T[], seed: number | string): T[] {
  const rank = (at: number): string => createHash('sha256').update(`${seed}:${at}`).digest('hex');
  const ranked = items.map((item, at) => ({ item, rank: rank(at) }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ item }) => item);
}

/** One member's order of the options. Each option comes first equally often, so no option gains by its position. */
export function orderFor<T>(options: readonly T[], seed: number, member: number): T[] {
  const deck = shuffled(options, seed);
  const first = deck.splice(member % Math.max(1, deck.length), 1);
  return [...first, ...shuffled(deck, `${seed}:${member}`)];
}
