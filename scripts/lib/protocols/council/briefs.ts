// What each member is shown. Peers have letters, never names: knowing who said what invites deference.
import { createHash } from 'node:crypto';
import type { Option } from './ballot/options.ts';
import { answered, type Council, type Frame, type Member, type Round, type Vote } from './record.ts';

export const frameMaterial = (frame: Frame, options: readonly Option[]): Record<string, unknown> => ({
  Question: frame.question,
  [frame.options.length > 0 ? 'Options' : 'Positions so far']: options
    .map(({ id, text }) => `${id}: ${text}`)
    .join('\n'),
  'Entry points': frame.entryPoints,
  Symptoms: frame.symptoms,
  Criteria: frame.criteria,
  Constraints: frame.constraints,
  ...frame.background,
});

export function memberMaterial(
  council: Council,
  member: Member,
  options: readonly Option[],
  earlier: readonly Round[],
): Record<string, unknown> {
  const order = orderFor(options, council.seed, council.members.indexOf(member));
  const files = Object.entries(member.seat?.tools === false ? council.handout : {});
  return {
    ...frameMaterial(council.frame, order),
    ...Object.fromEntries(files.map(([path, text], at) => [`File ${at + 1}`, `${path}\n\n${text}`])),
    ...Object.fromEntries(earlier.flatMap((round) => roundMaterial(council, round, member))),
  };
}

/** A member's letter, the same in every round. */
export function letterOf({ members, seed }: Council, key: string): string {
  const at = shuffled(members, `${seed}:peers`).findIndex((member) => member.key === key);
  return at < 26 ? String.fromCharCode(65 + at) : String(at + 1);
}

function roundMaterial(council: Council, round: Round, reader: Member): [string, unknown][] {
  const lettered = answered(round).map((vote) => ({ vote, letter: letterOf(council, vote.member) }));
  const answers = lettered
    .sort((a, b) => (a.letter < b.letter ? -1 : 1))
    .flatMap(({ vote, letter }): [string, unknown][] => {
      const heading = `Round ${round.number}, ${vote.member === reader.key ? 'your own answer' : `peer ${letter}`}`;
      return [
        [heading, vote.text],
        [`${heading}: citations as checked by code`, citationLines(vote)],
      ];
    });
  return [
    ...answers,
    [
      `Experiments run by code after round ${round.number}`,
      round.experiments.filter(({ result }) => result).map(({ proposer: _, ...shown }) => shown),
    ],
  ];
}

export function citationLines({ evidence, ballot, counted }: Vote): string {
  const lines = evidence.map(({ path, line, status }) => `${path}${line ? `:${line}` : ''} ${status}`);
  return [...lines, ...(ballot && !counted ? ['This ballot was not counted.'] : [])].join('\n');
}

/** Orders need only be arbitrary, so a question seeds its own, and asking it again gives the same briefs. */
export const seedFrom = (text: string): number => createHash('sha256').update(text).digest().readUInt32BE();

/** A seeded shuffle, so that a replay meets the same order. */
function shuffled<T>(items: readonly T[], seed: number | string): T[] {
  const rank = (at: number): string => createHash('sha256').update(`${seed}:${at}`).digest('hex');
  const ranked = items.map((item, at) => ({ item, rank: rank(at) }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ item }) => item);
}

/** One member's order of the options. Each option comes first equally often, so no option gains by its position. */
function orderFor<T>(options: readonly T[], seed: number, member: number): T[] {
  const deck = shuffled(options, seed);
  const first = deck.splice(member % Math.max(1, deck.length), 1);
  return [...first, ...shuffled(deck, `${seed}:${member}`)];
}
