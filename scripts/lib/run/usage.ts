// A run's bill, and its caps.

import type { Config } from '../base/config.ts';
import { sumOf } from '../base/lists.ts';
import { digits, plural } from '../base/text.ts';
import type { Seat, Usage } from '../seats/seat.ts';

interface Totals {
  input_tokens: number;
  output_tokens: number;
  cost_usd: number;
}

/** A total is null if any call's share is unknown, since a part would pass for the whole. */
export interface Bill extends Record<keyof Totals, number | null> {
  calls: number;
  /** What the calls that were measured add up to. Caps hold against this. */
  measured: Totals;
}

type Price = NonNullable<Config['prices']>[string];

export interface Caps {
  maxTokens?: number;
  maxCost?: number;
}

/** `usages` has an entry for each call that a model worked on, null where it reported nothing. */
export function billOf(calls: number, usages: readonly (Usage | null | undefined)[]): Bill {
  const measured = {
    input_tokens: sumOf(usages, (usage) => usage?.input ?? 0),
    output_tokens: sumOf(usages, (usage) => usage?.output ?? 0),
    cost_usd: Number(sumOf(usages, (usage) => usage?.cost_usd ?? 0).toFixed(6)),
  };
  const counted = usages.every(Boolean);
  return {
    calls,
    input_tokens: counted ? measured.input_tokens : null,
    output_tokens: counted ? measured.output_tokens : null,
    cost_usd: usages.every((usage) => usage?.cost_usd !== undefined) ? measured.cost_usd : null,
    measured,
  };
}

export const tokensOf = ({ measured }: Bill): number => measured.input_tokens + measured.output_tokens;

/** "3 model calls, 12,400 tokens, at least $0.04" */
export function billText(bill: Bill): string {
  const atLeast = (total: number | null): string => (total === null ? 'at least ' : '');
  const { cost_usd } = bill.measured;
  return [
    plural(bill.calls, 'model call'),
    tokensOf(bill) > 0 && `${atLeast(bill.input_tokens)}${plural(tokensOf(bill), 'token')}`,
    cost_usd > 0 && `${atLeast(bill.cost_usd)}${dollars(cost_usd)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The cap that the run has reached, as the user gave it. */
export function reachedCap(bill: Bill, { maxTokens, maxCost }: Caps): string | undefined {
  if (maxTokens !== undefined && tokensOf(bill) >= maxTokens) return `--max-tokens ${digits(maxTokens)}`;
  return maxCost !== undefined && bill.measured.cost_usd >= maxCost ? `--max-cost ${maxCost}` : undefined;
}

/** With dollars: the CLI's own figure, or else by the user's prices for the model or the seat. */
export function priced(usage: Usage | null, price: Price | undefined): Usage | null {
  if (!usage || !price || usage.cost_usd !== undefined) return usage;
  return { ...usage, cost_usd: (usage.input * price.input + usage.output * price.output) / 1e6 };
}

export const priceOf = ({ prices = {} }: Config, seat: Seat, model = seat.model): Price | undefined =>
  Object.entries(prices).find(([name]) => name.toLowerCase() === model?.toLowerCase())?.[1] ??
  Object.entries(prices).find(([name]) => name.toLowerCase() === seat.record)?.[1];

const dollars = (amount: number): string => `$${amount.toFixed(amount < 0.01 ? 4 : 2)}`;
