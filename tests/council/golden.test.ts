// The wording of each report stands here alone. After a change to it: `npm test -- tests/council/golden -u`.
import { expect, test } from 'vitest';
import { steadyText } from '../support/report.ts';
import { INVENTED, REPLICAS, table, WAL } from './table.ts';

const matches = (box, { json }, name) =>
  expect(steadyText(box.read(json.report))).toMatchFileSnapshot(`golden/${name}.md`);

test('a council, and its follow-up', async () => {
  const sqlite = { choice: 'sqlite', position: 'WAL is on already.', top_risk: 'Writers queue up.', evidence: [WAL] };
  const postgres = { choice: 'postgres', position: 'Three hosts share it.', evidence: [REPLICAS, INVENTED] };
  const { box, ask } = table({
    a: sqlite,
    b: [sqlite, 'API Error: 529'],
    c: [postgres, { ...sqlite, moved_because: 'One replica writes.' }],
    d: postgres,
  });
  await matches(box, await ask(), 'council');
  box.write({ 'deploy.yaml': `${box.read('deploy.yaml')}os: windows\n` });
  const args = ['council', '--follow-up', 'last', 'And on Windows?', '--no-clerk', '--json'];
  await matches(box, await box.conclave(args), 'follow-up');
});

test('an arbitration', async () => {
  const keep = { choice: 'update_intent', position: 'An endless retry hides outages.' };
  const { box, flags } = table({ a: keep, b: keep, c: { choice: 'revert_fix', position: 'Jobs get lost.' } });
  const input = 'CONFLICT TYPE: behaviour\nORIGINAL INTENT: Retry for ever.\nCHANGE: Give up after 3.\n';
  await matches(box, await box.conclave(['council', '--conflict', '-', '--json', ...flags], { input }), 'arbitration');
});

test('an evaluation', async () => {
  const { box } = table({ a: { choice: 'yes' }, b: { choice: 'yes' } });
  const input = JSON.stringify(['Yes', 'No'].map((gold) => ({ question: 'Is it?', options: ['Yes', 'No'], gold })));
  await matches(box, await box.conclave(['eval', '-', '--seats', 'a,b', '--json'], { input }), 'eval');
});
