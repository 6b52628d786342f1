// Carries a subagent's last message to its step. No one event reports every ending, so four are heard.
// The host's copy, in a tool result or a notice, is never taken: it is escaped, and may be what was said mid-work.
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { post } from '../../scripts/lib/run/store/inbox.mjs';
import { handOutMarker, liveRuns } from './runs.mjs';
import { noteStep, stepNamedIn, stepOfSubagent } from './waiting-step.mjs';

/** @typedef {import('../hook.mjs').HookEvent} HookEvent */

const SILENT = 'the subagent ended with no answer';

/**
 * The usual ending. One that says nothing is asked once more, while it still knows what it found.
 * @param {HookEvent} event
 */
export function onSubagentStop(event) {
  // Compaction ends as a subagent with no type, and its summary may well name a brief.
  const waiting = event.agent_type && stepOfSubagent(event, event.agent_id);
  if (!waiting) return undefined;
  if (!event.last_assistant_message?.trim() && !event.stop_hook_active) {
    return { decision: 'block', reason: 'Your last message is your answer, and it was empty. Give it now.' };
  }
  return settle(waiting, event.last_assistant_message);
}

/** In auto mode the answer is a tool call's argument. @param {HookEvent} event */
export function onHandback(event) {
  const waiting = stepOfSubagent(event, event.agent_id);
  if (waiting) settle(waiting, event.tool_input.message);
}

/**
 * A subagent in the foreground that ran out of turns, failed or was interrupted, or one that starts in the background.
 * @param {HookEvent} event
 */
export function onAgentResult(event) {
  const { tool_input: input, tool_response: response, error } = event;
  const waiting = stepNamedIn(String(input.prompt), liveRuns(event));
  if (!waiting) return;
  if (event.is_interrupt) fs.rmSync(handOutMarker(waiting.run, waiting.hostStep), { force: true });
  else if (response?.status === 'async_launched') noteStep(waiting, response.agentId);
  else if (response?.status === 'completed') settle(waiting, undefined);
  // A host that misspelt the agent's name reads the error and tries again.
  else if (error && input.subagent_type === waiting.hostStep.agent) settle(waiting, undefined, error.slice(0, 300));
}

/** The same endings in the background, where the host only gets a notice. @param {HookEvent} event */
export function onNotification(event) {
  for (const [, agent] of String(event.prompt).matchAll(/^<task-notification>\n<task-id>(\w+)</gm)) {
    const waiting = stepOfSubagent(event, agent);
    if (waiting) settle(waiting, undefined);
  }
}

/** @param {import('./waiting-step.mjs').Waiting} waiting @param {string | undefined} text */
function settle({ run, hostStep: { step, attempt } }, text, reason = SILENT) {
  post(run, text?.trim() ? { type: 'answer', step, attempt, text } : { type: 'failure', step, attempt, reason });
}
