import * as z from 'zod';
import { commandWords } from './paths.ts';

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.string()) });
const RUNS_SCRIPTS = /\b(?:npm|pnpm|yarn|bun|npm-run-all|run-[sp]|turbo|node --run)\b/;

type Scripts = Map<string, string>;

export const runsScripts = (command: string): boolean => RUNS_SCRIPTS.test(command);

/** The scripts of a package.json; none if it is absent or broken. */
export const scriptsOf = (manifest: string | undefined): Scripts =>
  new Map(Object.entries(parse(manifest)?.scripts ?? {}));

/** The scripts that a command runs, directly, through other scripts or as their `pre` and `post` steps. */
export function scriptsRunBy(command: string, scripts: Scripts): Scripts {
  const reached: Scripts = new Map();
  const lines = [command];
  for (const line of lines) {
    const words = runsScripts(line) ? commandWords(line.replace(/\bnpm t\b/, 'npm test')) : [];
    for (const name of words.flatMap((word) => [`pre${word}`, word, `post${word}`])) {
      const body = scripts.get(name);
      if (body === undefined || reached.has(name)) continue;
      reached.set(name, body);
      lines.push(body);
    }
  }
  return reached;
}

/** An undefined script is removed. */
export function withScripts(manifest: string, scripts: Map<string, string | undefined>): string {
  const whole = JSON.parse(withoutMark(manifest));
  return `${JSON.stringify({ ...whole, scripts: { ...whole.scripts, ...Object.fromEntries(scripts) } }, null, 2)}\n`;
}

function parse(manifest = ''): z.infer<typeof manifestSchema> | undefined {
  try {
    return manifestSchema.parse(JSON.parse(withoutMark(manifest)));
  } catch {
    return undefined;
  }
}

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, '');
