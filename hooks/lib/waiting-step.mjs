// Which step a subagent works on. No event says so: the brief that the host named to it does.
import { dirname, join } from 'node:path';
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { unread } from '../../scripts/lib/run/store/inbox.mjs';
import { attemptKey, liveRuns, readIfThere, readJsonLines, readRun } from './runs.mjs';

/**
 * @typedef {import('../hook.mjs').HookEvent} HookEvent
 * @typedef {import('./runs.mjs').LiveRun} LiveRun
 * @typedef {{ run: LiveRun, hostStep: import('./runs.mjs').HostStep }} Waiting
 */

/** @param {HookEvent} event @param {string} [agent] */
export function stepOfSubagent(event, agent = '') {
  const runs = liveRuns(event);
  if (runs.length === 0) return undefined;
  return stepNamedIn(promptsOf(event, agent) || runs.map((run) => readIfThere(noteOf(run, agent))).join('\n'), runs);
}

/**
 * The step whose brief the text names last, since a continued subagent has had others, unless it has its answer.
 * @param {string} prompts
 * @param {LiveRun[]} runs
 * @returns {Waiting | undefined}
 */
export function stepNamedIn(prompts, runs) {
  const text = prompts.replaceAll('\\', '/');
  const named = runs.flatMap((run) => {
    // The worker records a message before it removes it, so in this order no message is missed in both places.
    const posted = unread(run).flatMap(readJsonLines).map(attemptKey);
    const { hostSteps, open } = readRun(run);
    return hostSteps.flatMap((hostStep) => {
      const brief = hostStep.brief.replaceAll('\\', '/');
      const at = text.lastIndexOf(brief.slice(brief.lastIndexOf(run.id)));
      const isOpen = open.includes(hostStep) && !posted.includes(attemptKey(hostStep));
      return hostStep.kind === 'agent' && at >= 0 ? { run, hostStep, at, isOpen } : [];
    });
  });
  const [last] = named.sort((a, b) => b.at - a.at);
  return last?.isOpen && !fs.statSync(last.hostStep.answer, { throwIfNoEntry: false })?.size ? last : undefined;
}

/** In the foreground, the host tells a subagent's id only after it has ended. @param {HookEvent} event */
export function onBriefRead(event) {
  const waiting = stepNamedIn(event.tool_input.file_path, liveRuns(event));
  if (waiting && waiting.hostStep.agent === event.agent_type) noteStep(waiting, event.agent_id);
}

/**
 * For a session that keeps no transcripts. It cannot continue a subagent either, so the first step stands.
 * @param {Waiting} waiting
 * @param {string} [agent]
 */
export function noteStep({ run, hostStep }, agent = '') {
  const note = noteOf(run, agent);
  fs.mkdirSync(dirname(note), { recursive: true });
  if (!fs.existsSync(note)) fs.writeFileSync(note, hostStep.brief);
}

/** @param {LiveRun} run @param {string} agent */
const noteOf = ({ state }, agent) => join(state, 'subagents', `agent-${encodeURIComponent(agent)}`);

/**
 * What the host has said to a subagent. What it read with its tools does not count.
 * @param {HookEvent} event
 * @param {string} agent
 */
function promptsOf({ agent_transcript_path, transcript_path }, agent) {
  const path = agent_transcript_path ?? join(transcript_path.replace(/\.jsonl$/, ''), `subagents/agent-${agent}.jsonl`);
  const said = readJsonLines(path).flatMap(({ type, message, attachment, isCompactSummary }) => {
    if (attachment?.type === 'queued_command') return attachment.prompt;
    return type === 'user' && !isCompactSummary ? message.content : [];
  });
  return said.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join('\n');
}
