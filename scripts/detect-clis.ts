import { loadConfig } from './lib/base/config.ts';
import { findProject } from './lib/base/places.mjs';
import { columns } from './lib/base/terminal.ts';
import { duration } from './lib/base/text.ts';
import { command, main, seconds } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { absenceNotes, installAdvice, noSeatAdvice } from './lib/seats/advice.ts';
import { PROBE_SECONDS } from './lib/seats/probe.ts';
import { isEndpoint } from './lib/seats/record.ts';
import { type Candidate, type Survey, survey, surveyJson, usableSeats } from './lib/seats/survey.ts';

main(
  command('detect-clis', 'List the agent CLIs that are installed, and check that they answer.')
    .option('--probe', 'ask each for one word, all at once')
    .option('--fresh', 'probe, and ignore the successes of the last minutes')
    .option('--timeout <seconds>', 'how long a probe may take', seconds, PROBE_SECONDS)
    .action(async ({ probe, fresh, timeout }) => {
      const probing = probe || fresh ? { timeoutMs: timeout * 1000, fresh } : undefined;
      const result = await survey(loadConfig(findProject()), probing);
      print(surveyJson(result), () => describe(result));
    }),
);

function describe(result: Survey): string {
  const { candidates, absent, probed } = result;
  const table =
    candidates.length > 0 && columns([['SEAT', 'VENDOR', 'VERSION', 'STATE', 'WHERE'], ...candidates.map(row)]);
  const usable = usableSeats(result);
  const more = usable.length === 1 && installAdvice(candidates.map(({ seat }) => seat.key));
  const notes =
    usable.length === 0
      ? [noSeatAdvice(absent)]
      : [absent.length > 0 && absenceNotes(absent), more || (!probed && 'Add --probe to check that they answer.')];
  return [table, ...notes].filter(Boolean).join('\n\n');
}

function row({ seat, record, version, path, absence, probeMs }: Candidate): string[] {
  const answered = probeMs === null ? 'answered lately' : probeMs && `answered in ${duration(probeMs)}`;
  const untested = !isEndpoint(record) && record.recipe && !record.verified_with ? ' (recipe never run)' : '';
  const where = isEndpoint(record) ? record.base_url : path;
  return [seat.key, seat.vendor, version ?? '-', `${absence?.kind ?? (answered || 'found')}${untested}`, where ?? ''];
}
