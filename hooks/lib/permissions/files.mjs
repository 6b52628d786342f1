// What a run's subagents must read and edit lies outside the project, where the host would ask each time.
import { join, resolve } from 'node:path';
import { fs } from '../../../scripts/lib/base/builtins.mjs';
import { installRoot } from '../../../scripts/lib/base/places.mjs';
import { liveRuns, readRun } from '../runs.mjs';
import { namesBelow } from './paths.mjs';

/**
 * @typedef {import('../../hook.mjs').HookEvent} HookEvent
 * @typedef {import('../runs.mjs').LiveRun} LiveRun
 */

const READERS = ['Read', 'Grep', 'Glob'];
const EDITORS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
const OWN_TEXTS = ['skills', 'registry'].map((name) => join(installRoot, name));

/** @param {HookEvent} event @returns {import('./decide.mjs').Ruling | undefined} */
export function ruleOnFile(event) {
  const { file_path, notebook_path, path: searched, pattern } = event.tool_input;
  const globbed = event.tool_name === 'Glob' ? globRoot(searched ?? event.cwd, pattern) : searched;
  const path = file_path ?? notebook_path ?? globbed;
  if (typeof path !== 'string') return undefined;
  if (READERS.includes(event.tool_name) && mayRead(event, path)) {
    return { decision: 'allow', reason: "Conclave's own texts, or what a live run gives its subagents to read." };
  }
  if (EDITORS.includes(event.tool_name) && liveRuns(event).some((run) => mayEdit(run, path, event.cwd))) {
    return { decision: 'allow', reason: 'An edit in the worktree of a live Conclave run.' };
  }
  return undefined;
}

/** @param {HookEvent} event @param {string} path */
function mayRead(event, path) {
  const holds = (/** @type {string} */ folder) => namesBelow(folder, path, event.cwd);
  return (
    OWN_TEXTS.some(holds) ||
    liveRuns(event).some(
      (run) =>
        [join(run.project.store, 'runs', run.id), worktreesOf(run)].some(holds) || offeredFolders(run).some(holds),
    )
  );
}

/** Snapshots and dependencies. The user's own tree stays under the user's own rules. @param {LiveRun} run */
function offeredFolders(run) {
  const { start, hostSteps } = readRun(run);
  return [...new Set(hostSteps.flatMap(({ folders = [] }) => folders))].filter((folder) => folder !== start?.root);
}

/** @param {LiveRun} run @param {string} path @param {string} cwd */
function mayEdit(run, path, cwd) {
  const [, ...names] = namesBelow(worktreesOf(run), path, cwd) ?? [];
  // A worktree's installed packages are hard links to the user's own.
  const shared = () => (fs.statSync(resolve(cwd, path), { throwIfNoEntry: false })?.nlink ?? 1) > 1;
  return names.length > 0 && !names.some((name) => /^\.git[. ]*$/i.test(name)) && !shared();
}

/** @param {LiveRun} run */
const worktreesOf = ({ project, id }) => join(project.state, 'worktrees', id);

/** The folder below which a pattern stays, if there is one. @param {string} folder @param {string} pattern */
function globRoot(folder, pattern) {
  if (/\.\.|^~|[{,][/\\~]/.test(pattern)) return undefined;
  return resolve(folder, pattern.replace(/[^/\\]*[*?[{(][\s\S]*/, ''));
}
