import { join } from 'node:path';
import mustache from 'mustache';
import { readText } from '../base/files.ts';
import { installRoot } from '../base/places.mjs';
import type { SeatRequest } from './seat.ts';

export const prompt = (name: 'preamble' | 'probe' | 'wrap-up'): string =>
  readText(join(installRoot, 'briefs', 'seats', `${name}.md`));

/** Says where the project is. It also keeps a brief from beginning with `/` or `-`, which a CLI would obey. */
export const withPreamble = (
  { brief, folder, alsoRead = [] }: SeatRequest,
  traits: { tools: boolean; escape_at?: boolean },
): string => `${mustache.render(prompt('preamble'), { ...traits, folder, alsoRead })}\n${brief}`;
