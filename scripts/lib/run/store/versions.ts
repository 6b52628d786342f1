// Only a protocol's own command holds its flow, so the others learn here which runs can no longer go on.
import { type ConclaveError, noResult } from '../../base/errors.ts';
import type { Start } from './journal.ts';
import type { Run } from './runs.ts';
import type { Unfinished } from './status.ts';

/** For the protocols whose first version no longer resumes. */
const OLDEST_THAT_RESUMES: Record<string, number> = { planning: 2, implement: 2, review: 2 };

/** A worker from before the upgrade can still take its run to the end. */
export const isOutdated = ({ held, history: { start } }: Unfinished): boolean =>
  !held && start.version < (OLDEST_THAT_RESUMES[start.protocol] ?? 1);

export const howToEnd = ({ id }: Run): string =>
  `Its work is kept in .conclave/runs/${id}. \`conclave cancel ${id}\` ends it.`;

export const cannotResume = (run: Run, { protocol, version }: Start): ConclaveError =>
  noResult(`This run follows version ${version} of ${protocol}, which this Conclave cannot resume.`, howToEnd(run));
