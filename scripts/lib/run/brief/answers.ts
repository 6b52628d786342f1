// The answer formats that protocols ask for.
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { faultsOf } from '../../base/parse.ts';
import { checkCitations, checkCitationsIn } from '../../evidence/check.ts';
import { allNotFound, type CheckedCitation, type Citation, citationSchema } from '../../evidence/citation.ts';
import { lastJsonBlock } from '../../evidence/json-block.ts';
import { ownWords } from '../../evidence/own-words.ts';
import type { AnswerFormat, Reading, ReadingContext } from '../agent.ts';
import { shapeOf } from './shape.ts';

/** Put it in a schema under the name `evidence`, at any depth, and `json` opens each citation. */
export const evidence = z.array(citationSchema).default([]).describe('quote the lines exactly: code opens each one');

/** An answer whose `evidence` lists have been checked. */
export type Checked<T> = T extends readonly (infer Item)[]
  ? Checked<Item>[]
  : T extends object
    ? { [Key in keyof T]: Key extends 'evidence' ? CheckedCitation[] : Checked<T[Key]> }
    : T;

/**
 * An answer that ends in a JSON block. `check` names the faults that a schema cannot, and they are never waived. An
 * answer whose citations are all invented goes back too, but stands in the end with their status showing.
 */
export function json<T>(
  schema: z.ZodType<T>,
  check?: (value: Checked<T>, context: ReadingContext) => string[] | Promise<string[]>,
): AnswerFormat<Checked<T>> {
  return {
    shape: () => shapeOf(schema),
    async read(text, context): Promise<Reading<Checked<T>>> {
      const block = lastJsonBlock(ownWords(text, context.brief));
      if ('fault' in block) return { faults: [block.fault] };
      const parsed = parseForgivingNulls(schema, block.value);
      if (!parsed.success) return { faults: faultsOf(parsed.error).slice(0, 20) };

      const citations = await openEvidence(parsed.data, context);
      const value = parsed.data as Checked<T>;
      const invented = citations.filter(({ status }) => status === 'not_found').length;
      const faults = (await check?.(value, context)) ?? [];
      return faults.length > 0 ? { faults, invented } : { value, invented, faults: citationFaults(citations) };
    },
  };
}

export function citationFaults(citations: readonly CheckedCitation[]): string[] {
  if (!allNotFound(citations)) return [];
  const places = distinct(citations.map(({ path }) => path))
    .slice(0, 10)
    .join(', ');
  return [`None of your citations was found (${places}). Open the files and quote what they really say.`];
}

/** Models write `null` for a field that they were told they may leave out. */
function parseForgivingNulls<T>(schema: z.ZodType<T>, value: unknown): z.ZodSafeParseResult<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed;
  for (const { path } of parsed.error.issues) {
    const holder = path.slice(0, -1).reduce((at, key) => Object(at)[key], value) as Record<PropertyKey, unknown>;
    const key = path.at(-1);
    if (key !== undefined && holder?.[key] === null) delete holder[key];
  }
  return schema.safeParse(value);
}

/** Replaces each citation in place by its checked form, and returns them all. */
async function openEvidence(value: unknown, { project, snapshot, folder }: ReadingContext): Promise<CheckedCitation[]> {
  const lists = evidenceLists(value);
  if (lists.every((list) => list.length === 0)) return [];
  const cited = lists.flat() as Citation[];
  const checked = await (snapshot
    ? checkCitations(project, snapshot, cited)
    : checkCitationsIn(project, folder, cited));
  const queue = [...checked];
  for (const list of lists) list.splice(0, list.length, ...queue.splice(0, list.length));
  return checked;
}

/** Every citation of a checked answer, whatever its shape. */
export const citedIn = (answer: unknown): CheckedCitation[] => evidenceLists(answer).flat() as CheckedCitation[];

function evidenceLists(value: unknown): unknown[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, field]) =>
    key === 'evidence' && Array.isArray(field) ? [field] : evidenceLists(field),
  );
}
