// What every protocol's command shares: its flags, its start, and its worker.
import type { Command } from 'commander';
import { exitIfAllIsPrinted } from '../base/output.ts';
import { findProject } from '../base/places.mjs';
import { clip, oneLine } from '../base/text.ts';
import type { Protocol } from '../run/protocol.ts';
import { createRun, findRun, type Run } from '../run/store/runs.ts';
import type { Caps } from '../run/usage.ts';
import { drive } from '../run/worker/drive.ts';
import type { WorkerOptions } from '../run/worker/worker.ts';
import { command, dollars, main, wholeNumber } from './command.ts';
import { follow, WORKER_FLAG, waitFlag } from './follow.ts';
import { currentHost } from './host.ts';
import { asNext } from './next.ts';
import { canPrompt } from './prompt.ts';

/** How the launcher says that this is `next`, on a visit. No command line can hold it. */
const VISIT = '\0next';
/** A command may rearrange its arguments before it calls `protocolMain`. */
const [node = '', script = '', mode, ...given] = process.argv;

export interface RunFlags extends Caps {
  host?: boolean;
  headless?: boolean;
  subagents: boolean;
  yes?: boolean;
  maxCalls?: number;
  wait?: number;
}

/** Like `main`, for a command that starts runs of these protocols. `next` starts its workers through it too. */
export function protocolMain(program: Command, protocols: Protocol[] | (() => Promise<Protocol[]>)): void {
  const resume = async (run: Run, options?: WorkerOptions): Promise<void> =>
    drive(run, Array.isArray(protocols) ? protocols : await protocols(), options);
  if (mode === VISIT) {
    process.argv = [node, script, ...given];
    main(asNext(command('next', 'Go on with a run.'), (run) => resume(run, { visiting: true })));
    return;
  }
  const worker = command('worker', 'Work on a run.')
    .requiredOption(`${WORKER_FLAG} <run>`)
    .action(({ worker: id }) => resume(findRun(findProject(), id)));
  program
    .option('--max-calls <n>', 'make at most this many model calls', wholeNumber(1, 10_000))
    .option('--max-tokens <n>', 'start no model call once this many tokens are used', wholeNumber(1, 10 ** 12))
    .option('--max-cost <usd>', 'start no model call once this many dollars are spent', dollars)
    .option('--yes', "take each question's usual answer; commands still need approval")
    .option('--host', 'for skills: hand subagent steps and questions to the calling agent')
    .option('--no-subagents', 'with --host: the calling agent cannot start isolated subagents')
    .addOption(waitFlag())
    // A run awaits all its work, so nothing is cut short.
    .hook('postAction', exitIfAllIsPrinted);
  main(mode === WORKER_FLAG ? worker : program);
}

interface NewRun<Input> {
  /** The script that holds the protocol. */
  command: string;
  subject: string;
  input: Input;
  flags: RunFlags;
  /** Whether its steps are handed out even without `--host`, since only `--headless` lets seats take them. */
  needsHost?: boolean;
}

/** Starts a run, and prints its result or what it waits for. */
export async function startRun<Input>(
  protocol: Protocol<Input>,
  { command: name, subject, input, flags, needsHost }: NewRun<Input>,
): Promise<void> {
  const { headless, maxTokens, maxCost } = flags;
  const hostAssumed = needsHost && !flags.host && !headless;
  const host = flags.host || hostAssumed ? currentHost(flags.subagents && !headless) : null;
  const run = createRun(findProject(), {
    protocol: protocol.name,
    version: protocol.version,
    command: name,
    subject: clip(oneLine(subject.slice(0, 2000)), 200),
    host,
    hostAssumed,
    headless,
    attended: host !== null || canPrompt(),
    yes: flags.yes ?? false,
    signals: protocol.signals ?? false,
    maxCalls: flags.maxCalls ?? null,
    maxTokens,
    maxCost,
    input,
  });
  await follow(run, { wait: flags.wait, inProcess: host ? undefined : (onNews) => drive(run, [protocol], { onNews }) });
}
