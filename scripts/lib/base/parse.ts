import type * as z from 'zod';
import { badInput, errorMessage } from './errors.ts';
import { snakeCase } from './text.ts';

/** Parses JSON from outside; `source` names it in the error. */
export function parseJson(text: string, source: string, cure = 'Mend it and try again.'): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(`${source} is not valid JSON: ${errorMessage(error)}`, cure);
  }
}

/** The records of a JSON document (one value or an array) or of JSON Lines, each with a name for error messages. */
export function parseRecords(text: string, source: string): { value: unknown; source: string }[] {
  const lines = text.split('\n').map((line, index) => ({ line, source: `${source} line ${index + 1}` }));
  const filled = lines.filter(({ line }) => line.trim());
  if (filled.length === 0) throw badInput(`${source} is empty.`, 'Give JSON or JSON Lines.');
  if (filled.length > 1 && isJson(filled[0]?.line ?? '')) {
    return filled.map((entry) => ({ value: parseJson(entry.line, entry.source), source: entry.source }));
  }
  const document = parseJson(text, source);
  if (!Array.isArray(document)) return [{ value: document, source }];
  return document.map((value, index) => ({ value, source: `${source} item ${index + 1}` }));
}

/** Holds a value from outside against its schema. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, source: string, cure = 'Mend it and try again.'): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw badInput(`${source} is not valid: ${faultsOf(parsed.error).slice(0, 5).join('; ')}.`, cure);
}

/** Each fault as `path: message`. */
export const faultsOf = (error: z.ZodError): string[] =>
  error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An object's fields under snake-case names, however they were written. Any other value has none. */
export const evenKeys = (value: unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(isRecord(value) ? value : {}).map(([key, field]) => [snakeCase(key), field]));

/** The fields of a settings file. One with no value is not set, and one that is spelt in two ways is refused. */
export function settingsIn(fields: Record<string, unknown>, source: string): Record<string, unknown> {
  const twice = Object.keys(fields)
    .map(snakeCase)
    .find((key, at, keys) => keys.indexOf(key) < at);
  if (twice) throw badInput(`${source} sets ${twice} twice.`, 'Join the two into one.');
  return Object.fromEntries(Object.entries(evenKeys(fields)).filter(([, field]) => field !== null));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
