// A model wrote the answers in tests/samples/planning, about a parser of durations. The project here is a stand-in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { build, PLAN, plan, shop, stance, stepOf } from './support.ts';

const sample = (name) => readFileSync(join(installRoot, 'tests/samples/planning', `${name}.md`), 'utf8');

const PATTERN = String.raw`/^((?:\d+(?:\.\d+)?|\.\d+) *[a-z]+)(?: +(?=[\d.]))?/i`;

test("a real model's debate gives a plan that says each thing once, and reaches its builder unescaped", async () => {
  const box = shop();
  box.write({ 'index.js': 'function parse(str) {\n  if (str.length > 100) {\n    return;\n  }\n}\n' });
  const run = await plan(box, 'coupons --full -- Compound durations', {
    'round-1/proposal': sample('proposal'),
    'round-1/architect': { items: ['M1', 'M2', 'M3'].map((id) => stance(id)) },
    'round-1/advocate': { items: ['M1', 'M2', 'M3'].map((id) => ({ ...stance(id), creep_risk: 'low' })) },
    'round-2/design': sample('design'),
    ...Object.fromEntries(
      ['attack', 'manager', 'architect', 'moderator'].map((name) => [`round-3/${name}`, sample(`risk-${name}`)]),
    ),
    'round-3/judgement': sample('risk-judgement').replace('"id": "R2",', '"id": "R2", "prefer": "manager",'),
  });
  expect(run.json.conditions).toEqual(
    ['Put a short draft', 'Record this as', 'State in', 'Add to the draft', "After the author's"].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect(run.notes.find((note) => note.startsWith('Round 3')).length).toBeLessThan(450);
  expect(box.read(PLAN).match(/^\| T1 .*/m)[0].length).toBeLessThan(150);
  expect(stepOf(run, 'decision/user').question).toMatch(
    /Not now:\n- Opt-in compound formatting.*Excluded:\n- Changing default/s,
  );

  const { text } = stepOf(await build(box, { 'build/T1': null }), 'build/T1');
  expect(text.split(PATTERN)).toHaveLength(3);
  expect(text).not.toContain('### Round');
});
