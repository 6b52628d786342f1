import { execFileSync } from 'node:child_process';
import { launcherPath } from '../scripts/lib/base/places.mjs';
import { HOOK } from '../tests/hooks/support.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { bareNode, ratio } from './measure.ts';

const EVENTS = {
  'a session starts': { hook_event_name: 'SessionStart', source: 'startup' },
  'before a command': {
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'npx vitest a.test.ts' },
  },
  'before one of ours': {
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: `node "${launcherPath}" status` },
  },
  'before a read': { hook_event_name: 'PreToolUse', tool_name: 'Read', tool_input: { file_path: 'README.md' } },
  'after a command': { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } },
  'a subagent ends': { hook_event_name: 'SubagentStop', agent_type: 'Explore' },
};

export default async function* () {
  const box = sandbox();
  for (const [name, event] of Object.entries(EVENTS)) {
    const input = JSON.stringify({ cwd: box.root, session_id: 'bench', ...event });
    yield await ratio({
      name: `the hook, ${name}`,
      work: () => execFileSync(process.execPath, [HOOK], { input, env: box.env }),
      beside: { name: 'node -e 0', work: bareNode },
      atMost: 2,
      pairs: 21,
    });
  }
}
