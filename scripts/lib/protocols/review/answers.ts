// What reviewers answer. Each entry is read alone, so that a bad one never costs the good ones.
import * as z from 'zod';
import { distinctBy } from '../../base/lists.ts';
import { evenKeys, isRecord } from '../../base/parse.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { clip, oneLine } from '../../base/text.ts';
import { allNotFound, citationSchema } from '../../evidence/citation.ts';
import type { AnswerFormat } from '../../run/agent.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { type Claim, type Opinion, SEVERITIES, type Severity } from './findings.ts';

const MAX_TITLE = 300;

const SEVERITY_WORDS: Record<Severity, RegExp> = {
  critical: /\b(?:critical|block|fatal|severe|security|p0)/i,
  high: /\b(?:high|major|error|serious|important|p1)/i,
  medium: /\b(?:medium|moderate|warn|p2)/i,
  low: /\b(?:low|minor|nit|info|note|trivial|style|suggest|p[3-9]|no[nt].?(?:block|critical))/i,
};

export type GivenClaim = Omit<Claim, 'member' | 'seat'>;

const testSchema = z.object({
  path: filled.describe('a new file, where the project keeps its tests'),
  content: z.string().min(1),
  command: filled.describe("runs that file alone, from the project's root"),
});

const claimSchema = z.object({
  path: filled,
  line: z.number().int(),
  quote: filled.describe("that line's exact text, without the diff's + or -"),
  severity: z.enum(SEVERITIES),
  title: filled.describe('what goes wrong, in one line'),
  detail: z.string().describe('the input or state that triggers it, and the fix'),
});

const opinionSchema = z.object({ id, verdict: oneOf(['confirmed', 'refuted', 'unsure']), reason: filled, evidence });

const shapeOf = (finding: z.ZodType, whenEmpty: string): AnswerFormat<unknown>['shape'] =>
  json(z.object({ findings: z.array(finding).describe(`empty if ${whenEmpty}`) })).shape;

/** An answer that was left unfinished, or none of whose findings can be read, must not pass for one that found nothing. */
export function findingsFormat(tests: boolean): AnswerFormat<{ findings: GivenClaim[] }> {
  const entries = z.array(z.unknown()).transform((given) => given.map((entry) => readClaim(entry, tests)));
  const format = json(z.object({ findings: entries }));
  return {
    shape: shapeOf(tests ? claimSchema.extend({ test: testSchema.optional() }) : claimSchema, 'you found nothing'),
    async read(text, context) {
      const reading = await format.read(text, context);
      const findings = reading.value?.findings;
      // The repair of broken JSON makes an empty list of `[...]` or a lone `[`.
      const saysNone = findings?.length === 0 && /findings\W?\s*:\s*\[\s*\](?![\s\S]*findings\W?\s*:\s*\[)/.test(text);
      if (!findings || saysNone || findings.some(({ path, title }) => path && title && title !== 'string'))
        return reading;
      return {
        faults: ['No finding can be read. Give each a path, a line, a quote, a severity and a title, or give `[]`.'],
      };
    },
  };
}

/** A second try at tests. Whatever comes stands, since a test goes back only once. */
export const retestFormat: AnswerFormat<GivenClaim[]> = {
  shape: shapeOf(z.object({ title: filled.describe('as it stands above'), test: testSchema }), 'no test can show any'),
  async read(text, context) {
    const { value } = await json(z.looseObject({})).read(text, context);
    return { value: [value?.findings ?? value].flat().map((entry) => readClaim(entry, true)) };
  },
};

/** Opinions that are missing are asked for again, and those that came stand meanwhile. */
export function opinionsFormat(
  asked: readonly { id: string }[],
): AnswerFormat<Omit<Opinion & { id: string }, 'member'>[]> {
  const sound = (given: unknown): unknown =>
    Array.isArray(given) ? given.map(withReason).filter((entry) => opinionSchema.safeParse(entry).success) : given;
  const format = json(z.object({ opinions: z.preprocess(sound, z.array(opinionSchema)) }));
  return {
    shape: format.shape,
    async read(text, context) {
      const { value, faults = [], invented } = await format.read(text, context);
      if (!value) return { faults, invented };
      const given = value.opinions.filter((opinion) => asked.some(({ id }) => id === opinion.id));
      const isSingle = ({ id, verdict }: (typeof given)[number]): boolean =>
        given.every((other) => other.id !== id || other.verdict === verdict);
      const usable = distinctBy(given.filter(isSingle), ({ id }) => id).filter((each) => !allNotFound(each.evidence));
      return {
        value: given.length > 0 ? usable : undefined,
        faults: [...faults, ...answeredOnce(asked, given)],
        invented,
      };
    },
  };
}

/** To confirm takes no argument. To refute does. */
function withReason(entry: unknown): unknown {
  if (!isRecord(entry)) return entry;
  const excused = /^\s*(?:confirmed|unsure)/i.test(String(entry.verdict)) ? 'It gave no reason.' : undefined;
  const cited = [entry.evidence].flat().filter((each) => citationSchema.safeParse(each).success);
  return { ...entry, reason: entry.reason || excused, evidence: cited };
}

/** The first word counts, as in "low (security)" and "non-blocking". */
function severityIn(text: string): Severity {
  const at = (level: Severity): number => text.search(SEVERITY_WORDS[level]);
  return SEVERITIES.filter((level) => at(level) >= 0).sort((a, b) => at(a) - at(b))[0] ?? 'medium';
}

/** Saves what it can. A claim that is left with no path is set apart later, like any whose line is not found. */
export function readClaim(entry: unknown, tests: boolean): GivenClaim {
  const fields = typeof entry === 'string' ? { title: entry } : evenKeys(entry);
  const text = (...keys: string[]): string =>
    keys.map((key) => (typeof fields[key] === 'string' ? fields[key].trim() : '')).find(Boolean) ?? '';
  const { path = '', line = 1, quote = '' } = citationSchema.safeParse({ quote: fields.code, ...fields }).data ?? {};
  const detail = text('detail', 'details', 'description', 'explanation', 'body');
  return {
    path,
    line,
    quote: quote.trim(),
    severity: severityIn(text('severity', 'priority').replaceAll('_', ' ')),
    title: clip(oneLine(text('title', 'summary', 'message', 'issue') || detail), MAX_TITLE),
    detail,
    test: tests ? testSchema.safeParse(fields.test).data : undefined,
  };
}
