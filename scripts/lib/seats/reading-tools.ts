import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { jsonSchema, type ToolSet } from 'ai';
import glob from 'fast-glob';
import * as z from 'zod';
import { errorCode, errorMessage } from '../base/errors.ts';
import { asText, isInside } from '../base/files.ts';
import { faultsOf } from '../base/parse.ts';
import { clip } from '../base/text.ts';
import type { SeatRequest } from './seat.ts';

const MAX_FILE_BYTES = 8 * 2 ** 20;
const MAX_LINES = 400;
const MAX_MATCHES = 100;
const MAX_LINE_LENGTH = 400;

type Scope = Pick<SeatRequest, 'folder' | 'alsoRead' | 'signal'>;

const path = z.string().describe("Relative to the project's folder");

const TOOLS = [
  tool(
    'read_file',
    `Reads up to ${MAX_LINES} numbered lines of a text file.`,
    z.object({ path, from_line: z.coerce.number().int().min(1).default(1) }),
    async ({ path, from_line }, scope) => {
      const lines = await readLines(await confine(path, scope));
      if (!lines) return `${path} is not a text file of at most ${MAX_FILE_BYTES} bytes.`;
      const numbered = lines.map((line, index) => `${index + 1}: ${line}`);
      return page(numbered.slice(from_line - 1), MAX_LINES, `read on from line ${from_line + MAX_LINES}`);
    },
  ),
  tool('list_folder', 'Lists a folder.', z.object({ path: path.default('.') }), async ({ path }, scope) => {
    const entries = await readdir(await confine(path, scope), { withFileTypes: true });
    const names = entries
      .filter(({ name }) => name !== '.git')
      .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
    return page(names.sort(), MAX_LINES, 'search instead');
  }),
  tool(
    'search',
    'Finds the lines that hold a text, in any case, in a file or under a folder. The text is no regular expression.',
    z.object({ text: z.string().min(1), path: path.default('.') }),
    async ({ text, path }, scope) =>
      page(await search(text, await confine(path, scope), scope), MAX_MATCHES, 'narrow the search'),
  ),
];

export const READING_TOOLS: ToolSet = Object.fromEntries(TOOLS.map(({ name, definition }) => [name, definition]));

/** Serves a model's call. What goes wrong is told to the model, which may try again. */
export async function useTool(name: string, input: unknown, scope: Scope): Promise<string> {
  const chosen = TOOLS.find((each) => each.name === name);
  if (!chosen) return `There is no tool ${name}. You can only read, list and search.`;
  try {
    return await chosen.run(input, scope);
  } catch (error) {
    scope.signal?.throwIfAborted();
    if (error instanceof z.ZodError) return `Bad arguments: ${faultsOf(error).join('; ')}`;
    return errorCode(error) === 'ENOENT' ? 'There is no such path.' : errorMessage(error);
  }
}

function tool<T>(
  name: string,
  description: string,
  schema: z.ZodType<T>,
  run: (input: T, scope: Scope) => Promise<string>,
) {
  // Some services refuse a schema with `$schema` in it, which the SDK's own conversion would leave.
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    definition: { description, inputSchema: jsonSchema(parameters as object) },
    run: (input: unknown, scope: Scope): Promise<string> => run(schema.parse(input), scope),
  };
}

/** The real path, if it lies in the project. The name is checked first, so that nothing is learnt of what is outside. */
async function confine(path: string, { folder, alsoRead = [] }: Scope): Promise<string> {
  const given = [folder, ...alsoRead];
  const roots = await Promise.all(given.map((root) => realpath(root).catch(() => root)));
  const named = resolve(folder, path);
  const real = [...given, ...roots].some((root) => isInside(root, named)) && (await realpath(named));
  if (real && roots.some((root) => isInside(root, real))) return real;
  throw new Error(`${path} is outside the project.`);
}

async function search(text: string, start: string, { folder, signal }: Scope): Promise<string[]> {
  const options = {
    cwd: start,
    absolute: true,
    dot: true,
    followSymbolicLinks: false,
    ignore: ['**/.git/**', '**/.git'],
  };
  const files = (await stat(start)).isDirectory() ? (await glob('**', options)).sort() : [start];
  const top = await realpath(folder);
  const wanted = text.toLowerCase();
  const matches: string[] = [];
  for (const file of files) {
    signal?.throwIfAborted();
    const name = (isInside(top, file) ? relative(top, file) : file).replaceAll(sep, '/');
    for (const [index, line] of ((await readLines(file)) ?? []).entries()) {
      if (line.toLowerCase().includes(wanted)) matches.push(`${name}:${index + 1}: ${line}`);
      if (matches.length > MAX_MATCHES) return matches;
    }
  }
  return matches;
}

async function readLines(file: string): Promise<string[] | undefined> {
  const entry = await stat(file);
  if (!entry.isFile() || entry.size > MAX_FILE_BYTES) return undefined;
  const text = asText(await readFile(file));
  return text.includes('\0') ? undefined : text.replace(/\n$/, '').split('\n');
}

function page(lines: string[], most: number, advice: string): string {
  const shown = lines.slice(0, most).map((line) => clip(line, MAX_LINE_LENGTH));
  if (lines.length > most) shown.push(`[There is more: ${advice}.]`);
  return shown.join('\n') || '[Nothing.]';
}
