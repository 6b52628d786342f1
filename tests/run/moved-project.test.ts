import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ASK, table } from '../council/table.ts';
import { stopWorker } from '../support/crashes.ts';
import { block } from '../support/scripted.ts';

test('a project that is moved keeps its runs, finished or not, and a copy starts with none', async () => {
  const sqlite = { choice: 'sqlite', reasoning: 'One host is enough.' };
  const { box, flags, ask } = table({ a: sqlite, b: sqlite });
  const finished = (await ask()).json;
  const waiting = (await box.conclave([...ASK, ...flags, '--host', '--yes', '--json'])).json;
  await stopWorker(box);
  const inFolder =
    (name) =>
    async (...args) =>
      (await box.conclave([...args, '--json'], { cwd: join(box.top, name) })).json;

  cpSync(box.root, join(box.top, 'copy'), { recursive: true });
  expect((await inFolder('copy')('status')).runs).toEqual([]);

  renameSync(box.root, join(box.top, 'project-2'));
  const moved = inFolder('project-2');
  expect((await moved('status')).runs.map(({ run }) => run)).toEqual([waiting.run, finished.run]);
  expect(readFileSync((await moved('next', finished.run)).report, 'utf8')).toContain('SQLite');
  const [step] = (await moved('next', 'last', '--restart')).steps;
  box.write({ [step.answer]: block(sqlite) });
  expect(await moved('next', 'last')).toMatchObject({ status: 'done', synthesized: { choice: 'sqlite' } });
  expect((await moved('blackboard', 'show', finished.experience)).experience).toMatchObject({
    reason: expect.stringContaining('One host is enough.'),
    rejected_options: [{ name: 'Postgres' }],
  });
});
