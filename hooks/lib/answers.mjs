// Carries a subagent's last message to its step. No one event reports every ending, so four are heard.
import { join } from 'node:path';
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { post, unread } from '../../scripts/lib/run/store/inbox.mjs';
import { attemptKey, handOutMarker, liveRuns, readJsonLines, readRun } from './runs.mjs';

/**
 * @typedef {import('../hook.mjs').HookEvent} HookEvent
 * @typedef {{ run: import('./runs.mjs').LiveRun, hostStep: import('./runs.mjs').HostStep }} Waiting
 */

const SILENT = 'the subagent ended with no answer';
const NOTICE = /^<task-notification>\n<task-id>(\w+)<.*?^<\/task-notification>/gms;
const NOTICE_WITH_ANSWER = / finished<\/summary>.*<result>/s;

/**
 * The usual ending. One that says nothing is asked once more, while it still knows what it found.
 * @param {HookEvent} event
 */
export function onSubagentStop(event) {
  // Compaction ends as a subagent with no type, and its summary may well name a brief.
  const waiting = event.agent_type && waitingStep(event, () => promptsOf(event, event.agent_id));
  if (!waiting) return undefined;
  if (!event.last_assistant_message?.trim() && !event.stop_hook_active) {
    return { decision: 'block', reason: 'Your last message is your answer, and it was empty. Give it now.' };
  }
  return settle(waiting, event.last_assistant_message);
}

/** In auto mode the answer is a tool call's argument. @param {HookEvent} event */
export function onHandback(event) {
  const waiting = waitingStep(event, () => promptsOf(event, event.agent_id));
  if (waiting) settle(waiting, event.tool_input.message);
}

/**
 * A subagent in the foreground that ran out of turns, failed, was interrupted, or left no transcript to be known by.
 * @param {HookEvent} event
 */
export function onAgentResult(event) {
  const { tool_input: input, tool_response: response, error } = event;
  const waiting = waitingStep(event, () => String(input.prompt));
  if (!waiting) return;
  if (event.is_interrupt) fs.rmSync(handOutMarker(waiting.run, waiting.hostStep), { force: true });
  else if (response?.status === 'completed') settle(waiting, answerIn(response));
  // A host that misspelt the agent's name reads the error and tries again.
  else if (error && input.subagent_type === waiting.hostStep.agent) settle(waiting, undefined, error.slice(0, 300));
}

/** The host's copy of an answer, without the host's own notes around it. @param {Record<string, any>} response */
function answerIn({ turnLimit, content = [], harnessNoteCount = 0, harnessTailCount = 0 }) {
  /** @type {{ text?: string }[]} */
  const parts = turnLimit ? [] : content.slice(harnessNoteCount, content.length - harnessTailCount);
  return parts.map(({ text }) => text).join('\n');
}

/**
 * In the background the host only gets a notice. One that holds an answer fails no step: the host can hand that in.
 * @param {HookEvent} event
 */
export function onNotification(event) {
  for (const [notice, agent] of String(event.prompt).matchAll(NOTICE)) {
    const waiting = !NOTICE_WITH_ANSWER.test(notice) && waitingStep(event, () => promptsOf(event, agent));
    if (waiting) settle(waiting, undefined);
  }
}

/** @param {Waiting} waiting @param {string | undefined} text */
function settle({ run, hostStep: { step, attempt } }, text, reason = SILENT) {
  post(run, text?.trim() ? { type: 'answer', step, attempt, text } : { type: 'failure', step, attempt, reason });
}

/**
 * The step whose brief the prompts name last, since a continued subagent has had others, unless it has its answer.
 * @param {HookEvent} event
 * @param {() => string} prompts
 * @returns {Waiting | undefined}
 */
function waitingStep(event, prompts) {
  const runs = liveRuns(event);
  const text = runs.length > 0 ? prompts().replaceAll('\\', '/') : '';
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

/**
 * What the host has said to a subagent. What it read with its tools does not count.
 * @param {HookEvent} event
 * @param {string} [agent]
 */
function promptsOf({ agent_transcript_path, transcript_path }, agent) {
  const path = agent_transcript_path ?? join(transcript_path.replace(/\.jsonl$/, ''), `subagents/agent-${agent}.jsonl`);
  const said = readJsonLines(path).flatMap(({ type, message, attachment, isCompactSummary }) => {
    if (attachment?.type === 'queued_command') return attachment.prompt;
    return type === 'user' && !isCompactSummary ? message.content : [];
  });
  return said.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join('\n');
}
