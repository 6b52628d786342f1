import { jsonrepair } from 'jsonrepair';
import { errorMessage } from '../base/errors.ts';
import { isRecord } from '../base/parse.ts';
import { bareSpans, fencedSpans, type Span } from './json-spans.ts';

/** Repair is slow on long text, so one answer gets this many characters of it, spent from its end. */
const REPAIR_BUDGET = 200_000;

type Parsed = { value: unknown } | { fault: string };
export type JsonBlock = Span & Parsed;

/** The JSON objects of an answer, in order: its fenced blocks, or else those that stand bare in the text. */
export const jsonBlocks = (text: string): unknown[] =>
  answerBlocks(text).flatMap((block) => ('value' in block ? [block.value] : []));

/** The object that an answer ends on, or what its writer should mend. A broken last block never revives a draft. */
export function lastJsonBlock(text: string): Parsed {
  const last = answerBlocks(text).at(-1);
  if (!last) return { fault: 'The answer holds no JSON object. End it with one, in a fenced ```json block.' };
  return 'value' in last ? { value: last.value } : { fault: last.fault };
}

/** The words around the block that an answer ends on. */
export function withoutLastBlock(text: string): string {
  const last = fencedSpans(text).at(-1);
  if (!last) return text.trim();
  const before = text.slice(0, last.start).replace(/(?<![`~])[`~]{3,40}[ \t]{0,8}\w{0,30}\s{0,80}$/, '');
  return [before, text.slice(last.end).replace(/^\s*[`~]+/, '')]
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n');
}

export const fencedBlocks = (text: string): JsonBlock[] => parseSpans(text, fencedSpans(text));

export const bareBlocks = (text: string): JsonBlock[] => parseSpans(text, bareSpans(text));

/** A fenced block is only a draft if a bare one with the same fields follows it. */
function answerBlocks(text: string): JsonBlock[] {
  const fenced = fencedBlocks(text);
  const last = fenced.at(-1);
  if (!last) return bareBlocks(text);
  const keys = (block: JsonBlock): string[] => ('value' in block ? Object.keys(block.value as object) : []);
  const redoes = (block: JsonBlock): boolean =>
    keys(last).length > 0 && keys(last).every((key) => keys(block).includes(key));
  return [...fenced, ...bareBlocks(text.slice(last.end)).filter(redoes)];
}

function parseSpans(text: string, spans: Span[]): JsonBlock[] {
  let budget = REPAIR_BUDGET;
  const blocks = spans.toReversed().map((span): JsonBlock => {
    if (span.cutOff)
      return { ...span, fault: 'The JSON breaks off before its end. Send it whole, shorter if need be.' };
    const source = text.slice(span.start, span.end);
    const strict = parseObject(source);
    if ('value' in strict || source.length > budget) return { ...span, ...strict };
    budget -= source.length;
    return { ...span, ...(repaired(source) ?? strict) };
  });
  return blocks.reverse();
}

function parseObject(source: string): Parsed {
  try {
    const value: unknown = JSON.parse(source);
    return isRecord(value) ? { value } : { fault: 'The JSON block must hold one object, in braces.' };
  } catch (error) {
    return { fault: `The JSON block is not valid: ${errorMessage(error)}. Send it again as strict JSON.` };
  }
}

function repaired(source: string): Parsed | undefined {
  try {
    // The library drops a backslash that escapes nothing, which would spoil a quoted pattern or a Windows path.
    const escaped = source.replace(/\\(?:u[\da-fA-F]{4}|["'\\/bfnrt])?/g, (found) => (found === '\\' ? '\\\\' : found));
    const parsed = parseObject(jsonrepair(escaped));
    return 'value' in parsed ? parsed : undefined;
  } catch {
    return undefined;
  }
}
