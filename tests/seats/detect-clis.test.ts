import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { defineSeat, fakeCli, ownSeat, prompts } from './support.ts';

const detect = async (box, ...flags) => (await box.conclave(['detect-clis', '--json', ...flags])).json;

test('with nothing installed, it says what to install and how to log in', async () => {
  const box = sandbox({ git: false });
  expect(await detect(box)).toMatchObject({ detected: [], usable: [], unusable: [], collisions: [] });
  const { code, stdout } = await box.conclave(['detect-clis']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/npm install -g @openai\/codex\s+Run `codex login`/);
});

test('programs of one name are told apart, and an unrelated one gets no prompt', async () => {
  const box = sandbox({ git: false });
  fakeCli(box, 'forge', 'forge Version: 1.3.0-stable');
  fakeCli(box, 'grok', '0.0.34');
  const result = await detect(box, '--probe');
  expect(result.detected).toMatchObject([
    { key: 'grok-community', resolved_path: `${box.bin}/grok`, version: '0.0.34' },
  ]);
  expect(result.unusable.map(({ cli }) => cli)).toEqual(['grok-community', 'forge']);
  expect(result.collisions).toEqual([
    { binary: 'forge', keys: ['forge'] },
    { binary: 'grok', keys: ['grok-community', 'grok'] },
  ]);
  expect(prompts(box)).toEqual([]);
});

test('a program in the project is not found through a relative PATH entry', async () => {
  const box = sandbox({ git: false });
  box.write({ llm: '#!/bin/sh\necho llm, version 0.27\n' }, 0o755);
  box.env.PATH = `.:${box.bin}`;
  expect((await detect(box)).detected).toEqual([]);
});

test('a probe runs in an empty folder, and names the kind and the cure of each failure', async () => {
  const box = sandbox({ git: false });
  ownSeat(box, 'good', "console.log(require('node:fs').readdirSync('.').length ? 'files' : 'Pong!')");
  ownSeat(box, 'locked', "console.log('Please log in first')", { login: 'Run `locked login`.' });
  ownSeat(box, 'parrot', 'process.stdin.pipe(process.stdout)');
  defineSeat(box, { key: 'vanished', binary: 'vanished' });
  const { usable, unusable } = await detect(box, '--probe');
  expect(usable).toEqual(['good']);
  expect(unusable).toMatchObject([
    { cli: 'locked', kind: 'auth', cure: 'Run `locked login`.' },
    { cli: 'parrot', kind: 'error' },
    { cli: 'vanished', kind: 'error' },
  ]);
});

test('a probe has a time-out', async () => {
  const box = sandbox({ git: false });
  ownSeat(box, 'slow', 'setInterval(() => {}, 1000)');
  expect((await detect(box, '--probe', '--timeout', '0.3')).unusable).toMatchObject([{ cli: 'slow', kind: 'timeout' }]);
});

test('a success is remembered until the seat changes or --fresh is given', async () => {
  const box = sandbox({ git: false });
  fakeCli(box, 'llm', 'llm, version 0.27');
  await detect(box, '--probe');
  expect((await box.conclave(['detect-clis', '--probe'])).stdout).toContain('answered lately');
  expect(prompts(box)).toHaveLength(1);
  await detect(box, '--fresh');
  defineSeat(box, { key: 'llm', model: 'other' });
  await detect(box, '--probe');
  expect(prompts(box)).toHaveLength(3);
});

test('a seat may not probe', async () => {
  const { code, stderr } = await sandbox().conclave(['detect-clis', '--probe'], { env: { CONCLAVE_SEAT: '1' } });
  expect([code, stderr]).toEqual([2, expect.stringContaining('A seat cannot')]);
});
