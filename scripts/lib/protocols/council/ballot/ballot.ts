import * as z from 'zod';
import { isRecord } from '../../../base/parse.ts';
import { citationSchema } from '../../../evidence/citation.ts';

const MAX_CITATIONS = 100;
const MAX_DEPTH = 4;

const prose = z.unknown().transform((value) => asProse(value) || undefined);

/** For a field where "none" is an answer: a report must not list it as a finding. */
const finding = prose.transform((text) =>
  /^(?:none|null|n\/a|no|nothing|false|-)\.?$/i.test(text ?? '') ? undefined : text,
);

const evidence = z.unknown().transform((value) =>
  [value]
    .flat()
    .slice(0, MAX_CITATIONS)
    .flatMap((item) => citationSchema.safeParse(item).data ?? [])
    // A sentence in the list is an argument, and cites nothing.
    .filter(({ path, line, quote }) => line || quote || !/\s/.test(path) || /^\S*\/.*\.\w+$/.test(path)),
);

/** Everything beside the choice. No value fails it, since a malformed side field must not lose a vote. */
const sideFields = z
  .object({
    position: prose,
    research: prose,
    reasoning: prose,
    evidence,
    top_risk: finding,
    would_change_mind: prose,
    disqualifier: finding,
    confidence: z.unknown().transform(asConfidence),
    moved: z.unknown().transform(asBoolean),
    moved_because: finding,
    replies: prose,
    still_disputes: finding,
    experiment: z.unknown().transform((value) => value ?? undefined),
  })
  .partial();

/** `choice` is an option's id or, for an open question, the seat's own label. */
export type Ballot = { choice: string } & z.infer<typeof sideFields>;

export function makeBallot(choice: string, fields: Record<string, unknown>): Ballot {
  const given = Object.entries(sideFields.parse(fields)).filter(([, value]) => value !== undefined);
  return { choice, ...Object.fromEntries(given) };
}

/** Text, from whatever a model put where text belongs. */
function asProse(value: unknown, depth = 0): string {
  if (value === null || value === undefined || depth > MAX_DEPTH) return '';
  if (typeof value !== 'object') return String(value).trim();
  const parts = Object.entries(value).flatMap(([key, part]) => {
    const text = asProse(part, depth + 1);
    return text ? [isRecord(value) ? `${key}: ${text}` : text] : [];
  });
  return parts.join(isRecord(value) ? '; ' : '\n');
}

function asConfidence(value: unknown): string | number | undefined {
  if (typeof value === 'number') return value;
  return (typeof value === 'string' && value.trim().toLowerCase()) || undefined;
}

function asBoolean(value: unknown): boolean | undefined {
  const text = asProse(value);
  if (/^(?:true|yes)\b/i.test(text)) return true;
  return /^(?:false|no)\b/i.test(text) ? false : undefined;
}
