import { expect, test } from 'vitest';
import { resumeFromEveryEntry } from '../support/crashes.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';
import { ANSWERS, CODE, deliberate, FILES, INVENTED, roles, seatScript, synthesis } from './team.ts';

const skill = (description, body) => `---\ndescription: ${description}\n---\n${body}\n`;

test('quick takes one turn from a terminal, and resumes from any point to the same answer', async () => {
  const box = sandbox({ files: FILES });
  const seat = addSeat(box, 'a', seatScript, { data: ANSWERS });
  const { code, json } = await box.conclave(['cdo', 'quick', 'Do', 'jobs', 'survive?', '--json']);
  expect(code).toBe(0);
  expect(json).toMatchObject({ problem: 'Do jobs survive?', confidence: 0.8, turns: [{ turn: 1 }] });
  expect(seat.briefs()).toHaveLength(5);
  expect(box.read(json.final).match(/(?<=^## ).*/gm)).toEqual([
    'Answer',
    'Confidence',
    'Key tensions',
    'Minority reports',
    'Action items',
    'Claims and layer tags',
  ]);
  expect(box.git('status', '--short')).toBe('');

  for await (const resumed of resumeFromEveryEntry(box)) {
    expect(resumed.json).toMatchObject({ status: 'done', answer: json.answer, turns: json.turns });
  }
  expect(box.read('.conclave/events.log').match(/"experience_recorded"/g)).toHaveLength(1);
}, 240_000);

test('quick converges in three steps in a row, and nobody is asked for a next turn', async () => {
  const box = sandbox({ files: FILES });
  const hops = [];
  const { conclave } = box;
  box.conclave = async (...args) => {
    const ended = await conclave(...args);
    hops.push(ended.json.steps.map(({ id }) => id).sort());
    return ended;
  };
  const run = await deliberate('quick Which store?', { synthesis: synthesis({ converged: true }) }, { box });
  expect(hops).toEqual([
    ['turn-1/agent/analyst', 'turn-1/agent/checker'],
    ['final/author', 'turn-1/synthesis'],
    ['final/validator'],
    [],
  ]);
  expect(run.json.outcome).toBe('converged');
  expect(run.step('turn-1/synthesis').text).not.toMatch(/"next"|next turn|answer_changed|closed|common_ground/);
});

test("quick's validator hears what the synthesizer refuted, since the author did not", async () => {
  const claims = [{ claim: 'Jobs survive a restart.', verdict: 'refuted', source: 'analyst' }];
  const run = await deliberate('quick Which store?', {
    synthesis: { ...synthesis({ answer_changed: undefined }), claims },
  });
  expect(run.step('final/validator').text).toContain('Jobs survive a restart.');
});

test('quick does not converge over an open tension', async () => {
  const run = await deliberate('quick Which store?', {
    synthesis: synthesis({ converged: true, tensions: ['Speed'] }),
  });
  expect(run.json.outcome).toBe('turn_limit');
});

test('think composes each turn from the last directive, until no viewpoint is unheard', async () => {
  const run = await deliberate('think Which store?', {
    agent: ({ id }) => ({ position: `Position of ${id}.` }),
    synthesis: ({ turn }) =>
      synthesis({
        unheard: turn < 3 ? ['Support desk'] : [],
        gaps: [`Gap of turn ${turn}`],
        next: { focus: 'Durability', roles: turn === 1 ? roles('../../DBA', 'dba', 'Synthesis', '運用', 'x') : [] },
      }),
  });
  expect(run.lineups).toEqual([
    ['pragmatist', 'architect', 'skeptic'],
    ['dba', 'dba-2', 'synthesis-2', 'agent'],
    ['support-desk', 'pragmatist'],
  ]);
  expect(run.json.outcome).toBe('converged');
  expect(run.gate(2, 'width as asked')).toMatchObject({ passed: false, detail: '5 asked for, 4 seated, of 2 to 4' });
  expect(run.step('turn-2/agent/dba').text).toMatch(/Durability[\s\S]*Store the jobs in SQLite[\s\S]*G1 \(gap\)/);
  expect(run.step('turn-3/agent/pragmatist').text).not.toContain('Position of');
  expect(run.step('final/author').text).toContain('Position of turn-1/agent/skeptic.');
  expect(run.file('t2-dba-2.md')).toContain('Position of turn-2/agent/dba-2.');
  expect(run.file('report.md')).toMatch(/- Turn 2: Store the jobs[\s\S]*G2: Gap of turn 2 \(\*\*opened/);
  expect(run.file('t2-synthesis.md')).toContain('Gap of turn 2');
});

test("agreement brings a devil's advocate, whose challenges need evidence", async () => {
  const run = await deliberate('think Which store?', {
    synthesis: synthesis({ agreeing: ['Pragmatist', 'architect', 'skeptic'] }),
    advocate: {
      checked: 'I read the queue.',
      challenges: [
        { claim: 'Backed objection', evidence: CODE },
        { claim: 'Invented objection', evidence: INVENTED },
        { claim: 'Bare objection' },
      ],
    },
  });
  expect(run.lineups[1]).toEqual(['pragmatist', 'devils-advocate']);
  expect(run.step('turn-2/synthesis').text.match(/\w+ objection/g)).toEqual(['Backed objection']);
  expect(run.gate(2, 'challenges backed').detail).toBe('1 kept, 2 dropped for want of evidence');
});

test('deep shows a preview, hands out installed skills, keeps its team, and ends at 0.8', async () => {
  const box = sandbox({
    files: {
      ...FILES,
      '.claude/skills/coupling/SKILL.md': skill('Finds coupling across boundaries', 'Count the imports.'),
      '.claude/skills/broken/SKILL.md': '---\ndescription: [\n---\n',
      '.claude/skills/pottery/SKILL.md': skill('Glazes bowls', 'Fire it.'),
    },
  });
  box.write({
    [`${box.home}/.claude/skills/flows/SKILL.md`]: skill('Draws data flow', 'Follow one record.'),
    [`${box.home}/ops/skills/runbook/SKILL.md`]: skill('Monitoring in production', 'Page someone.'),
    [`${box.home}/.claude/plugins/installed_plugins.json`]: JSON.stringify({
      plugins: { 'ops@market': [{ installPath: `${box.home}/ops` }] },
    }),
  });
  const directive = ({ turn }) => synthesis({ confidence: turn < 4 ? 0.79 : '80%', gaps: [`Gap ${turn}`] });
  const run = await deliberate('deep Which store?', { synthesis: directive }, { box });

  expect(run.steps[0].question).toMatch(/Turns: 3 to 5.*Model calls: 16 to 47[\s\S]*operator \(skills: ops:runbook\)/);
  expect(run.step('turn-1/agent/architect').text).toMatch(/Count the imports[\s\S]*Follow one record/);
  expect(run.steps.some(({ role, text }) => role === 'thinker' && text.includes('Fire it.'))).toBe(false);
  expect(run.step('turn-2/agent/architect').continues).toBe('turn-1/agent/architect');
  expect(run.notes).toContain('Going on without a beads epic: bd is not installed.');
  expect([run.json.outcome, run.lineups.length]).toEqual(['converged', 4]);
});

test('full goes on until two turns leave the answer unchanged', async () => {
  const directive = ({ turn }) => synthesis({ answer_changed: turn <= 4, tensions: ['Speed or safety'] });
  const run = await deliberate('full Which store?', { synthesis: directive });
  expect(run.lineups.map(({ length }) => length)).toEqual([8, 5, 5, 5, 5, 5]);
  expect(run.json.outcome).toBe('converged');
});

test('with no arguments it asks for the problem, and a model gauges the preset', async () => {
  const run = await deliberate('', { problem: 'Is the queue durable?', gauge: { preset: 'Quick' } });
  expect(run.json).toMatchObject({ preset: 'quick', problem: 'Is the queue durable?' });
});

test('a gauge that fails means think, and two quiet turns end it', async () => {
  const run = await deliberate('Which store?', { gauge: null, synthesis: synthesis({ unheard: ['Legal'] }) });
  expect(run.json).toMatchObject({ preset: 'think', outcome: 'stalled', turns: [{}, {}] });
});

test('a failure is gauged as debug, which hands over to the debugging turns', async () => {
  const box = sandbox({ files: FILES });
  const { json } = await box.conclave(['cdo', 'The total is wrong', '--host', '--json']);
  box.write({ [json.steps[0].answer]: '```json\n{"preset": "debug"}\n```' });
  const next = await box.conclave(['next', 'last', '--json']);
  expect(next.json.steps[0].id).toMatch(/^debug\/.*reproduce/);
});

test("a project's own preset runs, one agent at a time if it says so", async () => {
  const box = sandbox({ files: FILES });
  box.write({
    '.conclave/config.yaml': 'concurrency: 1\n',
    '.conclave/cdo/presets.yaml': `Legal:
      when: a licence question
      agents: {min: 2, max: 2}
      turns: {min: 1, max: 1}
      roles: [{name: Counsel, viewpoint: The licence.}, {name: Vendor, viewpoint: The contract.}]`,
  });
  const { json } = await box.conclave(['cdo', 'legal May we?', '--host', '--json']);
  expect(json.steps.map(({ id }) => id)).toEqual(['turn-1/agent/counsel']);
});

test('--max-calls narrows the turns and keeps room for the final answer', async () => {
  const run = await deliberate('think Which store?', {}, { flags: ['--max-calls', '5'] });
  expect(run.json).toMatchObject({ outcome: 'call_limit', claims: [{ verdict: 'survived' }] });
  expect(run.lineups).toEqual([['pragmatist', 'architect']]);
});

test('when no agent answers there is no final answer, and the report says why', async () => {
  const run = await deliberate('think Which store?', { agent: null });
  expect([run.code, run.json.outcome, run.json.final]).toEqual([3, 'failed', null]);
  expect(run.file('report.md')).toContain('the host reported that it failed');
});
