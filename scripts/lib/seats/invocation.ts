import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess } from '../process/run.ts';
import { briefFor } from './brief.ts';
import { seatEnvironment } from './environment.ts';
import { eventsIn, valuesAt } from './events.ts';
import type { CliRecord } from './record.ts';
import type { SeatRequest } from './seat.ts';

const LIST_TIMEOUT_MS = 20_000;

/** What each `{name}` in a record stands for. */
type Values = Record<string, string | string[] | undefined>;

const PLACEHOLDER = /\{(\w+)\}/g;

interface Invocation {
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  inputFile?: string;
}

/** Turns a record into a command line, and writes the files that it needs into `scratch`. */
export async function prepare(
  record: CliRecord,
  program: string,
  request: SeatRequest,
  scratch: string,
): Promise<Invocation> {
  const { folder, alsoRead = [] } = request;
  const empty = join(scratch, 'empty');
  const briefFile = join(scratch, 'brief.md');
  const brief = briefFor(record, request);
  const input = {
    stdin: undefined,
    'prompt-arg': brief.replaceAll('\0', ''),
    'at-file': `@${briefFile}`,
    'message-file': briefFile,
    'model-arg': record.model,
  }[record.input_mode];
  const { model, effort } = record;
  const readable = [folder, ...alsoRead];
  const values: Values = { folder, quoted_folder: JSON.stringify(folder), readable, scratch, model, effort, input };

  mkdirSync(empty);
  writeFileSync(briefFile, brief);
  for (const [name, content] of Object.entries(record.files))
    writeFileSync(join(scratch, name), render(content, values));
  const own = Object.entries(record.env).map(([name, value]) => [name, render(value, values)]);
  const env = { ...seatEnvironment(record, request.edit?.env), ...Object.fromEntries(own) };

  const fillArgs = (args: string[], more: Values = {}): string[] =>
    args.map((arg) => render(arg, { ...values, ...more }));
  const extras = await listExtras(record, program, { cwd: empty, env, signal: request.signal });
  const placed = record.args.some((arg) => arg.includes('{input}'));
  const args = [
    ...fillArgs([...record.headless_args, ...record.read_only_args]),
    ...extras.flatMap((item) => fillArgs(record.switch_off?.args ?? [], { item })),
    ...alsoRead.flatMap((item) => fillArgs(record.also_read_args, { item })),
    ...fillArgs([...(model ? record.model_args : []), ...(effort ? record.effort_args : []), ...record.args]),
    ...[record.input_flag ?? [], placed ? [] : (input ?? [])].flat(),
  ];
  const onStdin = record.input_mode === 'stdin' || record.input_mode === 'model-arg';
  return { args, cwd: record.runs_in === 'empty' ? empty : folder, env, inputFile: onStdin ? briefFile : undefined };
}

/** The user's own additions to a CLI, such as MCP servers, where each must be switched off by name. */
async function listExtras(
  { switch_off }: CliRecord,
  program: string,
  options: Pick<Invocation, 'cwd' | 'env'> & Pick<SeatRequest, 'signal'>,
): Promise<string[]> {
  if (!switch_off) return [];
  const { stdout } = await runProcess(program, switch_off.list_args, { ...options, timeoutMs: LIST_TIMEOUT_MS });
  return eventsIn(stdout).flatMap((entry) => valuesAt(entry, switch_off.take).map(String));
}

/** Fills a text's placeholders. Any other value becomes JSON, in which a field or an item that names a list is repeated. */
export function render(template: unknown, values: Values): string {
  const filled = fill(template, values);
  return typeof filled === 'string' ? filled : JSON.stringify(filled);
}

function fill(template: unknown, values: Values): unknown {
  if (typeof template === 'string') return fillText(template, values);
  if (typeof template !== 'object' || template === null) return template;
  if (Array.isArray(template))
    return template.flatMap((item) => (typeof item === 'string' ? repeat(item, values) : [fill(item, values)]));
  const fields = Object.entries(template).flatMap(([name, value]) =>
    repeat(name, values).map((each) => [each, fill(value, values)]),
  );
  return Object.fromEntries(fields);
}

/** One pass, so that braces in a brief or a path stay as they are. */
const fillText = (text: string, values: Values): string =>
  text.replace(PLACEHOLDER, (whole, name: string) => (typeof values[name] === 'string' ? values[name] : whole));

function repeat(text: string, values: Values): string[] {
  for (const [name, list] of Object.entries(values)) {
    if (Array.isArray(list) && text.includes(`{${name}}`)) {
      return list.map((item) => fillText(text, { ...values, [name]: item }));
    }
  }
  return [fillText(text, values)];
}
