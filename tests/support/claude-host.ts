// Runs the real Claude Code with this plugin. Only the model is scripted: it does what our commands print.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { scriptedModel } from './claude-host/model.ts';
import { modelServer } from './model-server.ts';
import { installCli } from './real-clis.ts';

/**
 * Plays one session, from what the user types to the host's last words.
 *
 * - `prompt`: what the user types, such as `/council Which database?`.
 * - `start`: the host's first command, as shell text after the launcher. Without it, the host runs the `next` that it
 *   was reminded of.
 * - `play(step)`: as for `playHost`. A subagent's step also has `use(tool, input, text?)`, which makes a real tool call and
 *   resolves with its result. A subagent that returns null says nothing, and an Error is
 *   its API's. `PAUSE` kills the host.
 * - `after(output, conclave)`: what the host does with the result, such as `conclave('apply RUN')`.
 * - `background`: subagents run in the background, as they do in an interactive session.
 * - `allow`: the user's own permission rules. `permit(prompt)` answers a permission prompt; by default yes.
 * - `resume`: an earlier result's `session`. `plugin`: the plugin's folder, or null if it is installed.
 * - `flags`: more of Claude Code's own.
 *
 * Resolves with `{text, run, session, steps, outputs, calls, prompts, turns}`: `outputs` are what our commands printed,
 * `calls` the host's own tool calls, and `prompts` the permission prompts, its subagents' too. Both are `{name, input}`.
 */
export async function claudeHost(box, options) {
  const { prompt, allow = [], permit = () => true, resume, plugin = installRoot, flags = [] } = options;
  const seen = { session: resume ?? randomUUID(), steps: [], outputs: [], calls: [], prompts: [] };
  const { promise: outcome, ...settle } = deferred();
  const user = { replies: [], leave: settle.resolve };
  const model = scriptedModel(box, options, seen, user);
  const server = await modelServer((turn) =>
    model(turn).catch((fault) => settle.reject(fault) ?? 'The script failed.'),
  );

  const host = startClaude(box, server, [
    ...[resume ? '--resume' : '--session-id', seen.session],
    ...flags,
    ...(plugin ? ['--plugin-dir', plugin] : []),
    ...(allow.length > 0 ? ['--allowedTools', ...allow] : []),
  ]);
  host.exited.then((stderr) => settle.reject(new Error(`Claude Code ended early.\n${stderr}`)));
  host.onEvent((event) => {
    if (event.request?.subtype === 'can_use_tool') {
      const asked = { name: event.request.tool_name, input: event.request.input };
      seen.prompts.push(asked);
      host.decide(event, permit(asked));
    }
    if (event.type !== 'result') return;
    if (event.is_error) settle.reject(new Error(`Claude Code failed: ${JSON.stringify(event)}`));
    else if (user.replies.length > 0) host.type(user.replies.shift());
    else if (user.satisfied) settle.resolve({ text: event.result });
  });
  host.type(prompt);

  try {
    const { text } = await outcome;
    return { ...seen, text, turns: server.turns };
  } finally {
    await host.end(user.satisfied);
    server.close();
  }
}

function startClaude(box, server, args) {
  rmSync(join(box.bin, 'claude'), { force: true });
  const streaming = ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];
  const prompting = ['--permission-mode', 'manual', '--permission-prompt-tool', 'stdio'];
  const child = spawn(installCli(box, 'claude', server), [...streaming, ...prompting, ...args], {
    cwd: box.root,
    env: {
      ...box.env,
      SHELL: join(box.bin, 'bash'),
      CLAUDE_CODE_TMPDIR: box.env.TMPDIR,
      XDG_RUNTIME_DIR: box.env.TMPDIR,
    },
  });
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let stderr = '';
  child.stdin.on('error', () => {});
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  const exited = new Promise((done) => child.once('exit', () => done(stderr)));
  return {
    exited,
    onEvent: (listener) => createInterface({ input: child.stdout }).on('line', (line) => listener(JSON.parse(line))),
    type: (content) => send({ type: 'user', message: { role: 'user', content } }),
    decide({ request_id, request }, yes) {
      const response = yes ? { behavior: 'allow', updatedInput: request.input } : { behavior: 'deny', message: 'No.' };
      send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
    },
    end(gently) {
      if (gently) child.stdin.end();
      else child.kill('SIGKILL');
      return exited;
    },
  };
}

function deferred() {
  const settle = {};
  return Object.assign(settle, {
    promise: new Promise((resolve, reject) => Object.assign(settle, { resolve, reject })),
  });
}
