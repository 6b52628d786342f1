import { expect, test } from 'vitest';
import { CODE, DRAFT, deliberate, GOAL, INVENTED } from './team.ts';

const at = (layer, evidence) => ({ layer, evidence });

test('claims are tagged, validated, and retracted or downgraded', async () => {
  const run = await deliberate('quick Which store?', {
    author: {
      ...DRAFT,
      claims: [
        { claim: 'Users lose jobs.', layers: [at('code', CODE), at('Product', GOAL)] },
        { claim: 'It will scale.', layers: [at('code', CODE), at('system', [])] },
        { claim: 'There is a cache.' },
        { claim: 'Jobs are persisted.', evidence: INVENTED },
      ],
    },
    validator: ({ attempt }) => ({
      rulings: [
        { id: 'K1', verdict: 'survived', reason: 'Read.' },
        { id: 'K2', verdict: 'downgraded', reason: 'Untested.', weaker: 'It may scale.' },
        { id: 'K3', verdict: 'retracted', reason: 'None.' },
        { id: 'K4', verdict: 'survived', reason: 'Trusted.' },
      ],
      revised: attempt > 1 ? { ...DRAFT, answer: 'A narrower answer.', confidence: 0.95 } : null,
    }),
  });
  const final = run.file('FINAL.md');
  expect(final).toContain('| K1 | Users lose jobs. | code, product | survived this check |');
  expect(final).toContain('| K2 | It may scale. | code, system: CANDIDATE | downgraded |');
  expect(final).toContain('K2 is downgraded: "It will scale." Why: Untested. What holds: It may scale.');
  expect(final).toContain('K3 is retracted');
  expect(final).toContain('| downgraded | None of its citations was found. |');
  expect(run.json).toMatchObject({ answer: 'A narrower answer.', confidence: 0.8 });
  expect(run.gate(0, 'validation').detail).toBe('1 of 4 claims survived');
  expect(run.box.read('.conclave/events.log')).toMatch(/"review_complete".*"findings":3/);
});

test('a host is shown the answer, and the details stay in the files', async () => {
  const run = await deliberate('quick Which store?', { author: { ...DRAFT, details: 'Use WAL mode.' } });
  const { stdout } = await run.box.conclave(['next', run.run]);
  expect(stdout).toContain(DRAFT.answer);
  expect(stdout).not.toContain('WAL');
  for (const name of ['FINAL.md', 'report.md']) expect(run.file(name)).toContain('Use WAL mode.');
});

test('a host is told nothing twice, and a long problem is not read back to it', async () => {
  const problem = `Which store? ${'Here is a fact. '.repeat(40)}The last fact.`;
  const run = await deliberate(`quick ${problem}`);
  expect(run.notes).toEqual([
    'CDO quick. Turns: 1. Agents a turn: 1 to 2. First turn: analyst, checker.',
    expect.stringContaining('Up to 5 model calls'),
    'Turn 1: 2 agents; confidence 0.9, agreement 0%.',
  ]);
  expect((await run.box.conclave(['next', run.run])).stdout).not.toContain('The last fact.');
  for (const name of ['FINAL.md', 'report.md']) expect(run.file(name)).toContain(problem);
});

test('a draft that lacks a section goes back, and the lack is reported if it stays', async () => {
  const run = await deliberate('quick Which store?', { author: { ...DRAFT, minority: [] }, validator: null });
  expect(run.step('final/author-2').attempt).toBe(3);
  expect(run.gate(0, 'sections')).toMatchObject({ passed: false, detail: expect.stringContaining('analyst, checker') });
  expect(run.file('FINAL.md')).toContain('| not checked |');
});

test('without an author, the report gives the last synthesis for what it is', async () => {
  const run = await deliberate('quick Which store?', { author: null });
  expect(run.code).toBe(3);
  expect(run.file('report.md')).toMatch(/nobody has validated:\s+Store the jobs in SQLite/);
});

test('an answer makes a decision record, and the next run recalls it', async () => {
  const { box, run } = await deliberate('quick Which store should hold the queued jobs?');
  const record = await box.conclave(['report', run, '--adr', '--json']);
  expect(record.code).toBe(0);
  const again = await box.conclave(['cdo', 'quick Which store should hold the queued jobs?', '--host']);
  expect(again.stdout).toMatch(/Deliberated before:\n.*Move the queue to SQLite/);
});
