import { commaList, command, seconds } from './lib/cli/command.ts';
import { textOrStdin } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { protocolMain, type RunFlags, startRun } from './lib/cli/runs.ts';
import { autoMode, plannedCalls } from './lib/protocols/planning/mode.ts';
import { planning } from './lib/protocols/planning/protocol.ts';
import {
  keepSeparator,
  MAX_REQUEST_BYTES,
  type PlanRequest,
  parseRequest,
  USAGE,
} from './lib/protocols/planning/request.ts';

interface Flags extends RunFlags {
  dryRun?: boolean;
  seats?: string[];
  timeout?: number;
}

process.argv = keepSeparator(process.argv);

protocolMain(
  command('planning', 'Debate a feature, and write a plan with a locked scope.')
    .argument('[args...]', `${USAGE}, as one string or as words, or \`-\` for stdin`)
    .allowUnknownOption()
    .option('--dry-run', 'show how the arguments are read, and ask no model')
    .option('--seats <keys>', 'the seats that take the roles (default: the usable ones)', commaList)
    .option('--timeout <seconds>', "for each seat's answer (default: 300)", seconds)
    .action(async (words: string[], flags: Flags) => {
      const typed = await Promise.all(words.map((word, at) => (at > 0 ? word : textOrStdin(word, MAX_REQUEST_BYTES))));
      const request = parseRequest(typed.join(' '));
      if (flags.dryRun || request.dryRun) return describe(request);
      const input = { request, seats: flags.seats, timeout: flags.timeout };
      const subject = request.feature ?? request.brief ?? 'a new feature';
      return startRun(planning, { command: 'planning', subject, input, flags });
    }),
  [planning],
);

function describe({ feature, brief, design, gtm, mode: typed }: PlanRequest): void {
  const { mode, reason } = typed && typed !== 'auto' ? { mode: typed, reason: `--${typed}` } : autoMode(brief ?? '');
  const calls = plannedCalls(mode, { design, gtm });
  const advice = [design && 'design', gtm && 'go-to-market'].filter(Boolean).join(', ');
  print({ feature, mode, reason, design, gtm, brief, calls }, () =>
    [
      `Feature: ${feature ?? '(will be asked for)'}`,
      `Brief: ${brief ?? '(will be asked for)'}`,
      `Mode: ${mode} (${reason})`,
      `Specialists: ${advice || 'none'}`,
      `Model calls: up to ${calls}`,
    ].join('\n'),
  );
}
