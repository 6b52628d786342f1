import { format, toCents } from './money.js';

export function total(prices) {
  const cents = prices.reduce((sum, price) => sum + toCents(price), 0);
  return format(cents);
}
