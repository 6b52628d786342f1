// The entry of every hook. It runs before most tool calls, so it loads only what the event needs, and no package.
import { fs } from '../scripts/lib/base/builtins.mjs';

/**
 * What a host sends on stdin, as far as we read it.
 * @typedef {object} HookEvent
 * @property {string} hook_event_name
 * @property {string} cwd
 * @property {string} session_id
 * @property {string} transcript_path
 * @property {string} [source] Why a session starts.
 * @property {string} [prompt]
 * @property {string} tool_name
 * @property {Record<string, any>} tool_input
 * @property {Record<string, any>} [tool_response]
 * @property {string} [error]
 * @property {boolean} [is_interrupt]
 * @property {string} [agent_id] Set inside a subagent, as is the next.
 * @property {string} [agent_type]
 * @property {string} [agent_transcript_path]
 * @property {string} [last_assistant_message]
 * @property {boolean} [stop_hook_active]
 */

try {
  const output = await handle(JSON.parse(fs.readFileSync(0, 'utf8')));
  if (output) process.stdout.write(JSON.stringify(output));
} catch (error) {
  // Without its hooks Conclave is only less convenient, which is no reason to disturb the host.
  if (process.env.CONCLAVE_DEBUG) console.error(error);
}

/** @param {HookEvent} event @returns {Promise<object | void>} */
async function handle(event) {
  const answers = () => import('./lib/answers.mjs');
  switch (event.hook_event_name) {
    case 'SessionStart':
      return (await import('./lib/session.mjs')).resumeRuns(event);
    case 'PreToolUse':
      if (event.tool_name === 'SubagentHandback') return (await answers()).onHandback(event);
      return (await import('./lib/permissions/decide.mjs')).decide(event);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      if (event.tool_name === 'Agent') return (await answers()).onAgentResult(event);
      if (event.tool_name === 'SendMessage') return (await answers()).onMessageSent(event);
      return (await import('./lib/failures.mjs')).watchFailures(event);
    case 'SubagentStop':
      return (await answers()).onSubagentStop(event);
    case 'UserPromptSubmit':
      if (event.prompt?.includes('<task-notification>')) return (await answers()).onNotification(event);
  }
}
