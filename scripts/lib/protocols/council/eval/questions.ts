import * as z from 'zod';
import { badInput } from '../../../base/errors.ts';
import { parseRecords, validate } from '../../../base/parse.ts';
import { filled } from '../../../base/schemas.ts';
import { consensus } from '../ballot/consensus.ts';
import { makeOptions, matchOption, type Option } from '../ballot/options.ts';
import type { Trial } from './scores.ts';

const SHAPE = 'Give one object a line: {"question", "options": ["…", "…"], "gold": "the right option"}.';

const label = z.union([z.string(), z.number()]).transform(String);

const lineSchema = z.object({
  question: filled,
  options: z
    .union([z.array(label).transform(makeOptions), z.array(z.object({ id: label, text: label }))])
    .refine((options) => options.length > 1, 'expected two or more'),
  gold: label,
  responses: z.array(z.object({ model: filled, text: z.string() })).optional(),
});

export interface KnownQuestion {
  question: string;
  options: Option[];
  /** The right option's id. */
  gold: string;
  responses?: { model: string; text: string }[];
}

export function readQuestions(text: string, source: string): KnownQuestion[] {
  const records = parseRecords(text, source);
  if (records.length === 0) throw badInput(`${source} holds no question.`, SHAPE);
  return records.map((record) => {
    const line = validate(lineSchema, record.value, record.source, SHAPE);
    const gold = matchOption(line.gold, line.options)?.id;
    if (gold === undefined) throw badInput(`In ${record.source}, "gold" is none of the options.`, SHAPE);
    return { ...line, gold };
  });
}

/** A trial from the answers that came with the question. No model is asked. */
export function recordedTrial({ options, gold, responses }: KnownQuestion, at: number): Trial {
  if (!responses) throw badInput(`Question ${at + 1} has no "responses".`, 'Add them, or leave out --recorded.');
  const { synthesized, raw_votes } = consensus({ options, responses });
  const choices = Object.fromEntries(raw_votes.map(({ model, verdict }) => [model, verdict]));
  return { gold, choices, blind: synthesized, final: synthesized };
}
