// Rules on a shell command that may be one of ours. `allow` needs certainty; for `ask` a suspicion is enough.
import { resolve } from 'node:path';
import { fs } from '../../../scripts/lib/base/builtins.mjs';
import { launcherPath } from '../../../scripts/lib/base/places.mjs';
import { sessionProject } from '../runs.mjs';
import { ALLOWED, readUsage } from './list.mjs';
import { namesBelow } from './paths.mjs';
import { plainWords } from './shell.mjs';
import { confirmsRevision, suspect } from './suspect.mjs';

/**
 * @typedef {import('../../hook.mjs').HookEvent} HookEvent
 * @typedef {import('./decide.mjs').Ruling} Ruling
 */

/** @param {HookEvent} event @param {string} command @returns {Ruling | undefined} */
export function ruleOnCommand(event, command) {
  const [program, script, ...words] = (event.tool_name === 'Bash' && plainWords(command)) || [];
  const ours = program === 'node' && script && namesBelow(launcherPath, script, event.cwd)?.length === 0;
  const name = ours && Object.keys(ALLOWED).find((key) => key.split(' ').every((word, at) => words[at] === word));
  if (!name || (name === 'next' && confirmsRevision(words))) return suspect(command, event.cwd);

  const values = valuesOf(readUsage(ALLOWED[name] ?? ''), words.slice(name.split(' ').length));
  if (!values) {
    const reason = 'Not every argument here is one that Conclave allows unasked.';
    return suspect(command, event.cwd) ?? { decision: 'ask', reason };
  }
  if (!values.every(({ kind, value }) => isHarmless(kind, value, event))) {
    return { decision: 'ask', reason: 'This names a file outside the project, or one that it would overwrite.' };
  }
  // A run's own subagents have no business steering it.
  if (event.agent_type?.startsWith('conclave:') || event.tool_input.dangerouslyDisableSandbox) return undefined;
  return isInProject('.', event) ? { decision: 'allow', reason: "One of Conclave's routine commands." } : undefined;
}

/**
 * Each value with its kind, or undefined if a flag or an argument is not listed.
 * @param {Map<string, string[]>} usage
 * @param {string[]} args
 */
function valuesOf(usage, args) {
  const groups = [{ flag: '', given: /** @type {string[]} */ ([]) }];
  for (const word of args.flatMap((arg) => /^(--[\w-]+)=([^-].*)$/s.exec(arg)?.slice(1) ?? arg)) {
    if (word.startsWith('-') && word !== '-') groups.push({ flag: word, given: [] });
    else groups.at(-1)?.given.push(word);
  }
  // A flag that lacks its value would take the next flag as that, and shift the meaning of all that follows.
  const lacksValue = (/** @type {string} */ flag) => flag !== '' && /^[A-Z]/.test(usage.get(flag)?.[0] ?? '');
  if (groups.some(({ flag, given }) => !usage.has(flag) || (given.length === 0 && lacksValue(flag)))) return undefined;

  const values = groups.flatMap(({ flag, given }) => {
    const kinds = usage.get(flag) ?? [];
    const period = kinds.at(-1) === '...' ? kinds.length - 1 : Number.POSITIVE_INFINITY;
    return given.map((value, at) => ({ value, kind: kinds[at % period] ?? usage.get('')?.[0] ?? '' }));
  });
  return values.every(({ kind }) => kind) ? values : undefined;
}

/** @param {string} kind @param {string} value @param {HookEvent} event */
function isHarmless(kind, value, event) {
  const exists = (/** @type {string} */ path) => path.startsWith('~/') || fs.existsSync(resolve(event.cwd, path));
  if (kind === 'TEXT' || kind === '[TEXT]') return true;
  if (kind === 'OUTPUT') return /\.(html|sarif)$/.test(value) && !exists(value) && isInProject(value, event);
  const words = [value, ...value.split(/[\s'"=@]+/)].filter((word) => /\w/.test(word));
  const paths = kind === 'ARGS' ? words.filter(exists) : [value];
  return paths.every((path) => isInProject(path, event));
}

/** @param {string} path @param {HookEvent} event */
function isInProject(path, event) {
  const { root, store } = sessionProject(event);
  const inStore = () =>
    !fs.lstatSync(store, { throwIfNoEntry: false })?.isSymbolicLink() && namesBelow(store, path, event.cwd);
  return Boolean(namesBelow(root, path, event.cwd) || inStore());
}
