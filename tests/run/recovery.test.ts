import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identify } from '../../scripts/lib/process/identity.mjs';
import { ASK, table, WAL } from '../council/table.ts';
import { journalOf } from '../support/crashes.ts';
import { until } from '../support/sandbox.ts';

const sqlite = { choice: 'sqlite', evidence: [WAL] };

/** Hangs on its first call, deaf to signals, and leaves its process id. */
const hangsOnce = ({ call }) => {
  if (call > 1) return { choice: 'sqlite' };
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  require('node:fs').writeFileSync(`${process.env.HOME}/pid`, String(process.pid));
  return new Promise(() => setInterval(() => {}, 1000));
};

async function stuck() {
  const made = table({ a: sqlite, b: hangsOnce });
  const { box } = made;
  const running = box.conclave([...ASK, ...made.flags]);
  const pid = await until(() => existsSync(join(box.home, 'pid')) && Number(box.read(join(box.home, 'pid'))));
  await until(() => running.streams.stderr.includes('round-1/a answered'));
  const status = async () => (await box.conclave(['status', 'last', '--json'])).json.status;
  return { ...made, running, pid, status };
}

async function interrupted() {
  const made = await stuck();
  made.running.child.kill('SIGINT');
  await made.running;
  return { ...made, journal: journalOf(made.box), next: () => made.box.conclave(['next', 'last', '--json']) };
}

test.each(['SIGINT', 'SIGKILL'])(
  'after %s, next finishes without asking again a seat that had answered',
  async (signal) => {
    const { box, seats, running, pid, status } = await stuck();
    expect(await status()).toBe('running');
    running.child.kill(signal);
    await running;
    expect(await status()).toBe('interrupted');

    const { json } = await box.conclave(['next', 'last', '--json']);
    expect(json.synthesized.outcome).toBe('unanimous');
    expect([seats.a.briefs().length, seats.b.briefs().length]).toEqual([1, 2]);
    expect(identify(pid)).toBeUndefined();
  },
);

test.each([0, 'SIGKILL', 'SIGSTOP'])('cancel ends the seats, after the signal %s to the worker', async (signal) => {
  const { box, running, pid, status } = await stuck();
  running.child.kill(signal);
  expect((await box.conclave(['cancel', 'last', '--json'])).json.status).toBe('cancelled');
  await running;
  await until(() => !identify(pid));
  expect(await status()).toBe('cancelled');
});

test('a torn last line and a wiped cache are forgiven', async () => {
  const { box, journal, next } = await interrupted();
  appendFileSync(journal, '{"type":"answ');
  rmSync(join(box.home, '.cache/conclave/snapshots'), { recursive: true });
  expect((await next()).json.synthesized.outcome).toBe('unanimous');
});

test('other damage is reported, the file kept, and the run can be cancelled', async () => {
  const { box, journal, next } = await interrupted();
  const damaged = readFileSync(journal, 'utf8').replace('\n{', '\n#');
  writeFileSync(journal, damaged);
  expect(await next()).toMatchObject({ code: 3, stderr: expect.stringContaining('Line 2 of') });
  expect((await box.conclave(['status'])).stdout).toContain('Line 2 of');
  expect((await box.conclave(['cancel', 'last'])).code).toBe(0);
  expect(readFileSync(journal, 'utf8')).toBe(damaged);
});

test('an unfinished run of an older protocol is not replayed, and can be read and cancelled', async () => {
  const { box, journal, next, status } = await interrupted();
  writeFileSync(journal, readFileSync(journal, 'utf8').replace('"version":1', '"version":0'));
  expect((await next()).stderr).toContain('cannot resume');
  expect(await status()).toBe('interrupted');
  expect((await box.conclave(['cancel', 'last', '--json'])).json.status).toBe('cancelled');
});
