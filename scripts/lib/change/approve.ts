// Approval is a type. Whatever runs a command takes only what this file gives out, so none can run unasked.
import { distinct } from '../base/lists.ts';
import { type Approval, approval, type Flow } from '../run/flow.ts';

declare const approved: unique symbol;

export type ApprovedCommand = string & { readonly [approved]: true };

/** The same record, with each of its texts an approved command. */
export type Approved<Wanted> = Wanted extends string
  ? ApprovedCommand
  : Wanted extends object
    ? { [Key in keyof Wanted]: Approved<Wanted[Key]> }
    : Wanted;

/** Commands by what each is for, in our own words: `{ suite, 'criterion A1': command }`. They may be nested. */
export interface Commands {
  [label: string]: string | null | undefined | readonly string[] | Commands;
}

const LABELS: Record<string, string> = { repro: 'reproducer', related: 'related tests', symptoms: 'related symptom' };

/**
 * Asks leave to run commands, and gives them back if the user agrees. One that serves twice is shown once, with both
 * labels. `optional` ones are declined, not waited for, when nobody is there to ask. The others hold for the
 * project's later runs too, unless the approval is of more than the commands: then it is asked `afresh`.
 */
export function* approveCommands<Wanted extends Commands>(
  name: string,
  why: string,
  wanted: Wanted,
  { optional = false, remember = !optional, afresh }: Pick<Approval, 'optional' | 'remember' | 'afresh'> = {},
): Flow<Approved<Wanted> | null> {
  const listed = listCommands(wanted);
  const commands = distinct(listed.map(({ command }) => command));
  const labelsOf = (command: string): string[] =>
    listed.flatMap((each) => (each.command === command ? each.label : []));
  const labels = Object.fromEntries(commands.map((command) => [command, distinct(labelsOf(command)).join(', ')]));
  return (yield* approval(name, { why, commands, labels, optional, remember, afresh }))
    ? (wanted as Approved<Wanted>)
    : null;
}

/** Commands that need no approval, since they carry the order to run in the sandbox. A check fails where there is none. */
export const inSandbox = <Wanted extends Commands>(wanted: Wanted): Approved<Wanted> & { sandbox: true } => ({
  ...(wanted as Approved<Wanted> & object),
  sandbox: true,
});

/** For `--no-sandbox` alone, with which the user has given leave for all that a run will do. */
export const waived = <Wanted extends Commands>(wanted: Wanted): Approved<Wanted> & object =>
  wanted as Approved<Wanted> & object;

export const listCommands = (wanted: Commands): { label: string; command: string }[] =>
  Object.entries(wanted).flatMap(([key, value]) => {
    if (!value) return [];
    if (typeof value !== 'string' && !Array.isArray(value)) return listCommands(value as Commands);
    return [value].flat().map((command) => ({ label: LABELS[key] ?? key, command }));
  });
