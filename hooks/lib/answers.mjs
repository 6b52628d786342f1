// Carries a subagent's last message to its step. No one event reports every ending, so four are heard.
// The host's copy, in a tool result or a notice, is never taken: it is escaped, and may be what was said mid-work.
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { post, unread } from '../../scripts/lib/run/store/inbox.mjs';
import { attemptKey, handOutMarker, liveRuns, readJsonLines, readRun } from './runs.mjs';
import { keepAnswer, notePrompt, promptsOf, takeKeptAnswer } from './subagents.mjs';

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
  if (!event.agent_type) return undefined;
  if (event.last_assistant_message?.trim()) return deliver(event, event.last_assistant_message);
  const runs = liveRuns(event);
  const waiting = waitingStep(runs, promptsOf(event, runs, event.agent_id));
  if (!waiting) return undefined;
  if (event.stop_hook_active) return settle(waiting, undefined);
  return { decision: 'block', reason: 'Your last message is your answer, and it was empty. Give it now.' };
}

/** In auto mode the answer is a tool call's argument. @param {HookEvent} event */
export const onHandback = (event) => deliver(event, event.tool_input.message);

/**
 * A subagent that starts in the background, or one in the foreground that has ended in any way.
 * @param {HookEvent} event
 */
export function onAgentResult(event) {
  const { tool_input: input, tool_response: response, error } = event;
  const runs = liveRuns(event);
  if (response?.status === 'async_launched') notePrompt(runs, response.agentId, String(input.prompt));
  const waiting = waitingStep(runs, String(input.prompt));
  if (!waiting) return;
  if (event.is_interrupt) fs.rmSync(handOutMarker(waiting.run, waiting.hostStep), { force: true });
  else if (response?.status === 'completed') settle(waiting, takeKeptAnswer(waiting.run, response.agentId));
  // A host that misspelt the agent's name reads the error and tries again.
  else if (error && input.subagent_type === waiting.hostStep.agent) settle(waiting, undefined, error.slice(0, 300));
}

/** @param {HookEvent} event */
export const onMessageSent = (event) =>
  notePrompt(liveRuns(event), event.tool_input.to, String(event.tool_input.message));

/** An ending in the background, where the host only gets a notice. @param {HookEvent} event */
export function onNotification(event) {
  const runs = liveRuns(event);
  for (const [, agent = ''] of String(event.prompt).matchAll(/^<task-notification>\n<task-id>(\w+)</gm)) {
    const waiting = waitingStep(runs, promptsOf(event, runs, agent));
    if (waiting) settle(waiting, takeKeptAnswer(waiting.run, agent));
  }
}

/** @param {HookEvent} event @param {string} text */
function deliver(event, text) {
  const runs = liveRuns(event);
  const prompts = promptsOf(event, runs, event.agent_id);
  const waiting = waitingStep(runs, prompts);
  if (waiting) settle(waiting, text);
  else if (!prompts) keepAnswer(event, runs, text);
}

/** @param {Waiting} waiting @param {string | undefined} text */
function settle({ run, hostStep: { step, attempt } }, text, reason = SILENT) {
  post(run, text?.trim() ? { type: 'answer', step, attempt, text } : { type: 'failure', step, attempt, reason });
}

/**
 * The step whose brief the prompts name last, since a continued subagent has had others, unless it has its answer.
 * @param {import('./runs.mjs').LiveRun[]} runs
 * @param {string} prompts
 * @returns {Waiting | undefined}
 */
function waitingStep(runs, prompts) {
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
