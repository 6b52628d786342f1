import { expect, test } from 'vitest';
import { tryCases } from './special-cases.ts';

test.each(tryCases(new URL('special-cases.txt', import.meta.url)))('$text', ({ kind, isFlagged }) => {
  expect(isFlagged).toBe(kind === 'hard-coded');
});
