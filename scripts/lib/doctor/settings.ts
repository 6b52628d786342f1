import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Config, loadConfig } from '../base/config.ts';
import { listFolder } from '../base/files.ts';
import { configFolder, installRoot, type Project } from '../base/places.mjs';
import { listed } from '../base/text.ts';
import { noSeatAdvice } from '../seats/advice.ts';
import { PROBE_SECONDS } from '../seats/probe.ts';
import { survey, usableSeats } from '../seats/survey.ts';
import { type DoctorFinding, ok, warning } from './checks.ts';

export function checkConfig(project: Project): DoctorFinding[] {
  const { roles = {} } = loadConfig(project);
  const known = listFolder(join(installRoot, 'agents')).map((file) => basename(file, '.md'));
  const unknown = Object.keys(roles).filter((role) => !known.includes(role));
  if (unknown.length > 0) {
    return [warning(`There is no role ${listed(unknown, 'or')}.`, `Under \`roles\`, name any of ${known.join(', ')}.`)];
  }
  const files = [configFolder(), project.store].map((folder) => join(folder, 'config.yaml')).filter(existsSync);
  return [ok(listed(files) || 'None, so the defaults apply')];
}

/** Having no seat is only a warning: a host's subagents can fill a council. */
export async function checkSeats(project: Project, probe: boolean): Promise<DoctorFinding[]> {
  const found = await survey(
    configOrDefaults(project),
    probe ? { timeoutMs: PROBE_SECONDS * 1000, fresh: true } : undefined,
  );
  const keys = listed(usableSeats(found).map(({ key }) => key));
  if (!keys) return [warning("No seat is usable, so only a host's subagents can sit.", noSeatAdvice(found.absent))];
  return [
    ok(probe ? `${keys} answered` : `Found ${keys}; --probe checks that they answer`),
    ...found.absent.map(({ cli, kind, reason, cure }) =>
      kind === 'left-out' ? ok(`${cli} is left out: ${reason}`) : warning(`${cli} (${kind}): ${reason}`, cure),
    ),
  ];
}

/** A broken config is a finding of its own. */
function configOrDefaults(project: Project): Config {
  try {
    return loadConfig(project);
  } catch {
    return {};
  }
}
