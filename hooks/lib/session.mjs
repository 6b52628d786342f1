// When a session starts, resumes or is compacted: makes `next` enough to go on with a run, and says so.
import { join } from 'node:path';
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { readOptional } from '../../scripts/lib/base/optional-file.mjs';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';
import { handOutMarker, liveRuns, namesIn, readRun, sessionProject } from './runs.mjs';

/**
 * @typedef {import('../hook.mjs').HookEvent} HookEvent
 * @typedef {import('./runs.mjs').LiveRun} LiveRun
 */

const MAX_REMINDERS = 3;
const FORGOTTEN_AFTER_MS = 7 * 86_400_000;

/** @param {HookEvent} event */
export function resumeRuns(event) {
  const reminders = liveRuns(event).flatMap((run) => {
    const { start, open } = readRun(run);
    if (!start?.host) return [];
    const own = start.host.session === event.session_id;
    if (event.source === 'startup' || event.source === 'resume') {
      for (const hostStep of open) takeBackIfOrphaned(handOutMarker(run, hostStep), own);
    }
    const here = own || start.root === sessionProject(event).root;
    return here && isRecent(run) && !hasOtherHost(run) ? reminder(run, start, own || event.source === 'compact') : [];
  });
  if (reminders.length === 0) return undefined;
  const additionalContext = reminders.slice(0, MAX_REMINDERS).join('\n');
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } };
}

/**
 * Subagents die with their host. Where a host does not tell its process id, only the run's own session knows.
 * @param {string} marker
 * @param {boolean} own
 */
function takeBackIfOrphaned(marker, own) {
  const host = hostIn(marker);
  if (host ? !isOtherLiveHost(host) : own) fs.rmSync(marker, { force: true });
}

/** @param {LiveRun} run */
function hasOtherHost({ state }) {
  return namesIn(join(state, 'handed')).some((name) => isOtherLiveHost(hostIn(join(state, 'handed', name))));
}

/** @param {string} marker */
const hostIn = (marker) => Number(readOptional(marker));

/** A restarted container may give the new host its predecessor's id. @param {number} pid */
function isOtherLiveHost(pid) {
  try {
    return pid > 0 && pid !== Number(process.env.CLAUDE_PID) && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** @param {LiveRun} run */
const isRecent = ({ state }) => Date.now() - fs.statSync(join(state, 'journal.jsonl')).mtimeMs < FORGOTTEN_AFTER_MS;

/**
 * @param {LiveRun} run
 * @param {import('../../scripts/lib/run/store/journal.ts').Start} start
 * @param {boolean} underWay
 */
function reminder({ id }, { command, subject }, underWay) {
  const skill = join(installRoot, 'skills', command, 'SKILL.md');
  return [
    `Conclave's ${command} run ${id}, on ${JSON.stringify(subject)}, is unfinished.`,
    underWay ? 'To go on,' : 'Mention it to the user once. If they want to go on,',
    `run \`node "${launcherPath}" next ${id}\` and do what it prints; \`cancel\` in place of \`next\` drops it.`,
    "Questions and approvals are the user's to answer.",
    ...(fs.existsSync(skill) ? [`Its skill: ${skill}`] : []),
  ].join(' ');
}
