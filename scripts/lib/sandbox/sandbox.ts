import { isAbsolute } from 'node:path';
import which from 'which';
import { badInput } from '../base/errors.ts';
import { type Exit, type ProcessOptions, runProcess } from '../process/run.ts';
import { bubblewrap } from './bubblewrap.ts';
import { sendCanary } from './canary.ts';
import type { Backend, Confinement } from './confinement.ts';
import { seatbelt } from './seatbelt.ts';

export interface Sandbox extends Pick<Backend, 'name' | 'tested' | 'tempInside'> {
  ok: true;
  /** As `runProcess`. It ends as `not-started` if the sandbox could not be built. */
  run(file: string, args: readonly string[], confinement: Confinement, options: RunOptions): Promise<Exit>;
}

export interface NoSandbox {
  ok: false;
  reason: string;
  cure: string;
}

export type RunOptions = Omit<ProcessOptions, 'shell'> & Required<Pick<ProcessOptions, 'cwd' | 'env'>>;

const BACKENDS: Partial<Record<NodeJS.Platform, Backend>> = { linux: bubblewrap, darwin: seatbelt };

let found: Promise<Sandbox | NoSandbox> | undefined;

/** This machine's sandbox, once a canary has failed to get out of it. A process asks once. */
export function findSandbox(): Promise<Sandbox | NoSandbox> {
  found ??= tryBackend(BACKENDS[process.platform]);
  return found;
}

export async function requireSandbox(): Promise<Sandbox> {
  const sandbox = await findSandbox();
  if (!sandbox.ok) throw badInput(sandbox.reason, sandbox.cure);
  return sandbox;
}

async function tryBackend(backend: Backend | undefined): Promise<Sandbox | NoSandbox> {
  if (!backend) return none(`Conclave has none for ${process.platform}.`, 'Use Linux, as in WSL 2, or macOS.');
  // A relative PATH entry, or one that `npx` added, would let a repository supply the program.
  const program = which
    .sync(backend.program, { all: true, nothrow: true })
    ?.find((path) => isAbsolute(path) && !path.includes('/node_modules/'));
  if (!program) return none(`${backend.program} is not on the PATH.`, backend.install);

  const run: Sandbox['run'] = async (file, args, confinement, options) => {
    const exit = await runProcess(program, [...backend.args(confinement, options.cwd), file, ...args], options);
    const refused = exit.code && !exit.stdout && exit.stderr.startsWith(`${backend.program}: `);
    return refused ? { ...exit, ended: 'not-started', code: null } : exit;
  };
  const { name, tested, tempInside } = backend;
  const sandbox: Sandbox = { ok: true, name, tested, tempInside, run };
  const fault = await sendCanary(sandbox);
  return fault ? none(`${program} ${fault}`, backend.mend) : sandbox;
}

const none = (why: string, cure: string): NoSandbox => ({ ok: false, reason: `There is no sandbox: ${why}`, cure });
