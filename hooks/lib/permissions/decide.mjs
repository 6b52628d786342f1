/**
 * @typedef {import('../../hook.mjs').HookEvent} HookEvent
 * @typedef {{ decision: 'allow' | 'ask', reason: string }} Ruling
 */

/** Rules on a tool call. With no ruling, the user's own permission settings apply. @param {HookEvent} event */
export async function decide(event) {
  const ruling = await rule(event);
  if (!ruling) return undefined;
  const { decision: permissionDecision, reason: permissionDecisionReason } = ruling;
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

/** @param {HookEvent} event @returns {Promise<Ruling | undefined>} */
async function rule(event) {
  const { command } = event.tool_input;
  if (typeof command !== 'string') return (await import('./files.mjs')).ruleOnFile(event);
  const mayBeOurs = /conclave|\.mjs|\.ts\b/i.test(command.replace(/['"\\]/g, ''));
  return mayBeOurs ? (await import('./commands.mjs')).ruleOnCommand(event, command) : undefined;
}
