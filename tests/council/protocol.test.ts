import { describe, expect, test } from 'vitest';
import { reportOf } from '../support/report.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';
import { ASK, FILES, INVENTED, REPLICAS, table, WAL } from './table.ts';

const sqlite = { choice: 'sqlite', position: 'WAL is on already.', top_risk: 'Writers queue up.', evidence: [WAL] };
const postgres = { choice: 'postgres', position: 'Three hosts share it.', evidence: [REPLICAS] };
const crash = () => process.exit(1);

describe('rounds', () => {
  test('a unanimous blind round is the verdict', async () => {
    const { ask, box } = table({ a: sqlite, b: sqlite, c: 'After reading it all:\n\n**Recommendation:** SQLite' });
    const { code, json } = await ask();
    expect(code).toBe(0);
    expect(json).toMatchObject({ status: 'done', failed: [] });
    expect(json.synthesized).toEqual({
      outcome: 'unanimous',
      choice: 'sqlite',
      tally: { sqlite: 3 },
      agreement_ratio: 1,
      rounds: 1,
      degraded: false,
    });
    expect(json.raw_votes[0]).toMatchObject({
      model: 'a',
      verdict: 'sqlite',
      counted: true,
      confidence: null,
      rationale: 'WAL is on already.',
      evidence: [{ path: 'src/db.ts', line: 4, status: 'verified' }],
    });
    expect(box.git('status', '--porcelain')).toBe('');

    const { entries } = (await box.conclave(['transcript', json.run, '--json'])).json;
    expect(entries.map((entry) => [entry.persona_name, entry.round, entry.entry_type])).toEqual([
      ['A', 1, 'council_response'],
      ['B', 1, 'council_response'],
      ['C', 1, 'council_response'],
      ['Council', 0, 'synthesis'],
    ]);
  });

  test('a dissenter gets one rebuttal, in which peers are unnamed and citations have their status', async () => {
    const { ask, seats } = table({
      first: sqlite,
      second: sqlite,
      third: { ...postgres, evidence: [REPLICAS, INVENTED] },
    });
    expect((await ask()).json.synthesized).toMatchObject({ outcome: 'majority', rounds: 2, agreement_ratio: 0.67 });
    const [blind, rebuttal] = seats.first.briefs();
    expect(blind).not.toContain('Three hosts');
    expect(rebuttal).toMatch(/Round 1, your own answer\n+`+\n.*\n.*WAL is on/);
    expect(rebuttal).toContain('Three hosts share it.');
    expect(rebuttal).toContain('deploy.yaml:2 verified\nsrc/db.ts:9 not_found');
    expect(rebuttal).not.toMatch(/second-inc|THIRD|\bthird\b/);
  });

  test.each([
    ['--stop-at', 'majority'],
    ['--rounds', '1'],
  ])('%s %s skips it', async (...flag) => {
    const { ask } = table({ a: sqlite, b: sqlite, c: postgres });
    expect((await ask(...flag)).json.synthesized).toMatchObject({ outcome: 'majority', rounds: 1 });
  });

  test('a split ends when nobody moves or finds anything, and its report gives the live options', async () => {
    const { box, ask } = table({ a: sqlite, b: { ...postgres, would_change_mind: 'One host only.' } });
    const { code, json } = await ask();
    expect([code, json.synthesized]).toMatchObject([0, { outcome: 'split', choice: null, rounds: 2 }]);
    expect(await reportOf(box)).toMatchObject({
      headline: expect.stringMatching(/^No verdict.*1–1/),
      facts: { Margin: expect.stringMatching(/1–1 blind.*1–1.*2/), 'What would break the tie': 'One host only.' },
      items: expect.arrayContaining([expect.stringMatching(/Postgres.*B.*Three hosts share it/)]),
    });
  });

  test('a verdict that the debate made unanimous shows its blind margin too', async () => {
    const { ask, box } = table({ a: sqlite, b: sqlite, c: [postgres, sqlite] });
    await ask();
    expect(await reportOf(box)).toMatchObject({ headline: expect.stringMatching(/3 of 3.*2–1 blind/), tone: 'warn' });
  });

  test('a split that keeps moving stops at five rounds', async () => {
    const swing = ({ call, data }) => ({ choice: data[call % 2] });
    const { ask, box } = table({ a: sqlite, b: sqlite });
    addSeat(box, 'a', swing, { data: ['sqlite', 'postgres'] });
    addSeat(box, 'b', swing, { data: ['postgres', 'sqlite'] });
    expect((await ask()).json.synthesized).toMatchObject({ outcome: 'split', choice: null, rounds: 5 });
  });

  test('each option comes first for some seat', async () => {
    const { ask, seats } = table({ a: sqlite, b: sqlite });
    await ask();
    const firsts = Object.values(seats).map((seat) => /### Options\n+`+\n(\w+)/.exec(seat.briefs()[0])[1]);
    expect(firsts.sort()).toEqual(['postgres', 'sqlite']);
  });
});

describe('ballots that do not count', () => {
  test('invented citations go back twice, and then the ballot is shown and not counted', async () => {
    const { ask, seats } = table({ a: sqlite, b: sqlite, c: { ...postgres, evidence: [INVENTED] } });
    const { json } = await ask();
    expect(json.synthesized).toMatchObject({ outcome: 'majority', tally: { sqlite: 2 }, rounds: 1, degraded: true });
    expect(json.raw_votes[2]).toMatchObject({
      verdict: 'postgres',
      counted: false,
      evidence: [{ status: 'not_found' }],
    });
    expect(seats.c.briefs()).toHaveLength(3);
    expect(seats.c.briefs()[1]).toMatch(/sent back[\s\S]*citations.*src\/db.ts/);
  });

  test('an abstention, an echo and a crash are no votes, and leave no quorum', async () => {
    const { ask } = table({ a: sqlite, b: { choice: null }, c: ({ brief }) => brief, d: crash });
    const { code, json } = await ask();
    expect(code).toBe(3);
    expect(json.synthesized).toMatchObject({ outcome: 'no_quorum', choice: null, agreement_ratio: 0.25 });
    expect(json.raw_votes.map((vote) => vote.verdict)).toEqual(['sqlite', null, null]);
    expect(json.failed).toMatchObject([
      { seat: 'c', kind: 'error' },
      { seat: 'd', kind: 'error' },
    ]);
  });

  test('a seat that fails in the rebuttal is reported, and its failure does not tip the count', async () => {
    const { ask, box, seats } = table({ a: sqlite, b: sqlite, c: postgres });
    addSeat(box, 'b', ({ call, data }) => (call === 1 ? data : process.exit(1)), { data: sqlite });
    const { json } = await ask();
    expect(json.synthesized).toMatchObject({ outcome: 'majority', choice: 'sqlite', rounds: 2, degraded: true });
    expect(json.failed).toMatchObject([{ seat: 'b' }]);
    const { text, sections } = await reportOf(box);
    expect(text).toMatch(/B failed.*stands/);
    expect(sections.Ballots.rows[1][1]).toMatch(/SQLite.*earlier round/);
    // Nobody stood in for it, which would have been a second vote.
    expect([seats.a.briefs().length, seats.c.briefs().length]).toEqual([2, 2]);
  });

  test('--max-calls holds', async () => {
    const { ask, seats } = table({ a: sqlite, b: sqlite, c: postgres });
    const { json, stderr } = await ask('--max-calls', '4');
    expect(stderr).toMatch(/--max-calls.* 4/);
    expect(Object.values(seats).flatMap((seat) => seat.briefs())).toHaveLength(4);
    expect(json.synthesized).toMatchObject({ choice: 'sqlite', degraded: true });
  });
});

describe('the clerk', () => {
  const clerking = ({ brief, role, data }) => {
    if (role !== 'clerk') return data.ballot;
    const letters = (pattern) => [...new Set([...brief.matchAll(pattern)].map((match) => match[1]))];
    if (brief.includes('Write the minutes')) {
      return {
        risks: [
          { risk: 'Lock contention', ballots: letters(/ballot: (\w)\n(?: {2}.*\n)*? {2}top_risk/g).slice(data.drop) },
        ],
        why: 'It is in place.',
      };
    }
    return { positions: [{ label: 'Stay on SQLite', ballots: letters(/ballot: (\w)/g) }] };
  };

  test('groups like risks, seeing no names', async () => {
    const { ask, box, seats } = table(
      { a: sqlite, b: { ...sqlite, top_risk: 'Locks.' }, c: { ...sqlite, top_risk: 'Busy errors.' } },
      { clerk: true },
    );
    addSeat(box, 'a', clerking, { data: { ballot: sqlite } });
    await ask();
    expect(await reportOf(box)).toMatchObject({
      facts: { Why: 'It is in place.' },
      sections: { Risks: { items: [expect.stringMatching(/^Strong.*Lock contention.*3.*A, B and C/)] } },
    });
    expect(seats.a.briefs()[1]).not.toContain('-inc');
  });

  test('is sent back for a ballot that it left out, and the verdict stands without it', async () => {
    const { ask, box, seats } = table({ a: sqlite, b: sqlite }, { clerk: true });
    addSeat(box, 'a', clerking, { data: { ballot: sqlite, drop: 1 } });
    const { json } = await ask();
    expect(seats.a.briefs()[2]).toMatch(/Ballot \w is placed 0 times/);
    expect(json).toMatchObject({ synthesized: { outcome: 'unanimous', degraded: false }, failed: [] });
    expect((await reportOf(box)).sections.Risks.items).toEqual([expect.stringMatching(/Writers queue up.*2.*A and B/)]);
  });

  test('is replaced if its seat fails', async () => {
    const { ask, box } = table({ a: sqlite, b: sqlite }, { clerk: true });
    addSeat(box, 'a', ({ role, data }) => (role === 'clerk' ? process.exit(1) : data), { data: sqlite });
    addSeat(box, 'b', clerking, { data: { ballot: sqlite } });
    expect((await ask()).json).toMatchObject({ synthesized: { degraded: false }, failed: [] });
    expect((await reportOf(box)).facts.Why).toBe('It is in place.');
  });

  test('turns open answers into options, and code counts them', async () => {
    const { box, flags } = table({ a: sqlite, b: { choice: 'Keep what we have' } }, { clerk: true });
    addSeat(box, 'a', clerking, { data: { ballot: { choice: 'SQLite with WAL' } } });
    const { json, stderr } = await box.conclave(['council', 'Where should the queue live?', ...flags, '--json']);
    expect(stderr).toContain('--option');
    expect(json.synthesized).toMatchObject({ outcome: 'unanimous', choice: 'stay-on-sqlite' });
  });
});

describe('seating', () => {
  test('a lone CLI takes three seats with personas, as one family', async () => {
    const box = sandbox({ files: FILES });
    const seat = addSeat(box, 'solo', sqlite);
    const { json, stderr } = await box.conclave([...ASK, '--no-clerk', '--json']);
    expect(stderr).toMatch(/3 seats.*one model family/);
    expect(json.synthesized.outcome).toBe('unanimous');
    expect(
      seat
        .briefs()
        .map((brief) => /You sit as the (\w+)/.exec(brief)[1])
        .sort(),
    ).toEqual(['architect', 'operator', 'skeptic']);
    expect(Object.keys((await reportOf(box)).sections).join()).not.toContain('independently');
  });

  test('with no CLI it says what to install and how to log in', async () => {
    const { code, stdout } = await sandbox().conclave(ASK);
    expect(code).toBe(3);
    expect(stdout).toMatch(/No agent CLI was found[\s\S]*npm install -g @openai\/codex[\s\S]*codex login/);
  });

  test('a named seat that is not installed counts as convened and failed', async () => {
    const { ask } = table({ a: sqlite, b: sqlite });
    const { json, stderr } = await ask('--seats', 'codex');
    expect(stderr).toContain('Not sitting: codex');
    expect(json).toMatchObject({ synthesized: { outcome: 'majority', degraded: true }, failed: [{ seat: 'codex' }] });
  });

  test('a seat cannot start a run of its own', async () => {
    const { box, flags } = table({ a: sqlite, b: sqlite });
    expect(await box.conclave([...ASK, ...flags], { env: { CONCLAVE_SEAT: '1' } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('A seat cannot'),
    });
  });
});

describe('input and output', () => {
  test('a 300 KB question arrives verbatim from stdin', async () => {
    const { box, flags, seats } = table({ a: sqlite, b: sqlite });
    const question = `Is {{this}} \`\`\`safe\`\`\` $(really)?\n${'All work and no play. '.repeat(14_000)}End.`;
    const { json } = await box.conclave(['council', '-', ...ASK.slice(2), ...flags, '--json'], { input: question });
    expect(json.synthesized.outcome).toBe('unanimous');
    expect(seats.a.briefs()[0]).toContain(question);
  });

  test('--output and its variable pick the halves', async () => {
    const { ask, box, flags } = table({ a: sqlite, b: sqlite });
    expect((await ask('--output', 'synth')).json).not.toHaveProperty('raw_votes');
    const raw = await box.conclave([...ASK, ...flags, '--json'], { env: { CONCLAVE_COUNCIL_OUTPUT: 'raw' } });
    expect(Object.keys(raw.json)).toContain('raw_votes');
    expect(raw.json).not.toHaveProperty('synthesized');
  });

  test.each([
    [['council'], 'There is no question'],
    [['council', 'Why?', '--option', 'One'], 'needs 2 to 26 options'],
    [['council', 'Why?', '--option', 'A', '--option', 'A'], 'given twice'],
    [['council', 'Why?', '--rounds', '9'], 'from 1 to 5'],
    [['council', 'Why?', '--seats', 'nobody'], 'There is no seat "nobody"'],
    [['council', 'Why?', '-C', 'nowhere'], 'There is no folder'],
  ])('%j is refused with its cause', async (args, cause) => {
    expect(await sandbox().conclave(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });
});

test('constraints go to the seats, and earlier verdicts to the user alone', async () => {
  const { ask, box, seats } = table({ a: sqlite, b: sqlite });
  await ask();
  await box.conclave(['blackboard', 'constraint', 'add', 'No new services this year']);
  const { stderr } = await ask();
  expect(stderr).toMatch(/Asked before .* gave SQLite/);
  expect(seats.a.briefs()[1]).toContain('No new services this year');
  expect(seats.a.briefs()[1]).not.toContain('WAL is on already');
  const types = box
    .read('.conclave/events.log')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).type);
  expect(types).toEqual(expect.arrayContaining(['task_started', 'council_voted', 'review_complete', 'task_completed']));
});
