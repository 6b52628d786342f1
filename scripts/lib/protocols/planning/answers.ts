// Pieces that the answers of planning and implementing share.
import type * as z from 'zod';
import { oneOf } from '../../base/schemas.ts';
import { gist } from '../../report/gist.ts';

export const confidence = oneOf(['high', 'medium', 'low']);
export type Confidence = z.infer<typeof confidence>;

export const size = oneOf(['S', 'M', 'L', 'XL']);
export type Size = z.infer<typeof size>;

export const numbered = <Item extends object>(letter: string, items: readonly Item[]): (Item & { id: string })[] =>
  items.map((item, at) => ({ id: `${letter}${at + 1}`, ...item }));

export const withId = <Item extends { id: string }>(items: readonly Item[] | undefined, id: string): Item | undefined =>
  items?.find((item) => item.id === id);

/** Enough to tell an entry by, where its whole text stands elsewhere. */
export const caption = (text: string): string => gist(text, 100);
