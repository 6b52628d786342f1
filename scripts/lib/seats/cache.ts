import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writeJson } from '../base/files.ts';
import { cacheFolder } from '../base/places.mjs';

const FORMAT = 1;
const entrySchema = z.object({ format: z.literal(FORMAT), basis: z.string(), at: z.number(), value: z.string() });

/** A remembered text that holds while it is young and its `basis` is the same. Any fault makes it a miss. */
export function cacheEntry(name: string, basis: unknown, lifeMs: number) {
  const digest = createHash('sha256').update(JSON.stringify(basis)).digest('hex');
  return {
    read: (): string | undefined =>
      quietly(() => {
        const entry = entrySchema.parse(JSON.parse(readFileSync(pathOf(name), 'utf8')));
        return entry.basis === digest && Math.abs(Date.now() - entry.at) < lifeMs ? entry.value : undefined;
      }),
    write: (value: string): void =>
      quietly(() => writeJson(pathOf(name), { format: FORMAT, basis: digest, at: Date.now(), value })),
  };
}

export const forget = (name: string): void => quietly(() => rmSync(pathOf(name), { force: true }));

export const probeEntryName = (key: string): string => `probe-${key}`;

const pathOf = (name: string): string => join(cacheFolder(), 'seats', `${name}.json`);

function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
