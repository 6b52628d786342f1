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

/** A subagent in the foreground that ran out of turns, failed or was interrupted. @param {HookEvent} event */
export function onAgentResult(event) {
  const { tool_input: input, tool_response: response, error } = event;
  const waiting = waitingStep(event, () => String(input.prompt));
  if (!waiting) return;
  if (event.is_interrupt) fs.rmSync(handOutMarker(waiting.run, waiting.hostStep), { force: true });
  else if (response?.status === 'completed') settle(waiting, undefined);
  // A host that misspelt the agent's name reads the error and tries again.
  else if (error && input.subagent_type === waiting.hostStep.agent) settle(waiting, undefined, error.slice(0, 300));
}

/** The same in the background, where the host only gets a notice. @param {HookEvent} event */
export function onNotification(event) {
  for (const [, agent] of String(event.prompt).matchAll(/^<task-notification>\n<task-id>(\w+)</gm)) {
    const waiting = waitingStep(event, () => promptsOf(event, agent));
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
    const { hostSteps, open } = readRun(run);
    return hostSteps.flatMap((hostStep) => {
      const brief = hostStep.brief.replaceAll('\\', '/');
      const at = text.lastIndexOf(brief.slice(brief.lastIndexOf(run.id)));
      return hostStep.kind === 'agent' && at >= 0 ? { run, hostStep, at, isOpen: open.includes(hostStep) } : [];
    });
  });
  const [last] = named.sort((a, b) => b.at - a.at);
  return last?.isOpen && !isAnswered(last) ? last : undefined;
}

/** @param {Waiting} waiting */
function isAnswered({ run, hostStep }) {
  const posted = unread(run).flatMap(readJsonLines);
  const saved = fs.statSync(hostStep.answer, { throwIfNoEntry: false })?.size;
  return Boolean(saved) || posted.some((message) => attemptKey(message) === attemptKey(hostStep));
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
