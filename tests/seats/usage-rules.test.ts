import { expect, test } from 'vitest';
import { EventReader } from '../../scripts/lib/seats/events.ts';
import { loadCatalog } from '../../scripts/lib/seats/registry.ts';

const model = { inputTokens: 10, cacheReadInputTokens: 200, cacheCreationInputTokens: 3000, outputTokens: 4 };
const claude = (modelUsage) => ({
  type: 'result',
  usage: { input_tokens: 1, output_tokens: 1 },
  total_cost_usd: 0.5,
  modelUsage,
});
const step = (cost) => ({
  type: 'step_finish',
  part: { cost, tokens: { input: 1, output: 2, reasoning: 30, cache: { read: 400, write: 5000 } } },
});

test.each([
  [
    'claude',
    'every model, with its cache',
    [claude({ large: model, small: model })],
    { input: 6420, output: 8, cost_usd: 0.5 },
  ],
  [
    'claude',
    'no price that it guessed',
    [claude({ own: { ...model, costBasis: 'unknown' } })],
    { input: 3210, output: 4 },
  ],
  [
    'gemini',
    'thinking',
    [{ type: 'result', stats: { input_tokens: 100, output_tokens: 20, total_tokens: 150 } }],
    { input: 100, output: 50 },
  ],
  ['gemini', 'nothing where it gives no figures', [{ type: 'result', status: 'success' }], null],
  ['opencode', 'every step', [step(0.25), step(0.5)], { input: 10_802, output: 64, cost_usd: 0.75 }],
  ['opencode', 'no price that it lacks', [step(0)], { input: 5401, output: 32 }],
])('%s counts %s', (cli, _, events, usage) => {
  const reader = new EventReader(loadCatalog([cli]).records[0].events);
  for (const event of events) reader.read(JSON.stringify(event));
  expect(reader.usage).toEqual(usage);
});
