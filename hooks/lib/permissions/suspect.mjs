// Finds a guarded command however it is spelled. This is a net for slips and detours: only a sandbox stops a program.
import { resolve } from 'node:path';
import { fs } from '../../../scripts/lib/base/builtins.mjs';
import { ALLOWED, GUARDED, GUARDED_FLAGS } from './list.mjs';

const LAUNCHER = /(^|[/`])conclave(\.mjs|\.cmd|@[^/]*)?$/i;
const CONFIRMING = /(^|=)revision(-\d+)?\/confirm$/;
const COMPUTED = /[$`*?{]/;

/** @param {string} command @param {string} cwd @returns {import('./decide.mjs').Ruling | undefined} */
export function suspect(command, cwd) {
  // A backslash hides a letter in one shell, and parts a path in another.
  const readings = [command.replace(/\\\n?/g, ''), command.replaceAll('\\', '/')].map((text) =>
    text.replace(/\$?['"]/g, '').split(/[\s;&|()<>=,[\]]+/),
  );
  const guarded = Object.entries(GUARDED).find(([name]) => readings.some((words) => calls(name, words, cwd)));
  if (guarded) return { decision: 'ask', reason: `Conclave's \`${guarded[0]}\` ${guarded[1]}.` };
  const flag = Object.entries(GUARDED_FLAGS).find(([name]) => readings.some((words) => passes(name, words, cwd)));
  if (flag) return { decision: 'ask', reason: `Conclave's \`${flag[0]}\` ${flag[1]}.` };
  if (readings.some((words) => confirmsRevision(words) && calls('next', words, cwd))) {
    return { decision: 'ask', reason: 'This may confirm a revision, which changes the scope of a locked plan.' };
  }
  if (readings.some(hidesItsCommand)) return { decision: 'ask', reason: 'This may run any Conclave command.' };
  return undefined;
}

/** Whether `next` with these words answers that question with anything but a no. @param {string[]} words */
export const confirmsRevision = (words) =>
  words.some((word, at) => {
    const computed = ['--reply', '--answer'].includes(words[at - 1] ?? '') && COMPUTED.test(word);
    return computed || (CONFIRMING.test(word) && !(words[at - 1] === '--reply' && words[at + 1] === 'keep'));
  });

/** @param {string} name @param {string[]} words @param {string} cwd */
function calls(name, words, cwd) {
  const [command = '', subcommand] = name.split(' ');
  if (subcommand && !words.includes(subcommand)) return false;
  return launcherArguments(words).includes(command) || runsScript(`${command}.ts`, words, cwd);
}

/** @param {string} flag @param {string[]} words @param {string} cwd */
const passes = (flag, words, cwd) =>
  words.includes(flag) && Object.keys(ALLOWED).some((name) => calls(name, words, cwd));

/** @param {string[]} words */
function launcherArguments(words) {
  if (words.some((word) => /conclave\.mjs/i.test(word))) return words;
  if (!words.some((word) => LAUNCHER.test(word))) return [];
  // The bare name is also a folder's and a word of prose, so only what directly follows it, or a variable, counts.
  const plain = words.filter((word) => word !== '--');
  return plain.filter((_, at) => LAUNCHER.test(plain[at - 1] ?? '') || COMPUTED.test(plain[at - 1] ?? ''));
}

/**
 * A project may have a scripts/apply.ts of its own.
 * @param {string} file
 * @param {string[]} words
 * @param {string} cwd
 */
function runsScript(file, words, cwd) {
  if (!words.some((word) => /(^|\/)(node|tsx|bun|deno)(@|$)/.test(word))) return false;
  const folders = [cwd, ...words.filter((_, at) => words[at - 1] === 'cd')];
  const isOurs = (/** @type {string} */ folder, /** @type {string} */ script) =>
    /[$~]/.test(script) || fs.existsSync(resolve(cwd, folder, script, '../conclave.mjs'));
  const scripts = words.filter((word) => `/${word}`.endsWith(`/${file}`));
  // A quoted path with spaces arrives in pieces, so its folder cannot be looked up.
  const hinted = words.some((word) => /conclave|plugin_root/i.test(word));
  return scripts.some((script) => hinted || folders.some((folder) => isOurs(folder, script)));
}

/** @param {string[]} words */
function hidesItsCommand(words) {
  const fed = words.includes('xargs') && words.some((word) => /conclave\.mjs/i.test(word));
  return fed || words.some((word, at) => LAUNCHER.test(word) && COMPUTED.test(words[at + 1] ?? ''));
}
