// From the slash command to the verdict, in the real Claude Code.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FILES, REPLICAS, WAL } from '../council/table.ts';
import { claudeHost } from '../support/claude-host.ts';
import { inOrder, modelServer } from '../support/model-server.ts';
import { installCli, readFile } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';
import { block, PAUSE } from '../support/scripted.ts';

const COUNCIL = {
  prompt: '/council Which store suits the queue?',
  start: `council - --host --option SQLite --option Postgres --entry src/db.ts <<'EOF'\nWhich store suits the queue? A job is {"id": 1}.\nEOF`,
};
const SQLITE = { choice: 'sqlite', reasoning: 'It is in use.', evidence: [WAL] };
const MINUTES = { risks: [], why: 'The queue already runs on it.' };

const names = (calls) => calls.map(({ name }) => name).join(' ');

async function agree({ kind, role, text, use }) {
  if (kind === 'question') return 'go';
  if (role === 'clerk') return MINUTES;
  const snapshot = /The project is at (.+), a snapshot/.exec(text)[1];
  expect(await use('Read', { file_path: join(snapshot, 'src/db.ts') })).toContain(WAL.quote);
  return SQLITE;
}

test('with Codex and Gemini CLI in the other seats', async () => {
  const box = sandbox({ files: FILES });
  const vote = inOrder((turn) => readFile(turn, 'src/db.ts'), block(SQLITE));
  const seats = await modelServer((turn) => {
    if (turn.prompt.includes('Conclave brief: clerk')) return block(MINUTES);
    return turn.prompt.includes('Conclave brief') ? vote(turn) : 'pong';
  });
  for (const cli of ['codex', 'gemini']) installCli(box, cli, seats);

  const host = await claudeHost(box, { ...COUNCIL, play: agree });

  expect(host.outputs[0]).toMatch(/Sitting: Codex.*Gemini.*Subagent: architect/);
  expect(host.text).toContain('SQLite: unanimous, 3 of 3');
  // A slow machine adds a `next` for every 100 seconds that the seats take.
  expect(names(host.calls)).toMatch(/^Bash Bash Agent( Bash)+$/);
  expect(host.prompts).toEqual([]);
  seats.close();
});

test('with subagents only, in the background, through a dissent and an experiment', async () => {
  const box = sandbox({ files: FILES });
  const predictions = [{ choice: 'postgres', output_contains: 'replicas: 3' }];
  const experiment = { question: 'How many replicas?', command: 'cat deploy.yaml', predictions };
  function play(step) {
    if (step.commands) return true;
    return step.id === 'round-1/subagent-skeptic'
      ? { choice: 'postgres', evidence: [REPLICAS], experiment }
      : agree(step);
  }

  const host = await claudeHost(box, { ...COUNCIL, play, background: true, allow: ['Bash(node *)'] });

  expect(host.text).toContain('SQLite: unanimous, 3 of 3');
  expect(host.text).toContain('one model family');
  expect(names(host.calls)).toBe('Bash Bash Agent Agent Agent Bash Bash Agent Agent Agent Bash Agent Bash');
  expect(host.prompts).toMatchObject([{ input: { command: expect.stringMatching(/ approve .* 'cat deploy.yaml'$/) } }]);
});

test('resumed after the host was killed', async () => {
  const box = sandbox({ files: FILES });
  const killed = await claudeHost(box, { ...COUNCIL, play: (step) => (step.role === 'clerk' ? PAUSE : agree(step)) });

  const host = await claudeHost(box, { resume: killed.session, prompt: 'Go on.', play: agree });

  expect(host.run).toBe(killed.run);
  expect(host.text).toContain('SQLite: unanimous, 3 of 3');
  expect(host.text).toContain(MINUTES.why);
  expect(names(host.calls)).toBe('Bash Agent Bash');
  expect([...killed.prompts, ...host.prompts]).toEqual([]);
});
