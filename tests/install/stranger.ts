import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { once } from '../../scripts/lib/base/once.ts';
import { shellWord } from '../../scripts/lib/base/text.ts';
import { ASK, table } from '../council/table.ts';
import { copyPlugin } from '../plugin/copy.ts';
import { npmRegistry } from './registry.ts';

const registry = once(npmRegistry);

export const VERDICT = 'SQLite: unanimous';

/** A user who has two seats and nothing of Conclave's but its `source`, a git repository at `url`. */
export async function stranger() {
  const { box, flags } = table({ one: { choice: 'sqlite' }, two: { choice: 'sqlite' } }, { name: 'my project' });
  rmSync(join(box.home, '.cache'), { recursive: true });
  Object.assign(box.env, await registry(undefined));
  const source = copyPlugin(box, { name: 'my plugins/conclave', installed: false });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Release'],
  ])
    box.git('-C', source, ...args);
  const council = [...ASK, ...flags];
  return { box, source, url: pathToFileURL(source).href, council, councilText: council.map(shellWord).join(' ') };
}

/** Runs a program that must succeed, and returns all that it printed. */
export async function succeed(box, [file, ...args], options) {
  const { code, stdout, stderr } = await box.exec(file, args, options);
  if (code !== 0) throw new Error(`${file} ${args.join(' ')} exited with ${code}:\n${stdout}\n${stderr}`);
  return stdout + stderr;
}
