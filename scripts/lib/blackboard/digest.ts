import { createHash } from 'node:crypto';

/** Twelve hex digits that stand for any text, and are safe in a file name or a log. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);
