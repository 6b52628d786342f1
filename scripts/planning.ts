import { findProject } from './lib/base/places.mjs';
import { commaList, command, seconds } from './lib/cli/command.ts';
import { textOrStdin } from './lib/cli/input.ts';
import { findPlan, lockHolds } from './lib/cli/plan.ts';
import { print } from './lib/cli/print.ts';
import { protocolMain, type RunFlags, startRun } from './lib/cli/runs.ts';
import { autoMode, likelyCalls, plannedCalls } from './lib/protocols/planning/mode.ts';
import { featureOf } from './lib/protocols/planning/plan/file.ts';
import { planning } from './lib/protocols/planning/protocol.ts';
import {
  keepSeparator,
  MAX_REQUEST_BYTES,
  type PlanRequest,
  parseRequest,
  REVISE_USAGE,
  USAGE,
} from './lib/protocols/planning/request.ts';

interface Flags extends RunFlags {
  dryRun?: boolean;
  seats?: string[];
  timeout?: number;
}

process.argv = keepSeparator(process.argv);

protocolMain(
  command('planning', 'Debate a feature and write a plan with a locked scope, or revise one.')
    .argument('[args...]', `${USAGE} or ${REVISE_USAGE}, as one string or as words, or \`-\` for stdin`)
    .allowUnknownOption()
    .option('--dry-run', 'show how the arguments are read, and ask no model')
    .option('--seats <keys>', 'the seats that take the roles (default: the usable ones)', commaList)
    .option('--timeout <seconds>', "for each seat's answer (default: 300)", seconds)
    .action(async (words: string[], flags: Flags) => {
      const typed = await Promise.all(words.map((word, at) => (at > 0 ? word : textOrStdin(word, MAX_REQUEST_BYTES))));
      const request = parseRequest(typed.join(' '));
      if (request.revise) return revise(request, flags);
      if (flags.dryRun || request.dryRun) return describe(request);
      const input = { request, seats: flags.seats, timeout: flags.timeout };
      const subject = request.feature ?? request.brief ?? 'a new feature';
      return startRun(planning, { command: 'planning', subject, input, flags });
    }),
  [planning],
);

async function revise({ feature, brief: change, dryRun }: PlanRequest, flags: Flags): Promise<void> {
  const file = findPlan(findProject(), feature ?? '');
  if (!(await lockHolds(file, 'Nothing was revised.'))) return;
  if (flags.dryRun || dryRun) {
    const read = { feature: featureOf(file), revise: true, brief: change, calls: 1, likely_calls: 1 };
    return print(read, () => `Revise: ${file.path}\nChange: ${change ?? '(will be asked for)'}\nModel calls: 1`);
  }
  const input = { file, change, seats: flags.seats, timeout: flags.timeout };
  return startRun(planning, { command: 'planning', subject: featureOf(file), input, flags });
}

function describe({ feature, brief, design, gtm, mode: typed }: PlanRequest): void {
  const { mode, reason } = typed && typed !== 'auto' ? { mode: typed, reason: `--${typed}` } : autoMode(brief ?? '');
  const calls = plannedCalls(mode, { design, gtm });
  const likely = likelyCalls(mode, { design, gtm });
  const advice = [design && 'design', gtm && 'go-to-market'].filter(Boolean).join(', ');
  print({ feature, mode, reason, design, gtm, brief, calls, likely_calls: likely }, () =>
    [
      `Feature: ${feature ?? '(will be asked for)'}`,
      `Brief: ${brief ?? '(will be asked for)'}`,
      `Mode: ${mode} (${reason})`,
      `Specialists: ${advice || 'none'}`,
      `Model calls: likely ${likely}, and up to ${calls}`,
    ].join('\n'),
  );
}
