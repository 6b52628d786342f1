import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeHost } from '../support/claude-host.ts';
import { sandbox } from '../support/sandbox.ts';
import { drillPlugin } from './drill.ts';

async function drill(waves, script, options) {
  const box = sandbox({ name: 'my project' });
  const play = (step) => script[step.id.split('/')[1]](step);
  const start = `drill --host ${waves}`;
  const host = await claudeHost(box, { plugin: drillPlugin(box), prompt: '/council Drill', start, play, ...options });
  return { host, answers: (await box.conclave(['status', host.run, '--json'])).json.answers };
}

async function readForever(step) {
  for (;;) await step.use('Read', { file_path: step.brief });
}

describe.each([
  ['foreground', false],
  ['background', true],
])('in the real Claude Code, in the %s', (_, background) => {
  test('every way in which a subagent ends settles its step', async () => {
    const script = {
      plain: () => 'First answer',
      again: () => 'Second answer',
      silent: () => null,
      refused: () => new Error('The model is not available'),
      endless: readForever,
    };

    const { host, answers } = await drill('plain,silent,refused,endless again:drill/plain', script, { background });

    expect(answers).toEqual({
      plain: 'First answer',
      again: 'Second answer',
      silent: 'failed: the subagent ended with no answer',
      refused: expect.stringMatching(/^failed: /),
      endless: expect.stringMatching(/^failed: /),
    });
    expect(host.turns.some(({ prompt }) => prompt.includes('it was empty'))).toBe(true);
    expect(host.calls.map(({ name }) => name).join(' ')).toBe('Bash Agent Agent Agent Agent Bash SendMessage Bash');
  });

  test('with no transcripts kept, only the very last message is an answer', async () => {
    const script = {
      plain: () => 'It prints <system-reminder> && ends',
      async drafts(step) {
        await step.use('Read', { file_path: step.brief }, 'A draft, before I read on');
        return null;
      },
      refused: () => new Error('The model is not available'),
      endless: readForever,
    };
    const flags = ['--no-session-persistence'];

    const { answers } = await drill('plain,drafts,refused,endless', script, { background, flags });

    expect(answers).toEqual({
      plain: 'It prints <system-reminder> && ends',
      drafts: 'failed: the subagent ended with no answer',
      refused: expect.stringMatching(/^failed: /),
      endless: expect.stringMatching(/^failed: /),
    });
  });
});

test('a subagent searches and edits its worktree unasked, but not its .git or what is beside it', async () => {
  const seen = {};
  const edit = async ({ use, text }) => {
    const folder = /worktree of the project is at (.+?)\. Read/.exec(text)[1];
    const file_path = join(folder, 'README.md');
    seen.found = await use('Grep', { pattern: 'Sample', path: folder });
    await use('Read', { file_path });
    await use('Edit', { file_path, old_string: 'Sample', new_string: 'Edited' });
    await use('Write', { file_path: join(folder, '.git/hooks/post-commit'), content: 'x' });
    await use('Write', { file_path: join(folder, '../../../stray'), content: 'x' });
    seen.readme = readFileSync(file_path, 'utf8');
    seen.hook = existsSync(join(folder, '.git/hooks/post-commit'));
    return 'Done';
  };

  const { host } = await drill('edit', { edit }, { permit: ({ name }) => name === 'Bash' });

  expect(seen).toEqual({ found: expect.stringContaining('README.md'), readme: '# Edited\n', hook: false });
  expect(host.prompts.map(({ name }) => name)).toEqual(['Bash', 'Write', 'Write']);
});
