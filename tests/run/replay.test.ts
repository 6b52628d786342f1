import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { oneOf } from '../../scripts/lib/base/schemas.ts';
import { json } from '../../scripts/lib/run/brief/answers.ts';
import { action, all, load, within } from '../../scripts/lib/run/flow.ts';
import { replay } from '../../scripts/lib/run/worker/replay.ts';
import { block } from '../support/scripted.ts';

const named = (name) => action(name, () => {});

test('branches return in their declared order, under their prefix, within their limit', async () => {
  let [running, most, delay] = [0, 0, 30];
  const flow = within('round-1', all(['a', 'b', 'c'].map(named), 2));
  const names = await replay(flow, ['round'], async (name) => {
    most = Math.max(most, ++running);
    delay -= 10;
    await sleep(delay);
    running--;
    return name;
  });
  expect([names, most]).toEqual([['round-1/a', 'round-1/b', 'round-1/c'], 2]);
});

test('a flow gets the module that it loads, which is no step', async () => {
  const steps = [];
  const [{ sumOf }] = await replay(
    all([load(() => import('../../scripts/lib/base/lists.ts')), named('frame/a')]),
    ['frame'],
    async (name) => steps.push(name),
  );
  expect([sumOf([1, 2], Number), steps]).toEqual([3, ['frame/a']]);
});

test.each([
  [['frame/a', 'frame/a'], 'Two steps are named'],
  [['other/a'], 'misnamed'],
  [['frame/../a'], 'misnamed'],
])('the steps %j are refused', async (names, fault) => {
  await expect(replay(all(names.map(named)), ['frame'], async () => {})).rejects.toThrow(fault);
});

const format = json(
  z.object({ level: oneOf(['high', 'low']).describe('how sure'), notes: z.array(z.string()).default([]) }),
);

test("a brief shows an answer's shape from its schema", () => {
  expect(format.shape()).toBe('{\n  "level": "high" | "low", // how sure\n  "notes"?: [string],\n}');
});

test('an answer may write a word in any case, and null for what it leaves out', async () => {
  expect((await format.read(block({ level: 'High', notes: null }), { brief: '' })).value).toEqual({
    level: 'high',
    notes: [],
  });
  expect((await format.read(block({ level: null }), { brief: '' })).faults[0]).toMatch(/^level: /);
});
