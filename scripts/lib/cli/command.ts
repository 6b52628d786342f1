import { statSync } from 'node:fs';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { badInput, explainError } from '../base/errors.ts';
import { handleOutputErrors } from '../base/output.ts';
import { findProject } from '../base/places.mjs';
import { tell } from '../base/terminal.ts';
import { printable } from '../base/text.ts';
import { followMove } from '../run/store/moved-project.ts';
import { printJson, wantsJson } from './print.ts';

/** A command with the flags that all share. `conclave help` reads the summary from the call. */
export function command(name: string, summary: string): Command {
  return new Command(`conclave ${name}`)
    .description(summary)
    .option('-C <dir>', 'work in this folder')
    .option('--json', 'print one JSON document')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .hook('preAction', refuseSeats)
    .hook('preAction', (program) => enter(program.opts().C))
    .hook('preAction', () => followMove(findProject()));
}

/** Runs a command, and turns whatever it throws into a message and an exit code. */
export function main(program: Command): void {
  handleOutputErrors();
  program.parseAsync().catch((thrown: unknown) => {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
    const error = explainError(thrown instanceof CommanderError ? usageError(thrown, program) : thrown);
    tell(`conclave: ${error.message}`);
    if (process.env.CONCLAVE_DEBUG) console.error(thrown);
    if (wantsJson()) printJson({ error: { problem: printable(error.problem), cure: error.cure } });
    process.exitCode = error.exitCode;
  });
}

/** Parses a flag's value as a whole number within limits. */
export const wholeNumber =
  (least: number, most: number) =>
  (value: string): number => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export function seconds(value: string): number {
  if (Number(value) > 0 && Number(value) <= 86_400) return Number(value);
  throw new InvalidArgumentError('Give seconds, above 0 and at most 86400.');
}

export function dollars(value: string): number {
  const amount = Number(value.replace(/^\$/, ''));
  if (amount > 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError('Give dollars above 0, with a point for cents, such as 0.50.');
}

/** Collects a flag that may be given many times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const commaList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').flatMap((item) => item.trim() || []),
];

/** The command that `--suite` gives, unless it says `auto`, which leaves it to code to find. */
export const namedSuite = (line?: string): string | undefined =>
  line?.trim().toLowerCase() === 'auto' ? undefined : line;

function usageError(error: CommanderError, program: Command): Error {
  const problem = error.code === 'commander.help' ? 'Name a subcommand.' : error.message.replace(/^error: /, '');
  return badInput(problem, `See \`${program.name()} --help\`.`);
}

/** A seat must not start a run, nor steer the one that it sits in. */
function refuseSeats(): void {
  if (process.env.CONCLAVE_SEAT) throw badInput('A seat cannot call Conclave.', 'Answer your brief yourself.');
}

function enter(folder: string | undefined): void {
  if (folder === undefined) return;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw badInput(`There is no folder ${folder}.`, 'Give -C a folder that exists.');
  }
  process.chdir(folder);
}
