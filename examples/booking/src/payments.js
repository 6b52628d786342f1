import { setTimeout as delay } from 'node:timers/promises';

/** Stands in for a payment provider, which takes a moment and may refuse. */
export async function charge({ card }) {
  await delay(5);
  if (card === 'expired') throw new Error('The card was declined.');
}
