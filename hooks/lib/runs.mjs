// As much of the run store as a hook needs, read without the engine and its packages.
import { join } from 'node:path';
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { readOptional } from '../../scripts/lib/base/optional-file.mjs';
import { findProject } from '../../scripts/lib/base/places.mjs';

/**
 * @typedef {import('../hook.mjs').HookEvent} HookEvent
 * @typedef {import('../../scripts/lib/run/store/journal.ts').Entry} Entry
 * @typedef {import('../../scripts/lib/run/store/journal.ts').HostStep} HostStep
 * @typedef {{ id: string, state: string, project: import('../../scripts/lib/base/places.mjs').Project }} LiveRun
 */

/** The project that the user opened. The host's shell may have left it since. @param {HookEvent} event */
export const sessionProject = ({ cwd }) => findProject(process.env.CLAUDE_PROJECT_DIR || cwd);

/** The unfinished runs of the session's project and of the shell's, newest first. @param {HookEvent} event */
export function liveRuns(event) {
  const [opened, current] = [sessionProject(event), findProject(event.cwd)];
  return (opened.state === current.state ? [opened] : [opened, current]).flatMap((project) =>
    namesIn(join(project.state, 'runs'))
      .reverse()
      .map((id) => ({ id, project, state: `${project.state}/runs/${id}` }))
      .filter(({ state }) => !fs.existsSync(`${state}/result.json`) && fs.existsSync(`${state}/journal.jsonl`)),
  );
}

/** How a run began, all that it has offered the host, and which of that still waits. @param {LiveRun} run */
export function readRun({ state }) {
  /** @type {Entry[]} */
  const entries = readJsonLines(join(state, 'journal.jsonl'));
  const hostSteps = entries.filter((entry) => entry.type === 'offer');
  const closed = new Set(
    entries.map((entry) => {
      if (entry.type === 'answer' || entry.type === 'failure') return attemptKey(entry);
      return entry.type === 'result' && entry.step;
    }),
  );
  return {
    start: entries.find((entry) => entry.type === 'start'),
    hostSteps,
    open: hostSteps.filter((hostStep) => !closed.has(attemptKey(hostStep)) && !closed.has(hostStep.step)),
  };
}

/**
 * The file that says a step is handed out. It holds the host's process id.
 * @param {LiveRun} run
 * @param {HostStep} hostStep
 */
export const handOutMarker = ({ state }, hostStep) => join(state, 'handed', encodeURIComponent(attemptKey(hostStep)));

/** @param {{ step: string, attempt: number }} asked */
export const attemptKey = ({ step, attempt }) => `${step}#${attempt}`;

/** @param {string} folder */
export const namesIn = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []);

/** The whole lines of a file that someone may be writing. Damage is the engine's to report. @param {string} path */
export function readJsonLines(path) {
  const lines = readOptional(path).split('\n');
  return lines.flatMap((line) => {
    try {
      return JSON.parse(line) ?? [];
    } catch {
      return [];
    }
  });
}
