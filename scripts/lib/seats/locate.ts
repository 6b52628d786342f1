import { statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import which from 'which';
import { distinct } from '../base/lists.ts';
import { folderKey } from '../base/places.mjs';
import { clip, oneLine, printable } from '../base/text.ts';
import { runProcess } from '../process/run.ts';
import { cacheEntry } from './cache.ts';
import { seatEnvironment } from './environment.ts';
import type { CliRecord } from './record.ts';
import { ownSeatsFolder } from './registry.ts';
import type { Failure } from './seat.ts';

const VERSION_TIMEOUT_MS = 20_000;
const VERSION_LIFE_MS = 24 * 3_600_000;

interface Program {
  ok: true;
  path: string;
  version: string | null;
}

/** `namesake` is the path of a program that has the CLI's name but not its version text. */
export type Location = Program | (Failure & { namesake?: string });

/** Finds a record's program. One with no version pattern is taken on trust, and is not started. */
export async function locate(record: CliRecord): Promise<Location> {
  const cure = record.install
    ? `Install it: ${record.install}`
    : `Install it, or mend the seat in ${ownSeatsFolder()}.`;
  let refusal: Location | undefined;
  for (const path of candidates(record)) {
    if (!record.version_pattern) return { ok: true, path, version: null };
    const text = await versionText(record, path);
    const match = new RegExp(record.version_pattern, 'im').exec(text);
    if (match) return { ok: true, path, version: /\d+(\.\d+)+/.exec(text.slice(match.index))?.[0] ?? null };
    const said = text ? `says "${clip(oneLine(text), 120)}"` : 'says nothing';
    const reason = `${path} is another program, or a broken ${record.display_name}: --version ${said}.`;
    refusal ??= { ok: false, kind: 'unsupported-version', reason, cure, namesake: path };
  }
  return (
    refusal ?? { ok: false, kind: 'error', reason: `${record.binary} is not installed, or not on the PATH.`, cure }
  );
}

function candidates({ binary, binary_env }: CliRecord): string[] {
  const isPath = /[\\/]/.test(binary);
  const name = isPath ? resolve(ownSeatsFolder(), binary.replace(/^~(?=[\\/])/, homedir)) : binary;
  const names = [name, binary_env && process.env[binary_env]];
  const found = names.flatMap((each) => (each && which.sync(each, { all: true, nothrow: true })) || []);
  // A relative PATH entry, or Windows' habit of looking in the current folder, would let a repository supply the program.
  const planted = (path: string): boolean =>
    !isAbsolute(path) || (process.platform === 'win32' && !isPath && dirname(path) === process.cwd());
  return distinct(found).filter((path) => !planted(path));
}

/** Remembered until the file changes, since some CLIs take seconds to say it. */
async function versionText(record: CliRecord, path: string): Promise<string> {
  const { size, ctimeMs } = statSync(path);
  const entry = cacheEntry(`version-${folderKey(path)}`, [size, ctimeMs], VERSION_LIFE_MS);
  const known = entry.read();
  if (known) return known;
  const options = { cwd: tmpdir(), env: seatEnvironment(record), timeoutMs: VERSION_TIMEOUT_MS, keepBytes: 8192 };
  const { code, stdout, stderr } = await runProcess(path, ['--version'], options);
  const text = printable(`${stdout}\n${stderr}`).trim().slice(0, 2000);
  if (code === 0) entry.write(text);
  return text;
}
