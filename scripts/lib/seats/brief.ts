import { join } from 'node:path';
import mustache from 'mustache';
import { readText } from '../base/files.ts';
import { installRoot } from '../base/places.mjs';
import { failure } from './failures.ts';
import type { CliRecord } from './record.ts';
import type { Failure, SeatRequest } from './seat.ts';

/** Linux limits one argument, and Windows the whole command line. */
const MAX_ARGUMENT_BYTES = process.platform === 'win32' ? 30_000 : 130_000;

export const prompt = (name: 'preamble' | 'probe' | 'wrap-up'): string =>
  readText(join(installRoot, 'briefs', 'seats', `${name}.md`));

/** Says where the project is. It also keeps a brief from beginning with `/` or `-`, which a CLI would obey. */
export const withPreamble = (
  { brief, folder, alsoRead = [], edit }: SeatRequest,
  traits: { tools: boolean; escape_at?: boolean },
): string => `${mustache.render(prompt('preamble'), { ...traits, folder, alsoRead, edits: Boolean(edit) })}\n${brief}`;

/** The brief as a CLI must get it. A user's own program gets it verbatim. */
export function briefFor(record: CliRecord, request: SeatRequest): string {
  if (!record.recipe) return request.brief;
  const offered =
    record.reach === 'disk' || /\{(item|readable)\}/.test(JSON.stringify([record.also_read_args, record.env]));
  const brief = record.escape_at ? request.brief.replace(/(?<!\\)@/g, '\\@') : request.brief;
  return withPreamble({ ...request, brief, alsoRead: offered ? request.alsoRead : [] }, record);
}

/** Why a CLI cannot be given this brief, if it cannot. */
export function undeliverable(record: CliRecord, brief: string): Failure | undefined {
  if (record.input_mode === 'model-arg' && !record.model) {
    return failure(record, 'bad-model', `${record.binary} needs the name of a model.`);
  }
  const [size, limit, unit] =
    record.input_mode === 'prompt-arg'
      ? [Buffer.byteLength(brief), MAX_ARGUMENT_BYTES, 'bytes']
      : [brief.length, record.max_brief_chars ?? Number.POSITIVE_INFINITY, 'characters'];
  if (size <= limit) return undefined;
  return failure(record, 'too-large', `The brief has ${size} ${unit}, and ${record.binary} takes at most ${limit}.`);
}
