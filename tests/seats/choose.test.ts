import { expect, test } from 'vitest';
import { askSeat } from '../../scripts/lib/seats/ask.ts';
import { chooseSeats } from '../../scripts/lib/seats/choose.ts';
import { sandbox } from '../support/sandbox.ts';
import { defineSeat, enter, fakeCli, ownSeat, prompts, seatFile } from './support.ts';

const keysOf = ({ seats }) => seats.map(({ key }) => key);

function withSeats(vendors) {
  const box = sandbox({ git: false });
  for (const [key, vendor] of Object.entries(vendors)) ownSeat(box, key, "console.log('pong')", { vendor });
  enter(box);
  return box;
}

test('five sit, distinct vendors first, unless all are wanted or the host keeps a seat', async () => {
  withSeats({ a1: 'a', a2: 'a', a3: 'a', b1: 'b', c1: 'c', d1: 'd' });
  const capped = await chooseSeats({});
  expect(keysOf(capped)).toEqual(['a1', 'b1', 'c1', 'd1', 'a2']);
  expect(capped.absent).toMatchObject([{ cli: 'a3', kind: 'left-out', reason: 'The limit is 5 seats.' }]);
  expect(keysOf(await chooseSeats({}, ['all']))).toHaveLength(6);
  const hosted = await chooseSeats({}, undefined, { most: 2, withoutVendor: 'a' });
  expect(keysOf(hosted)).toEqual(['b1', 'c1']);
  expect(hosted.absent.map(({ cli }) => cli)).toEqual(['a1', 'a2', 'a3', 'd1']);
});

test('a CLI with no read-only recipe gets no prompt until the user allows it, under any name', async () => {
  const box = withSeats({});
  fakeCli(box, 'crush', 'crush version v0.9.1');
  defineSeat(box, { key: 'other', extends: 'crush' });
  expect(keysOf(await chooseSeats({}))).toEqual([]);
  expect(keysOf(await chooseSeats({}, ['crush', 'other']))).toEqual([]);
  expect(prompts(box)).toEqual([]);
  expect(keysOf(await chooseSeats({ unconfined_seats: ['crush'] }))).toEqual(['other', 'crush']);
});

test('named seats are not probed, and those that are not there are reported', async () => {
  const box = withSeats({});
  fakeCli(box, 'llm', 'llm, version 0.27');
  fakeCli(box, 'goose', 'goose version: v3.24.1');
  const seating = await chooseSeats({}, ['llm', 'goose', 'codex']);
  expect(seating.seats).toMatchObject([{ key: 'llm', tools: false }]);
  expect(seating.absent).toMatchObject([
    { cli: 'goose', reason: expect.stringContaining('another program') },
    { cli: 'codex', cure: expect.stringContaining('npm install -g @openai/codex') },
  ]);
  const reply = await askSeat(
    { ...seating.seats[0], record: 'goose' },
    { brief: 'Hello', folder: box.root, timeoutMs: 60_000 },
  );
  expect(reply.ok).toBe(false);
  expect(prompts(box)).toEqual([]);
  await expect(chooseSeats({}, ['../llm'])).rejects.toMatchObject({
    exitCode: 2,
    problem: 'There is no seat "../llm".',
  });
});

test("a seat's vendor follows its model, and a copy of a seat runs its record with the copy's model", async () => {
  const box = withSeats({});
  fakeCli(box, 'llm', 'llm, version 0.27');
  defineSeat(box, { key: 'deep', extends: 'llm', model: 'deepseek-chat' });
  const [seat] = (await chooseSeats({}, ['deep'])).seats;
  expect(seat).toMatchObject({ vendor: 'deepseek', display_name: 'LLM (deepseek-chat)' });
  await askSeat({ ...seat, key: 'copy', model: 'other' }, { brief: 'Hello', folder: box.root, timeoutMs: 60_000 });
  expect(prompts(box)).toEqual(['llm --model other']);
});

test.each([
  ['{"binary": ', /not valid JSON/],
  ['[]', /not valid/],
  ['{"binary": "x", "input_mode": "pipe"}', /input_mode/],
  ['{"binary": "x", "key": "../x"}', /key/],
  ['{"extends": "nothing"}', /no known CLI/],
  ['{"extends": "gemini", "effort": "high"}', /no flag for it/],
  ['{"extends": "codex", "modle": "gpt-5.5"}', /modle/],
  ['{"base_url": "localhost:1234", "model": "m"}', /http or https/],
])('the seat file %s is reported, and the others sit', async (content, reason) => {
  const box = withSeats({ good: 'acme' });
  box.write({ [seatFile(box, 'bad')]: content });
  const seating = await chooseSeats({});
  expect(keysOf(seating)).toEqual(['good']);
  expect(seating.absent).toMatchObject([{ cli: 'bad', reason: expect.stringMatching(reason) }]);
  await expect(chooseSeats({}, ['bad'])).rejects.toThrow(reason);
});

test('a seat file as Windows saves it reads like a clean one', async () => {
  const box = withSeats({ good: 'acme' });
  box.write({
    [seatFile(box, 'Mine')]: '\uFEFF{\r\n"Binary": "good",\r\n"Input-Mode": "Prompt Arg", "model": null}\r\n',
  });
  expect(keysOf(await chooseSeats({}, ['mine']))).toEqual(['mine']);
});

test("a seat's name reaches the program that has succeeded it", async () => {
  fakeCli(withSeats({}), 'kimi', '2.1.0');
  expect(await chooseSeats({}, ['kimi'])).toMatchObject({ seats: [{ key: 'kimi-code' }], absent: [] });
  const denied = { seatLists: [{ file: 'config.yaml', own: true, deny: ['kimi'] }] };
  expect(keysOf(await chooseSeats(denied, ['kimi']))).toEqual([]);
});
