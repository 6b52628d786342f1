import { inScratchFolder } from '../process/scratch.ts';
import { askRecord } from './ask.ts';
import { prompt } from './brief.ts';
import { cacheEntry, probeEntryName } from './cache.ts';
import type { Found } from './detect.ts';
import { secretsIn } from './environment.ts';
import { failure, kindOf } from './failures.ts';
import type { Failure } from './seat.ts';

export const PROBE_SECONDS = 30;
const PROBE_LIFE_MS = 10 * 60_000;

export interface Probing {
  timeoutMs?: number;
  /** Ask even a seat that answered lately. */
  fresh?: boolean;
}

/** `ms` is null for a success that was remembered. */
type Probe = { ok: true; model: string | null; ms: number | null } | Failure;

/** Asks a seat for one word, in an empty folder, to learn whether it is logged in and within its limits. */
export async function probe(found: Found, { timeoutMs = PROBE_SECONDS * 1000, fresh }: Probing): Promise<Probe> {
  const { record } = found;
  const entry = cacheEntry(probeEntryName(record.key), [found, secretsIn(process.env).sort()], PROBE_LIFE_MS);
  const knownModel = fresh ? undefined : entry.read();
  if (knownModel !== undefined) return { ok: true, model: knownModel || null, ms: null };

  const brief = prompt('probe');
  const reply = await inScratchFolder((folder) => askRecord(record, { brief, folder, timeoutMs }));
  if (!reply.ok) return reply;
  // Some programs print their error as if it were the answer, and some only repeat what they were given.
  if (!/\bpong\b/i.test(reply.text.replace(brief.trim(), ''))) {
    return failure(record, kindOf(reply.text) ?? 'error', `Asked for "pong", it said: ${reply.text}`);
  }
  entry.write(reply.model ?? '');
  return { ok: true, model: reply.model, ms: reply.ms };
}
