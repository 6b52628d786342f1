import * as z from 'zod';
import { distinct } from '../base/lists.ts';
import { filled, oneOf } from '../base/schemas.ts';
import { clip, oneLine } from '../base/text.ts';

const SUMMARY_LENGTH = 160;
const MAX_DEPTH = 64;

export const outcomeSchema = oneOf(['held', 'failed']);
export type Outcome = z.infer<typeof outcomeSchema>;

const tags = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',') : (value ?? [])),
  z.array(z.union([z.string(), z.number()])).transform((all) => distinct(all.map(tagOf)).filter(Boolean)),
);

/** What every experience has. Any other field is kept as it came. */
export const draftSchema = z
  .looseObject({
    id: z.preprocess((id) => (typeof id === 'number' ? String(id) : (id ?? undefined)), z.string().min(1).optional()),
    task_type: filled,
    task_description: filled,
    tags,
    recorded_at: z
      .string()
      .refine(isDate, 'expected a date such as 2026-01-31')
      .transform((time) => new Date(time).toISOString())
      .optional(),
    outcome_history: z
      .array(z.looseObject({ outcome: outcomeSchema, at: z.string().optional(), note: z.string().optional() }))
      .optional(),
  })
  .refine((fields) => isShallow(fields, MAX_DEPTH), `it is nested more than ${MAX_DEPTH} deep`);

export type Draft = z.infer<typeof draftSchema>;
export type Experience = Draft & { id: string; recorded_at: string };

/** Tags and types match in any case. */
export const tagOf = (text: string | number): string => String(text).normalize('NFKC').trim().toLowerCase();

export const headline = (experience: Draft): string => experience.task_description.split('\n', 1)[0] ?? '';

export const summaryOf = (experience: Draft): string => clip(oneLine(headline(experience)), SUMMARY_LENGTH);

/** The latest word counts, so that a slip can be corrected. */
export const latestOutcome = (experience: Draft): Outcome | null => experience.outcome_history?.at(-1)?.outcome ?? null;

export const firstDate = (...values: unknown[]): string | undefined => values.find(isDate);

/** ISO dates only, since 01/02/2026 has two readings. */
function isDate(value: unknown): value is string {
  return typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value));
}

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((each) => isShallow(each, depth - 1));
}
