import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installRoot } from '../lib/base/places.mjs';
import { runBundle } from './bundle.mjs';

/**
 * Answers a first word that is no command: help, the version, or a slip.
 * @param {string} word
 * @param {string[]} args
 */
export async function explain(word, [topic]) {
  const commands = listCommands();
  if (word === 'help' && commands.some(({ name }) => name === topic)) {
    process.argv.splice(2, Infinity, '--help');
    await runBundle(String(topic));
  } else if (['help', '--help', '-h'].includes(word)) {
    const lines = commands.map(({ name, summary }) => `  ${name.padEnd(17)}${summary}`);
    console.log(`Usage: conclave COMMAND [options]\n\n${lines.join('\n')}\n\n\`conclave COMMAND --help\` says more.`);
  } else if (['--version', '-V'].includes(word)) {
    console.log(JSON.parse(readFileSync(join(installRoot, 'package.json'), 'utf8')).version);
  } else {
    console.error(`conclave: there is no command ${JSON.stringify(word)}. \`conclave help\` lists them.`);
    process.exitCode = 2;
  }
}

/** Each command's file states its own summary, so there is no list to keep in step. */
export function listCommands() {
  const folder = join(installRoot, 'scripts');
  return readdirSync(folder)
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => {
      const match = /\bcommand\(\s*'([\w-]+)',\s*(['"])(.+?)\2/.exec(readFileSync(join(folder, file), 'utf8'));
      return match ? [{ name: String(match[1]), summary: String(match[3]) }] : [];
    });
}
