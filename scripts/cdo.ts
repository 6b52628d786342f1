import { tooLarge } from './lib/base/files.ts';
import { findProject } from './lib/base/places.mjs';
import { columns } from './lib/base/terminal.ts';
import { commaList, command, seconds } from './lib/cli/command.ts';
import { type HeadlessFlags, headlessOf, withHeadlessFlags } from './lib/cli/headless.ts';
import { readInput } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { protocolMain, type RunFlags, startRun } from './lib/cli/runs.ts';
import { type Arguments, readArguments, shieldProblem } from './lib/protocols/cdo/input/arguments.ts';
import { readLimits } from './lib/protocols/cdo/input/limits.ts';
import { loadRegistry } from './lib/protocols/cdo/input/registry.ts';
import { cdo } from './lib/protocols/cdo/protocol.ts';

const MAX_ARGUMENT_BYTES = 200_000;

interface Flags extends RunFlags, HeadlessFlags {
  dryRun?: boolean;
  seats?: string[];
  timeout?: number;
}

process.argv = shieldProblem(process.argv);

protocolMain(
  withHeadlessFlags(command('cdo', 'Deliberate on an open problem with a team that changes each turn.'))
    .argument('[args...]', '[PRESET,MODIFIER,...] PROBLEM, or `-` for stdin')
    .option('--dry-run', 'show how the arguments are read, and run nothing')
    .option('--seats <keys>', 'spread the roles over these seats, or `all`', commaList)
    .option('--timeout <seconds>', 'for each answer of a seat (default: 300)', seconds)
    .action(async (words: string[], flags: Flags) => {
      const registry = loadRegistry(findProject());
      const read = readArguments(await typedText(words), registry);
      // Refuses a bad limit before a run is made.
      if (read.preset !== 'debug') readLimits(read.problem);
      if (flags.dryRun) return print(read, () => describe(read));

      const input = {
        ...read,
        registry,
        seats: flags.seats,
        timeout: flags.timeout,
        headless: headlessOf(flags, flags.seats),
      };
      const needsHost = read.preset === 'debug';
      return startRun(cdo, { command: 'cdo', subject: read.problem || 'CDO', input, flags, needsHost });
    }),
  [cdo],
);

/** A last word `-` stands for stdin, so `cdo think - < problem.md` works too. */
async function typedText(words: string[]): Promise<string> {
  const piped = words.at(-1) === '-' ? (await readInput('-', MAX_ARGUMENT_BYTES)).trimEnd() : undefined;
  const text = (piped === undefined ? words : [...words.slice(0, -1), piped]).join(' ');
  if (Buffer.byteLength(text) > MAX_ARGUMENT_BYTES) throw tooLarge('The problem', MAX_ARGUMENT_BYTES);
  return text;
}

function describe({ preset, modifiers, domain, problem }: Arguments): string {
  return columns([
    ['Preset', preset ?? '(a model will gauge it)'],
    ['Modifiers', modifiers.join(', ') || '(none)'],
    ['Domain', domain ?? '(none)'],
    ['Problem', problem || '(it will be asked for)'],
  ]);
}
