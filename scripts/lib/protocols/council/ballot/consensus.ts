import * as z from 'zod';
import { filled } from '../../../base/schemas.ts';
import { unplaced } from '../../../evidence/judge.ts';
import { type Envelope, rawVote } from './envelope.ts';
import { makeOptions, type Option } from './options.ts';
import { readBallot } from './read.ts';
import { tally } from './tally.ts';

const MAX_OPTIONS = 100;

const name = z.union([z.string(), z.number()], 'expected text').transform(String);
const option = z.preprocess(
  (value) => (typeof value === 'string' ? { text: value } : value),
  z.object({ id: name.refine((id) => id.trim(), 'expected an id').optional(), text: name }),
);

/** A question's options, and the answers that were collected elsewhere. */
export const pollSchema = z.object({
  options: z
    .array(option)
    .min(1)
    .max(MAX_OPTIONS)
    .transform(withIds)
    .refine((options) => new Set(options.map(({ id }) => id)).size === options.length, 'two options have the same id'),
  responses: z.array(z.object({ model: filled, text: z.string().nullable() })),
});

/** Reads and counts the answers. They came without a snapshot, so their citations stay unchecked. */
export function consensus({ options, responses }: z.infer<typeof pollSchema>): Envelope {
  const votes = responses.map(({ model, text }) => {
    const reading = readBallot(text ?? '', options);
    const ballot = reading.kind === 'ballot' ? reading.ballot : undefined;
    const evidence = ballot?.evidence?.map((citation) => unplaced(citation, 'unchecked'));
    return rawVote({ model, text: text ?? '', ballot, evidence });
  });
  return { synthesized: { ...tally(votes, votes.length), rounds: 1 }, raw_votes: votes, failed: [] };
}

function withIds(given: { id?: string; text: string }[]): Option[] {
  return makeOptions(given.map(({ text }) => text)).map((made, index) => ({
    ...made,
    id: given[index]?.id ?? made.id,
  }));
}
