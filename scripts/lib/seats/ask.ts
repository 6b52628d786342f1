import type { Config } from '../base/config.ts';
import { errorMessage, explainError, noResult } from '../base/errors.ts';
import { throwIfDiskFull } from '../base/full-disk.ts';
import { together } from '../base/once.ts';
import type { Project } from '../base/places.mjs';
import { askCli } from './ask-cli.ts';
import { forget, probeEntryName } from './cache.ts';
import { failure } from './failures.ts';
import { isEndpoint, type SeatRecord } from './record.ts';
import { loadCatalog, ownSeatsFolder } from './registry.ts';
import { exclusionOf, loadCheckedConfig } from './restrictions.ts';
import type { Answer, Failure, Seat, SeatReply, SeatRequest } from './seat.ts';

/**
 * Puts a brief to a seat. This resolves with its answer or an account of its failure; only a full disk and a faulty
 * config throw. With a `project`, a seat that was denied after its run began gets nothing more.
 */
export async function askSeat(seat: Seat, request: SeatRequest, project?: Project): Promise<SeatReply> {
  const { records, broken } = loadCatalog([seat.record]);
  const stored = records.find(({ key }) => key === seat.record);
  const record = stored && seat.model ? { ...stored, model: seat.model } : stored;
  const excluded = record && project && exclusionOf(record, await currentConfig(project), true);
  if (record && !excluded) return askRecord(record, request);
  const { reason, cure } = excluded ??
    broken.find(({ cli }) => cli === seat.record) ?? {
      reason: `The seat ${seat.record} is no longer defined.`,
      cure: `Put its file back in ${ownSeatsFolder()}.`,
    };
  return { ok: false, kind: 'error', reason, cure, ms: 0 };
}

/** What a seat's replies will tell of their usage. */
export function reportsUsage(seat: Seat): { tokens: boolean; dollars: boolean } {
  const record = loadCatalog([seat.record]).records.find(({ key }) => key === seat.record);
  if (!record || isEndpoint(record)) return { tokens: record !== undefined, dollars: false };
  const usage = record.events?.usage;
  return { tokens: usage !== undefined, dollars: Boolean(usage?.cost.length) };
}

/** A fault that was written into the config during a run interrupts the run, which goes on once it is mended. */
const currentConfig = together((project: Project): Config => {
  try {
    return loadCheckedConfig(project);
  } catch (error) {
    const { problem, cure } = explainError(error);
    throw noResult(problem, cure);
  }
});

export async function askRecord(record: SeatRecord, request: SeatRequest): Promise<SeatReply> {
  const began = performance.now();
  const outcome = await dispatch(record, request).catch((error) => failure(record, 'error', errorMessage(error)));
  if (!outcome.ok) throwIfDiskFull(outcome.reason, request.folder);
  if (!outcome.ok && !request.signal?.aborted) forget(probeEntryName(record.key));
  return { ...outcome, ms: Math.round(performance.now() - began) };
}

async function dispatch(record: SeatRecord, request: SeatRequest): Promise<Answer | Failure> {
  if (!isEndpoint(record)) return askCli(record, request);
  const { askEndpoint } = await import('./ask-endpoint.ts');
  return askEndpoint(record, request);
}
