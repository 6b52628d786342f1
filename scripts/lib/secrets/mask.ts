// The one gate for secrets. It masks copies that are on their way out, and never a tree or a patch file.
import type { Project } from '../base/places.mjs';
import { findAssignments, isSecretString } from './assignments.ts';
import { envValuesIn } from './env-values.ts';
import { findCredentials, findKeys, lintedKeys, type Span } from './shapes.ts';

export const MASK = '[masked]';

/**
 * Where the text is going. Env values are masked for all, and so are keys, but for a diff in a brief.
 * - `record`: the blackboard, or a comment. Passwords go too, but not from a diff, where they are mostly fixtures.
 * - `brief`: the same, but a diff shows the code as the seats' snapshot has it.
 * - `check`: a command's output, which code has yet to match. What only may be a password stays until it leaves.
 */
type Destination = 'record' | 'brief' | 'check';

const DIFF =
  /^(diff --git [^\n]*(?:\n(?:[-+ @\\]|index |(?:new|old|deleted) (?:file )?mode |similarity |rename |diff --git )[^\n]*)*)/m;

/** Masks keys, passwords and the values of env files in every string of a JSON value. */
export async function maskSecrets<Value>(project: Project, value: Value, to: Destination = 'record'): Promise<Value> {
  const strings: string[] = [];
  const json = JSON.stringify(value, (_, each: unknown) => {
    if (typeof each === 'string') strings.push(each);
    return each;
  });
  if (strings.length === 0) return value;
  const whole = withoutColours(strings.join('\n'));
  const [values, linted] = await Promise.all([envValuesIn(project, whole), lintedKeys(whole)]);

  return JSON.parse(json, (field, text: unknown) => {
    if (typeof text !== 'string') return text;
    if (isSecretString(field, text) || (text && field === 'token')) return MASK;
    // Every second part is a diff.
    const parts = text.split(DIFF).map((given, at) => {
      // A colour's code would hide where a secret begins, so a text that holds one loses its colours.
      const part = withoutColours(given);
      const isDiff = at % 2 === 1;
      const keys = isDiff && to === 'brief' ? [] : [...findKeys(part), ...findValues(part, linted)];
      const passwords = isDiff || to === 'check' ? [] : findPasswords(part);
      const spans = [...findValues(part, values), ...keys, ...passwords];
      return spans.length > 0 ? masked(part, spans) : given;
    });
    return parts.join('');
  });
}

/** By looks alone and at once, for a text that is only compared with what went through the gate. */
export const maskShapes = (text: string): string => masked(text, [...findKeys(text), ...findPasswords(text)]);

/** Other codes stay, since one that makes a link may hold a secret in its address. */
const withoutColours = (text: string): string => text.replace(/\p{Cc}(?<!\s)\[[\d;]*m/gu, '');

const findPasswords = (text: string): Span[] => [...findCredentials(text), ...findAssignments(text)];

/** A short value counts only as a word of its own. */
function findValues(text: string, values: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const value of values) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      const neighbours = text.charAt(at - 1) + text.charAt(at + value.length);
      if (value.length >= 8 || !/[a-z\d]/i.test(neighbours)) spans.push([at, at + value.length]);
    }
  }
  return spans;
}

function masked(text: string, spans: Span[]): string {
  let [result, done] = ['', 0];
  for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
    if (start >= done) result += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
