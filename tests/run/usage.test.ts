import { expect, test } from 'vitest';
import { billOf, billText } from '../../scripts/lib/run/usage.ts';
import { ASK, FILES } from '../council/table.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';

test.each([
  [[], { input_tokens: 0, cost_usd: 0 }, '0 model calls'],
  [
    [
      { input: 1000, output: 200, cost_usd: 0.1 },
      { input: 5, output: 5, cost_usd: 0.2 },
    ],
    { input_tokens: 1005, output_tokens: 205, cost_usd: 0.3 },
    '2 model calls, 1,210 tokens, $0.30',
  ],
  [
    [
      { input: 10, output: 2, cost_usd: 0.1 },
      { input: 5, output: 5 },
    ],
    { input_tokens: 15, cost_usd: null },
    '2 model calls, 22 tokens, at least $0.10',
  ],
  [
    [{ input: 10, output: 2 }, null],
    { input_tokens: null, output_tokens: null, cost_usd: null },
    '2 model calls, at least 12 tokens',
  ],
])('the bill for %j', (usages, totals, text) => {
  const bill = billOf(usages.length, usages);
  expect(bill).toMatchObject(totals);
  expect(billText(bill)).toBe(text);
});

const events = { answer: { when: {}, take: 'text' }, usage: { when: {}, input: ['in'], output: ['out'] } };
const counting = ({ data }) =>
  JSON.stringify({ text: `\`\`\`json\n{"choice": "${data}"}\n\`\`\``, in: 1000, out: 100 });

/** Two seats that never agree, so that only a limit ends their council. */
function council(config = '') {
  const box = sandbox({ files: FILES });
  box.write({ [`${box.home}/.config/conclave/config.yaml`]: config });
  for (const [key, data] of [
    ['a', 'sqlite'],
    ['b', 'postgres'],
  ])
    addSeat(box, key, counting, { data, events });
  return {
    box,
    ask: (...flags) => box.conclave([...ASK, '--seats', 'a,b', '--no-clerk', '--rounds', '3', '--json', ...flags]),
  };
}

test('at --max-tokens no new call starts, and the run ends with what it has', async () => {
  const { json } = await council().ask('--max-tokens', '2000');
  expect(json).toMatchObject({ status: 'done', synthesized: { tally: { sqlite: 1, postgres: 1 } } });
  expect(json.usage).toMatchObject({ calls: 2, input_tokens: 2000, output_tokens: 200, cost_usd: null });
});

test("the user's prices give dollars, and --max-cost holds against them", async () => {
  const { json, stderr } = await council('prices:\n  a: { input: 3, output: 15 }\n  B: { input: 1, output: 5 }\n').ask(
    '--max-cost',
    '$0.005',
  );
  expect(json.usage).toMatchObject({ calls: 2, cost_usd: 0.006 });
  expect(stderr).not.toContain('cannot');
});

test('a cap that cannot be measured for a seat is said before it is asked', async () => {
  const { box, ask } = council('prices:\n  a: { input: 3, output: 15 }\n');
  addSeat(box, 'c', { choice: 'sqlite' });
  const { stderr } = await ask('--seats', 'c', '--max-cost', '5', '--max-tokens', '99999');
  const before = stderr.slice(0, stderr.indexOf('round-1/'));
  expect(before).toMatch(/--max-tokens .* for C\./);
  expect(before).toMatch(/--max-cost .* for B and C\./);
});
