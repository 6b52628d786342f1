import { join } from 'node:path';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { ASK, FILES } from '../council/table.ts';
import { sandbox } from '../support/sandbox.ts';

export const HOOK = join(installRoot, 'hooks/hook.mjs');

/** Runs the hook as a host does. Resolves with its output, or null if it was silent. */
export async function hook(box, name, fields, env) {
  const event = { hook_event_name: name, session_id: 'mine', cwd: box.root, ...fields };
  const { code, stdout, stderr } = await box.exec('node', [HOOK], {
    input: JSON.stringify(event),
    env: { CONCLAVE_DEBUG: '1', ...env },
  });
  if (code !== 0 || stderr) throw new Error(`The hook exited with ${code}: ${stderr}`);
  return stdout ? JSON.parse(stdout) : null;
}

/** A council whose three subagents have been handed out. */
export async function waitingCouncil(env, box = sandbox({ files: FILES })) {
  const hosted = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'mine', ...env };
  const { run, steps } = (await box.conclave([...ASK, '--host', '--yes', '--json'], { env: hosted })).json;
  return { box, run, steps, next: async () => (await box.conclave(['next', run, '--json'], { env: hosted })).json };
}
