import { basename, join } from 'node:path';
import type { Config } from '../base/config.ts';
import { listFolder } from '../base/files.ts';
import { installRoot, type Project } from '../base/places.mjs';
import { listed } from '../base/text.ts';
import { noSeatAdvice } from '../seats/advice.ts';
import { PROBE_SECONDS } from '../seats/probe.ts';
import { loadCheckedConfig, picksOwnVendor, unknownNames } from '../seats/restrictions.ts';
import { type Candidate, survey } from '../seats/survey.ts';
import { type DoctorFinding, ok, warning } from './checks.ts';

export function checkConfig(project: Project): DoctorFinding[] {
  const { roles = {}, seatLists = [] } = loadCheckedConfig(project);
  const warnings = seatLists.flatMap(({ file, allow = [] }) =>
    unknownNames(allow).map((name) =>
      warning(`"${name}" in allow_seats is no seat or vendor, so it allows nothing.`, `Mend it in ${file}.`),
    ),
  );
  const known = listFolder(join(installRoot, 'agents')).map((file) => basename(file, '.md'));
  const unknown = Object.keys(roles).filter((role) => !known.includes(role));
  if (unknown.length > 0) {
    warnings.push(
      warning(`There is no role ${listed(unknown, 'or')}.`, `Under \`roles\`, name any of ${known.join(', ')}.`),
    );
  }
  return warnings.length > 0
    ? warnings
    : [ok(listed(seatLists.map(({ file }) => file)) || 'None, so the defaults apply')];
}

/** Having no seat is only a warning: a host's subagents can fill a council. */
export async function checkSeats(project: Project, probe: boolean): Promise<DoctorFinding[]> {
  const config = configIfSound(project);
  if (!config) return [ok('None would see the code until the config is mended')];
  const { candidates, absent } = await survey(
    config,
    probe ? { timeoutMs: PROBE_SECONDS * 1000, fresh: true } : undefined,
  );
  const usable = candidates.filter(({ absence }) => !absence);
  if (usable.length === 0)
    return [warning("No seat is usable, so only a host's subagents can sit.", noSeatAdvice(absent))];
  const tried = probe ? 'Each answered.' : '--probe checks that they answer.';
  return [
    ok(
      [`These would see the code, beside the host that you run Conclave from. ${tried}`, ...usable.map(exposure)].join(
        '\n',
      ),
    ),
    ...absent.map(({ cli, kind, reason, cure }) =>
      kind === 'left-out' ? ok(`${cli} is left out: ${reason}`) : warning(`${cli} (${kind}): ${reason}`, cure),
    ),
  ];
}

function exposure({ seat, record }: Candidate): string {
  const vendors = [
    seat.vendor,
    ...(seat.via ?? []),
    ...(picksOwnVendor(record) ? ['whichever vendor it is set up for'] : []),
  ];
  return `  ${seat.key}: ${listed(vendors)}`;
}

/** A faulty config is a finding of its own. */
function configIfSound(project: Project): Config | undefined {
  try {
    return loadCheckedConfig(project);
  } catch {
    return undefined;
  }
}
