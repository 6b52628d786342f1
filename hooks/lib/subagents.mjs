// What the host has said to a subagent, and what that has answered. A session may keep no transcripts, so the hooks
// keep their own notes with each run, by the subagent's id.
import { dirname, join } from 'node:path';
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { readOptional } from '../../scripts/lib/base/optional-file.mjs';
import { readJsonLines, readRun } from './runs.mjs';

/**
 * @typedef {import('../hook.mjs').HookEvent} HookEvent
 * @typedef {import('./runs.mjs').LiveRun} LiveRun
 */

/**
 * What the subagent read with its tools does not count.
 * @param {HookEvent} event
 * @param {LiveRun[]} runs
 * @param {string} [agent]
 */
export function promptsOf(event, runs, agent = '') {
  if (runs.length === 0) return '';
  return promptsInTranscript(event, agent) || runs.map((run) => readOptional(noteOf(run, agent, 'prompts'))).join('');
}

/** @param {LiveRun[]} runs @param {string} agent @param {string} prompt */
export function notePrompt(runs, agent, prompt) {
  for (const run of runs) if (prompt.includes(run.id)) note(noteOf(run, agent, 'prompts'), `${prompt}\n`, 'a');
}

/**
 * In the foreground, the host tells which prompt had which id only after the subagent has ended.
 * @param {HookEvent} event
 * @param {LiveRun[]} runs
 * @param {string} text
 */
export function keepAnswer(event, runs, text) {
  const wantsRole = (/** @type {LiveRun} */ run) => readRun(run).open.some(({ agent }) => agent === event.agent_type);
  for (const run of runs.filter(wantsRole)) note(noteOf(run, String(event.agent_id), 'answer'), text, 'w');
}

/** @param {LiveRun} run @param {string} agent */
export function takeKeptAnswer(run, agent) {
  const path = noteOf(run, agent, 'answer');
  const text = readOptional(path);
  fs.rmSync(path, { force: true });
  return text;
}

/** @param {LiveRun} run @param {string} agent @param {'prompts' | 'answer'} kind */
const noteOf = ({ state }, agent, kind) => join(state, 'subagents', `${encodeURIComponent(agent)}.${kind}`);

/** @param {string} path @param {string} text @param {'a' | 'w'} flag */
function note(path, text, flag) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { flag });
}

/** @param {HookEvent} event @param {string} agent */
function promptsInTranscript({ agent_transcript_path, transcript_path }, agent) {
  const path = agent_transcript_path ?? join(transcript_path.replace(/\.jsonl$/, ''), `subagents/agent-${agent}.jsonl`);
  const said = readJsonLines(path).flatMap(({ type, message, attachment, isCompactSummary }) => {
    if (attachment?.type === 'queued_command') return attachment.prompt;
    return type === 'user' && !isCompactSummary ? message.content : [];
  });
  return said.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join('\n');
}
