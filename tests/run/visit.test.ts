// When a host's run has no worker, `next` does the quick work itself.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliberate } from '../cdo/team.ts';
import { ASK, table } from '../council/table.ts';
import { folderOf } from '../debug/support.ts';
import { invoice, MONEY, money, PROBLEM, REPRO } from '../fix/support.ts';
import { entriesOf, stopWorker, workerOf } from '../support/crashes.ts';
import { until } from '../support/sandbox.ts';
import { block, PAUSE, playHost } from '../support/scripted.ts';
import { SCENARIOS } from './scenarios.ts';

const isIdle = (box) => entriesOf(box).at(-1).type === 'idle';

async function loseWorker(box) {
  await until(() => isIdle(box));
  await stopWorker(box);
}

test('takes in an answer and hands out the next step, with no new worker', async () => {
  const { box, run, steps } = await deliberate('think Do jobs survive?', { agent: PAUSE }, { flags: ['--yes'] });
  await loseWorker(box);
  const { json } = await box.conclave(['next', run, '--json', '--answer', steps.at(-1).id, '-'], { input: 'Hmm.' });
  expect(json).toMatchObject({ status: 'waiting', steps: [{ id: steps.at(-1).id, attempt: 2 }] });
  expect([isIdle(box), workerOf(box)]).toEqual([true, undefined]);
});

test('leaves a seat to a worker that outlives it', async () => {
  const silent = () => new Promise(() => setInterval(() => {}, 1000));
  const { box, flags } = table({ a: silent, b: silent });
  await playHost(box, [...ASK, ...flags, '--host', '--no-subagents'], () => PAUSE);
  await loseWorker(box);
  const { json } = await box.conclave(['next', 'last', '--reply', 'frame/confirm', 'go', '--wait', '0', '--json']);
  expect(json.status).toBe('running');
  expect(workerOf(box)).toBeDefined();
  expect((await box.conclave(['cancel', 'last', '--json'])).json.status).toBe('cancelled');
});

test("leaves a project's commands to such a worker too", async () => {
  const box = invoice({}, { sandboxed: false });
  const suite = `until [ -e ${box.top}/go ]; do sleep 0.1; done; node --test`;
  const args = ['fix', PROBLEM, '--repro', REPRO, '--suite', suite, '--no-sandbox', '--host'];
  const { run, steps } = await playHost(box, args, () => PAUSE);
  await loseWorker(box);
  writeFileSync(join(folderOf(steps[0]), MONEY), money.right);
  writeFileSync(steps[0].answer, block({}));
  expect((await box.conclave(['next', run, '--wait', '0', '--json'])).json.status).toBe('running');
  box.write({ '../go': '' });
  expect((await box.conclave(['next', run, '--json'])).json.outcome).toBe('fixed');
});

test.each(['council', 'debug-loop', 'cdo', 'planning', 'implement'])(
  '%s ends as usual though every waiting worker is lost',
  async (name) => {
    const { box, play, expected } = await SCENARIOS[name]();
    const { conclave } = box;
    box.conclave = async (args, options) => {
      const ended = await conclave(args, options);
      if (ended.json.status === 'waiting') await loseWorker(box);
      return ended;
    };
    expect((await play()).json).toMatchObject({ status: 'done', ...expected });
  },
);
