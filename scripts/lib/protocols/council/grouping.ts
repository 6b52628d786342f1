// An open question has no options until its ballots are in.
import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import { json } from '../../run/brief/answers.ts';
import type { Flow } from '../../run/flow.ts';
import { makeOptions, matchOption, type Option } from './ballot/options.ts';
import { frameMaterial } from './briefs.ts';
import { askClerk, ballotLetters, ballotsFor, keysOf, placementFaults } from './clerk.ts';
import type { Sitting, Vote } from './record.ts';

const positionsSchema = z.object({
  positions: z.array(z.object({ label: filled.max(120).describe('a few words'), ballots: ballotLetters })),
});

/** Gives each ballot an option: the clerk's grouping or, without one, its own label. Known options keep their ids. */
export function* groupPositions(
  name: string,
  sitting: Sitting,
  cast: readonly Vote[],
  known: readonly Option[],
): Flow<{ options: Option[]; votes: Vote[]; grouped: boolean }> {
  const ballots = cast.filter(({ choice }) => choice !== null);
  const plain = adopt(cast, known, ({ choice }) => choice);
  if (plain.options.length <= Math.max(1, known.length)) return { ...plain, grouped: true };

  const answer = yield* askClerk(name, sitting, ballots, {
    task: 'council/positions',
    material: { ...frameMaterial(sitting.frame, known), Ballots: ballotsFor(sitting, ballots) },
    answer: json(positionsSchema, ({ positions }) => placementFaults(sitting, ballots, positions)),
  });
  if (!answer) return { ...plain, grouped: false };
  const labelOf = ({ member }: Vote): string | null =>
    answer.positions.find((position) => keysOf(sitting, position.ballots).includes(member))?.label ?? null;
  return { ...adopt(cast, known, labelOf), grouped: true };
}

function adopt(cast: readonly Vote[], known: readonly Option[], labelOf: (vote: Vote) => string | null) {
  const options = [...known];
  const optionFor = (label: string): Option => {
    const option =
      matchOption(label, options) ?? (makeOptions([...options.map(({ id }) => id), label]).at(-1) as Option);
    if (!options.includes(option)) options.push(option);
    return option;
  };
  const votes = cast.map((vote) => {
    const label = labelOf(vote);
    return { ...vote, choice: label === null ? null : optionFor(label).id };
  });
  return { options, votes };
}
