import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { block } from '../support/scripted.ts';
import { HOOK, hook, waitingCouncil } from './support.ts';

const ids = (steps) => steps.map(({ id }) => id);

test('with nothing to do, or input that makes no sense, the hook is silent and leaves nothing behind', async () => {
  const box = sandbox();
  const names = ['SessionStart', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'SubagentStop', 'UserPromptSubmit'];
  const sound = {
    cwd: box.root,
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
    agent_type: 'Explore',
    prompt: 'Hi',
  };
  const events = names.flatMap((hook_event_name) => [{ hook_event_name }, { hook_event_name, ...sound }]);

  for (const input of ['', '{', 'null', ...events.map((event) => JSON.stringify(event))]) {
    expect(await box.exec('node', [HOOK], { input }), input).toMatchObject({ code: 0, stdout: '', stderr: '' });
  }
  expect((await box.exec('find', [box.home, '-type', 'f'])).stdout.trim()).toBe(join(box.home, '.gitconfig'));
});

describe('answers', () => {
  /** Gives a subagent a transcript, and returns the fields of its events. */
  function subagent(box, ...contents) {
    const lines = contents.map((content) => JSON.stringify({ type: 'user', message: { content } }));
    box.write({ '../session/subagents/agent-a1.jsonl': `${lines.join('\n')}\n{"torn` });
    return { agent_id: 'a1', agent_type: 'conclave:councillor', transcript_path: join(box.top, 'session.jsonl') };
  }

  test('a handback is the answer, and the empty ending after it changes nothing', async () => {
    const { box, steps, next } = await waitingCouncil();
    const agent = subagent(box, `Follow the brief in ${steps[1].brief}`, [
      { type: 'tool_result', content: steps[2].brief },
    ]);
    const tool_input = { message: block({ choice: 'sqlite' }) };

    await hook(box, 'PreToolUse', { ...agent, tool_name: 'SubagentHandback', tool_input });

    expect(await hook(box, 'SubagentStop', agent)).toBe(null);
    expect(ids((await next()).started)).toEqual(ids([steps[0], steps[2]]));
    expect(box.read(steps[1].answer)).toBe(tool_input.message);
  });

  /** Has the hook find a message in the inbox, which a worker takes just as the hook opens it. */
  function messageTakenMeanwhile(box) {
    box.write({
      '../take.cjs': `
        const fs = require('node:fs');
        const { readdirSync, existsSync, statSync } = fs;
        const TAKEN = '0-taken.json';
        fs.readdirSync = (path) => [...readdirSync(path), ...(path.endsWith('inbox') ? [TAKEN] : [])];
        fs.statSync = (path, options) => statSync(path.endsWith(TAKEN) ? __filename : path, options);
        fs.existsSync = (path) => path.endsWith(TAKEN) || existsSync(path);`,
    });
    return { NODE_OPTIONS: `--require ${JSON.stringify(join(box.top, 'take.cjs'))}` };
  }

  test("a subagent is heard while the worker takes another's message from the inbox", async () => {
    const { box, steps, next } = await waitingCouncil();
    const env = messageTakenMeanwhile(box);
    const agent = subagent(box, steps[0].brief);
    const last_assistant_message = block({ choice: 'sqlite' });

    expect(await hook(box, 'SubagentStop', agent, env)).toMatchObject({ decision: 'block' });
    await hook(box, 'SubagentStop', { ...agent, last_assistant_message }, env);

    expect(ids((await next()).started)).toEqual(ids(steps.slice(1)));
    expect(box.read(steps[0].answer)).toBe(last_assistant_message);
  });

  describe('with no transcripts', () => {
    async function session() {
      const council = await waitingCouncil();
      const { box, steps } = council;
      const send = (name, fields) => hook(box, name, { transcript_path: join(box.top, 'unkept.jsonl'), ...fields });
      const inside = (agent_id) => ({ agent_id, agent_type: steps[0].agent });
      const used = (tool_name, tool_input, tool_response) =>
        send('PostToolUse', { tool_name, tool_input, tool_response });
      return {
        ...council,
        says: (agent, last_assistant_message) => send('SubagentStop', { ...inside(agent), last_assistant_message }),
        handsBack: (agent, message) =>
          send('PreToolUse', { ...inside(agent), tool_name: 'SubagentHandback', tool_input: { message } }),
        result: (agentId, status, { brief }) => used('Agent', { prompt: brief }, { agentId, status }),
        message: (to, { brief }) => used('SendMessage', { to, message: brief }),
        notice: (agent) => send('UserPromptSubmit', { prompt: `<task-notification>\n<task-id>${agent}</task-id>` }),
      };
    }
    const ballots = ['sqlite', 'postgres'].map((choice) => block({ choice }));

    test('each answer in the foreground goes to the step that its own prompt named', async () => {
      const { box, steps, next, says, handsBack, result } = await session();

      await says('a1', ballots[0]);
      await handsBack('a2', ballots[1]);
      await says('a2', '');
      await result('a2', 'completed', steps[0]);
      await result('a1', 'completed', steps[1]);

      expect(ids((await next()).started)).toEqual([steps[2].id]);
      expect([box.read(steps[1].answer), box.read(steps[0].answer)]).toEqual(ballots);
    });

    test('in the background, one that ends before its start is told is heard, and a message changes its step', async () => {
      const { box, steps, next, says, result, message, notice } = await session();

      await says('a1', ballots[0]);
      await result('a1', 'async_launched', steps[0]);
      await notice('a1');
      await result('a2', 'async_launched', steps[1]);
      await message('a2', steps[2]);
      await says('a2', ballots[1]);

      expect(ids((await next()).started)).toEqual([steps[1].id]);
      expect([box.read(steps[0].answer), box.read(steps[2].answer)]).toEqual(ballots);
    });
  });

  test('compaction, a stranger and a misspelt agent settle nothing; an interrupted step is handed out again', async () => {
    const { box, steps, next } = await waitingCouncil();
    const last_assistant_message = block({ choice: 'sqlite' });
    const call = (step, subagent_type) => ({
      tool_name: 'Agent',
      tool_input: { prompt: step.brief, subagent_type },
      error: 'No',
    });

    await hook(box, 'SubagentStop', { ...subagent(box, steps[0].brief), agent_type: '', last_assistant_message });
    await hook(box, 'SubagentStop', { ...subagent(box, 'Find the config'), last_assistant_message });
    await hook(box, 'PostToolUseFailure', call(steps[1], 'councillor'));
    await hook(box, 'PostToolUseFailure', { ...call(steps[2], steps[2].agent), is_interrupt: true });

    const after = await next();
    expect([ids(after.started), ids(after.steps)]).toEqual([ids(steps.slice(0, 2)), [steps[2].id]]);
  });
});

describe('a session that starts', () => {
  const LIVE = String(process.pid);
  const DEAD = '2000000000';

  test.each([
    ['startup', 'other', DEAD, { reminded: true, handedAgain: 3 }],
    ['resume', 'mine', DEAD, { reminded: true, handedAgain: 3 }],
    ['startup', 'other', LIVE, { reminded: false, handedAgain: 0 }],
    ['resume', 'mine', LIVE, { reminded: false, handedAgain: 0 }],
    ['resume', 'mine', '', { reminded: true, handedAgain: 3 }],
    ['startup', 'other', '', { reminded: true, handedAgain: 0 }],
  ])('by %s, in session %s, after host process %j', async (source, session_id, CLAUDE_PID, expected) => {
    const { box, run, next } = await waitingCouncil({ CLAUDE_PID });

    const output = await hook(box, 'SessionStart', { source, session_id }, { CLAUDE_PID: '1' });

    const reminded = output?.hookSpecificOutput.additionalContext.includes(`next ${run}`) ?? false;
    expect({ reminded, handedAgain: (await next()).steps.length }).toEqual(expected);
  });

  test('by compaction is reminded until the run ends, and its subagents work on', async () => {
    const env = { CLAUDE_PID: LIVE };
    const { box, run, next } = await waitingCouncil(env);

    const { hookSpecificOutput } = await hook(box, 'SessionStart', { source: 'compact' }, env);

    expect(hookSpecificOutput.additionalContext).toMatch(new RegExp(`next ${run}.*council/SKILL.md`));
    expect((await next()).started).toHaveLength(3);
    await box.conclave(['cancel', run]);
    expect(await hook(box, 'SessionStart', { source: 'compact' }, env)).toBe(null);
  });
});
