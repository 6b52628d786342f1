import { sumOf } from '../base/lists.ts';
import type { Events } from './record.ts';
import type { Usage } from './seat.ts';

const KEPT_ERRORS = 20;

/** Gathers an answer from a CLI's JSON events, by the rules in its record, and keeps nothing else. */
export class EventReader {
  answer = '';
  model: string | null = null;
  usage: Usage | null = null;
  failures: string[] = [];
  /** Those since the last answer. */
  retries: string[] = [];

  constructor(private readonly rules: Events) {}

  read(line: string): void {
    for (const event of eventsIn(line)) {
      this.readAnswer(event);
      this.readModel(event);
      if (!this.rules.usage?.file) this.readUsage(event);
      this.failures = [...this.failures, ...errorIn(event, this.rules.failures)].slice(-KEPT_ERRORS);
      this.retries = [...this.retries, ...errorIn(event, this.rules.retries)].slice(-KEPT_ERRORS);
    }
  }

  readLog(line: string): void {
    const error = this.rules.logged_retry && new RegExp(this.rules.logged_retry).exec(line)?.[1];
    if (error) this.retries = [...this.retries, error].slice(-KEPT_ERRORS);
  }

  private readAnswer(event: unknown): void {
    const { when, take, join_since } = this.rules.answer;
    if (join_since && meets(event, join_since)) this.answer = '';
    if (!meets(event, when)) return;
    const text = valuesAtAny(event, take).filter((value) => typeof value === 'string');
    this.answer = (join_since ? this.answer : '') + text.join('');
    this.retries = [];
  }

  private readModel(event: unknown): void {
    const { model } = this.rules;
    const name = model && meets(event, model.when) && valuesAt(event, model.take).at(-1);
    if (name && typeof name === 'string') this.model = name;
  }

  readUsage(event: unknown): void {
    const { usage } = this.rules;
    if (!usage || !meets(event, usage.when)) return;
    const sum = (paths: string[]): number => sumOf(valuesAtAny(event, paths), (value) => Number(value) || 0);
    if (valuesAtAny(event, [...usage.input, ...usage.output]).length === 0) return;
    const { input = 0, output = 0, cost_usd = 0 } = this.usage ?? {};
    // A CLI that has no price for the model says that it cost nothing.
    const cost = usage.unpriced && meets(event, usage.unpriced) ? 0 : cost_usd + sum(usage.cost);
    this.usage = {
      input: input + sum(usage.input),
      output: output + Math.max(0, sum(usage.output) - sum(usage.output_less)),
      ...(cost > 0 && { cost_usd: cost }),
    };
  }
}

/** The values at a dotted path. `*` is every member, `#` every member's name, and the empty path the value itself. */
export function valuesAt(root: unknown, path: string): unknown[] {
  const step = (value: unknown, name: string): unknown[] => {
    if (typeof value !== 'object' || value === null) return [];
    if (name === '*') return Object.values(value);
    if (name === '#') return Object.keys(value);
    return Object.hasOwn(value, name) ? [(value as Record<string, unknown>)[name]] : [];
  };
  const names = path.split('.').filter(Boolean);
  return names.reduce((values, name) => values.flatMap((value) => step(value, name)), [root]);
}

const valuesAtAny = (root: unknown, paths: string | string[]): unknown[] =>
  [paths].flat().flatMap((path) => valuesAt(root, path));

/** The event or the list of events on a line. CLIs mix notices in with them, and those are none. */
export function eventsIn(line: string): unknown[] {
  if (!/^\s*[{[]/.test(line)) return [];
  try {
    return [JSON.parse(line)].flat();
  } catch {
    return [];
  }
}

const meets = (event: unknown, condition: Record<string, unknown>): boolean =>
  Object.entries(condition).every(([path, value]) =>
    valuesAt(event, path).some((found) => [value].flat().includes(found)),
  );

/** What an event says, under the first rule that it meets. */
function errorIn(event: unknown, rules: Events['failures']): string[] {
  const rule = rules.find(({ when }) => meets(event, when));
  if (!rule) return [];
  const parts = valuesAtAny(event, rule.take);
  const texts = parts.filter(Boolean).map((part) => (typeof part === 'string' ? part : JSON.stringify(part)));
  return [texts.join(' ').slice(0, 2000)];
}
