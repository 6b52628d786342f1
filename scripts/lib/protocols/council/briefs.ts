// What each member is shown. Peers have letters, never names: knowing who said what invites deference.
import type { Option } from './ballot/options.ts';
import { answered, type Frame, type Member, type Round, type Sitting, type Vote } from './record.ts';
import { orderFor, shuffled } from './shuffle.ts';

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
  sitting: Sitting,
  member: Member,
  options: readonly Option[],
  earlier: readonly Round[],
): Record<string, unknown> {
  const order = orderFor(options, sitting.seed, sitting.members.indexOf(member));
  const files = Object.entries(member.seat?.tools === false ? sitting.handout : {});
  return {
    ...frameMaterial(sitting.frame, order),
    ...Object.fromEntries(files.map(([path, text], at) => [`File ${at + 1}`, `${path}\n\n${text}`])),
    ...Object.fromEntries(earlier.flatMap((round) => roundMaterial(sitting, round, member))),
  };
}

/** A member's letter, the same in every round. */
export function letterOf({ members, seed }: Sitting, key: string): string {
  const at = shuffled(members, `${seed}:peers`).findIndex((member) => member.key === key);
  return at < 26 ? String.fromCharCode(65 + at) : String(at + 1);
}

function roundMaterial(sitting: Sitting, round: Round, reader: Member): [string, unknown][] {
  const lettered = answered(round).map((vote) => ({ vote, letter: letterOf(sitting, vote.member) }));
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
