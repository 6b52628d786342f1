import { describe, expect, test } from 'vitest';
import { parseConflict } from '../../scripts/lib/protocols/council/arbitration.ts';
import { reportOf } from '../support/report.ts';
import { addSeat, playHost } from '../support/scripted.ts';
import { ASK, table, WAL } from './table.ts';

describe('arbitration', () => {
  const conflict =
    "CONFLICT TYPE: behaviour\nORIGINAL INTENT: Retry for ever.\nCODEX'S CHANGE: Give up after 3.\nWHY: It hung.\n";
  const keep = { choice: 'update_intent', position: 'An endless retry hides outages.' };
  const undo = { choice: 'revert_fix', position: 'Jobs get lost.' };

  test('rules without asking the user, with the history before the seats', async () => {
    const { box, flags, seats } = table({ a: keep, b: keep });
    box.write({ 'conflict.txt': conflict, 'DEBUG.md': 'Tried a longer time-out.' });
    const { json, steps } = await playHost(
      box,
      ['council', '--conflict', 'conflict.txt', '--host', ...flags],
      () => undo,
    );
    expect(steps.every(({ kind }) => kind === 'agent')).toBe(true);
    expect(json).toMatchObject({
      decision: 'update_intent',
      round: 2,
      agreed_by: ['a', 'b'],
      reasoning: keep.position,
    });
    expect(json.dissent).toContain('Jobs get lost.');
    expect(json.debug_log_entry).toMatch(/behaviour.*update_intent.*A and B.*2–1.*round 2/);
    expect(seats.a.briefs()[0]).toMatch(/### WHY\n+```\nIt hung\.[\s\S]*Tried a longer time-out/);
  });

  test('decides nothing on a split', async () => {
    const { box, flags } = table({ a: keep, b: undo });
    const { code, json } = await box.conclave(['council', '--conflict', '-', '--json', ...flags], { input: conflict });
    expect([code, json.decision, json.agreed_by]).toEqual([0, null, []]);
  });

  test.each([
    '**Conflict type:** a\n**Original Intent**: b\n  change:   c',
    '## Conflict Type\na\n\n## ORIGINAL_INTENT\nb\n## Codex’s change\nc',
  ])('reads %j', (text) => {
    expect(parseConflict(text, 'file')).toEqual({ 'CONFLICT TYPE': 'a', 'ORIGINAL INTENT': 'b', CHANGE: 'c' });
  });

  test('leaves labels in code alone, and names what is lacking', () => {
    const code = '```\nTODO: x\n```';
    expect(parseConflict(`CONFLICT TYPE: a\nORIGINAL INTENT: b\nCHANGE:\n${code}`, 'file').CHANGE).toBe(code);
    expect(() => parseConflict('CONFLICT TYPE: a', 'file')).toThrow('file lacks ORIGINAL INTENT and CHANGE');
  });
});

describe('a follow-up', () => {
  test('reuses the frame, seats and answers for one round that is not blind', async () => {
    const { ask, box, seats } = table({
      a: { choice: 'sqlite', position: 'Small is good.' },
      b: [{ choice: 'sqlite' }, { choice: 'postgres' }],
    });
    await ask();
    box.write({ 'deploy.yaml': 'os: windows\n' });
    const { json } = await box.conclave(['council', '--follow-up', 'last', 'And on Windows?', '--no-clerk', '--json']);
    expect(json.synthesized).toMatchObject({ outcome: 'split', rounds: 1 });
    expect(seats.b.briefs()[1]).toMatch(
      /suits the queue\?\n\nFollow-up: And on Windows\?[\s\S]*Small is good[\s\S]*changed since[\s\S]*deploy.yaml/,
    );
    const { facts, sections } = await reportOf(box);
    expect(facts.Margin).toContain('not blind');
    expect(sections['Changed since the earlier council'].items).toEqual(['deploy.yaml']);
  });

  test('is answered in the verdict, and its seats are shown the earlier verdict in words', async () => {
    const ballot = { choice: 'Keep one file', position: 'Yes, on Windows too.' };
    const { box, flags, seats } = table({ a: [ballot, ballot, { risks: [], why: 'Simple.' }], b: ballot });
    await box.conclave(['council', 'Where do jobs go?', ...flags, '--no-clerk']);
    await box.conclave(['council', '--follow-up', 'last', 'And on Windows?']);
    expect(seats.b.briefs()[1]).toContain('verdict: Keep one file');
    expect((await reportOf(box)).facts).toMatchObject({ Answer: ballot.position, Why: 'Simple.' });
  });

  test('needs a finished council', async () => {
    const { box } = table({});
    expect((await box.conclave(['council', '--follow-up', 'last', 'And?'])).stderr).toContain(
      'No council has finished',
    );
  });
});

describe('an experiment', () => {
  const experiment = {
    question: 'How many hosts run the worker?',
    command: 'grep replicas deploy.yaml; touch litter',
    predictions: [
      { choice: 'Postgres', output_contains: 'replicas: 3', exit_code: '0' },
      { choice: 'sqlite', output_contains: 'replicas: 1' },
    ],
  };
  const persuadable = ({ brief }) => ({ choice: brief.includes('held: true') ? 'postgres' : 'sqlite' });
  const sit = () =>
    table({ a: persuadable, b: persuadable, c: [{ choice: 'postgres' }, { choice: 'postgres', experiment }] });
  const hosted = (flags) => [...ASK, ...flags, '--host', '--no-subagents', '--yes'];

  test('runs after approval in a throwaway worktree, and the next round gets its result', async () => {
    const { box, flags } = sit();
    const { json, steps } = await playHost(box, hosted(flags), () => true);
    expect(steps.map(({ commands }) => commands)).toEqual([[experiment.command]]);
    expect(json.synthesized).toMatchObject({ outcome: 'unanimous', choice: 'postgres', rounds: 3 });
    const { facts, sections } = await reportOf(box);
    expect(facts.Experiments).toMatch(/Postgres held/);
    expect(sections.Experiments.rows.map((row) => [row[0], row[2]])).toEqual([
      ['Postgres', 'held'],
      ['SQLite', 'failed'],
    ]);
    expect(box.exists('litter')).toBe(false);
  });

  test('costs nothing when it is declined, or when nobody is there to ask', async () => {
    const { box, flags, ask } = sit();
    for (const { json } of [await playHost(box, hosted(flags), () => false), await ask()]) {
      expect(json.synthesized).toMatchObject({ choice: 'sqlite', rounds: 2 });
      const { Experiments } = (await reportOf(box, json.run)).sections;
      expect(Experiments).toMatchObject({ rows: [], text: expect.stringContaining('not approved') });
    }
  });
});

test('a seat that is named twice is a lone seat', async () => {
  const { json } = await table({ a: { choice: 'sqlite' } }).ask('--seats', 'A');
  expect(json.synthesized.tally).toEqual({ sqlite: 3 });
});

test('entry points reach the seats as paths from the root', async () => {
  const { box, seats, ask } = table({ a: { choice: 'sqlite' }, b: { choice: 'sqlite' } });
  await ask('-C', 'src', '--entry', 'db.ts:3', '--entry', `${box.root}/deploy.yaml`, '--entry', 'claimJob()');
  expect(seats.a.briefs()[0]).toContain('- src/db.ts:3\n- deploy.yaml\n- claimJob()');
});

test('the user is shown what a seat said in place of a ballot', async () => {
  const { json } = await table({ a: { choice: 'sqlite' }, b: 'API Error: 401 Invalid API key' }).ask();
  expect(json.failed).toMatchObject([{ seat: 'b', reason: expect.stringContaining('401 Invalid API key') }]);
});

test('a conflict that was copied from a terminal is read without its colours', () => {
  const conflict = parseConflict('\x1b[1mCONFLICT TYPE:\x1b[0m test\nORIGINAL INTENT: three\nCHANGE: four', 'it');
  expect(conflict['CONFLICT TYPE']).toBe('test');
});

test('agreement shows what is still open, and what all cited', async () => {
  const seat = ({ role, data }) =>
    role === 'clerk' ? { risks: [], fault_line: 'One file or two' } : { choice: 'sqlite', evidence: [data] };
  const { box } = table({});
  for (const key of 'abc') addSeat(box, key, seat, { data: WAL });
  await box.conclave([...ASK, '--seats', 'a,b,c']);
  const { facts, sections } = await reportOf(box);
  expect(facts['Still open']).toBe('One file or two');
  expect(Object.values(sections).flatMap(({ exhibits }) => exhibits)[0]).toMatchObject({ ...WAL, note: 'all 3 seats' });
  expect((await box.conclave(['transcript', 'last', '--json'])).json.entries).toHaveLength(4);
});

test('a host with no other CLI is told where to find one', async () => {
  const { box } = table({});
  const { json } = await box.conclave([...ASK, '--host', '--json']);
  expect(json.notes.join()).toContain('`conclave detect-clis`');
  addSeat(box, 'lone', 'pong');
  expect((await box.conclave(['detect-clis'])).stdout).toContain('Install any of these');
});
