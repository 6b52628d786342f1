import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPlan } from '../../scripts/lib/protocols/planning/plan/read.ts';
import { resumeFromEveryEntry } from '../support/crashes.ts';
import { addSeat } from '../support/scripted.ts';
import {
  build,
  DEBATE,
  debater,
  defence,
  design,
  events,
  judgement,
  PLAN,
  plan,
  proposal,
  review,
  shop,
  stance,
  stances,
  stepOf,
  verdictOf,
} from './support.ts';

const written = (box) => readPlan(box.read(PLAN), PLAN);
const debaterSeat = (box, key) => addSeat(box, key, debater, { data: Object.values(DEBATE) });
const onlyFirst = { ...design, tasks: design.tasks.slice(0, 1), criteria: design.criteria.slice(0, 1) };

test('full holds three rounds with the specialists, and writes every part of the plan', async () => {
  const box = shop();
  box.write({ '.conclave/config.yaml': 'team: two people\n' });
  const run = await plan(box, 'coupons --full --design --gtm -- Discount codes', {
    'round-3/architect': defence({ R2: 'mitigate' }),
  });
  expect(run.json).toMatchObject({ outcome: 'approved_with_conditions', conditions: ['Reason to mitigate R2.'] });
  expect(written(box)).toMatchObject({
    head: { feature: 'coupons', debate_mode: 'full', da_confidence: 'medium', scope_hash: run.json.scope_hash },
    layers: ['frontend', 'backend'],
    exclusions: [{ text: '[X1] No stacking of codes' }, { text: '[X2] No gift cards' }],
    killCriteria: [{ id: 'K1' }],
  });
  expect(box.read(PLAN).match(/(?<=^## ).*/gm)).toEqual([
    ...['Brief', 'Problem and Users', 'Technical Approach', 'Design Notes', 'Go-to-Market Notes', 'Scope Lock', 'Cost'],
    ...['Debate Record', 'Conditions', 'Kill Criteria', 'Tasks', 'Acceptance Criteria', 'Success Metrics'],
  ]);
  expect(box.read(PLAN)).toContain('| Total |  |  | 2 to 4 days |');

  expect(Object.fromEntries(run.steps.map(({ role, model }) => [role, model]).filter(([role]) => role))).toEqual({
    ...{ scout: 'haiku', 'product-manager': 'opus', architect: 'opus' },
    ...{ advocate: 'sonnet', specialist: 'sonnet' },
  });
  for (const { text } of run.steps.slice(1, -1)) expect(text).toMatch(/two people.*Discount codes.*Sums the cart/s);
  expect(stepOf(run, 'advice/design-critic').text).toContain('To trust the price');
  expect(stepOf(run, 'round-2/design').text).not.toContain('mistyped codes');
  expect(stepOf(run, 'round-3/attack').text).toMatch(/mistyped codes.*Thanks for returning/s);
  expect(events(box, 'plan_').map(({ type }) => type)).toEqual(['plan_presented', 'plan_approved']);
  const { json } = await box.conclave(['blackboard', 'search', 'discount codes', '--json']);
  expect(json.matches[0].experience).toMatchObject({ task_type: 'plan', feature: 'coupons' });
});

test('fast skips round 3, drops what the product manager gives up, and takes the revised design', async () => {
  const box = shop();
  const run = await plan(box, 'coupons --fast --gtm -- Discount codes', {
    'round-1/advocate': stances('keep', 'reject'),
    'round-1/reply': { items: [stance('M2', 'defer')] },
    'round-2/design': ({ attempt }) => (attempt === 1 ? design : onlyFirst),
    'round-2/advocate': review({
      objections: [
        { claim: 'Use a table.', blocking: true, evidence: [{ path: 'src/db.js', quote: 'const table = open()' }] },
      ],
    }),
    'round-2/revision': { replies: [stance('O1', 'accept')], design: { ...onlyFirst, decision: 'A lookup table.' } },
  });
  expect(run.json).toMatchObject({ outcome: 'approved', layers: ['backend'] });
  expect(run.steps.flatMap(({ id, role }) => (role === 'moderator' ? id : []))).toEqual(['round-1/moderator']);
  expect(run.steps.filter(({ id }) => id.startsWith('round-3'))).toEqual([]);
  expect(stepOf(run, 'round-2/design').text).toMatch(/Thanks for returning.*T2 must serve locked must-haves \(M1\)/s);
  expect(box.read(PLAN)).toMatch(/A lookup table.*\*\*Deferred:\*\*\n\n- M2: The cart shows.*`src\/db.js` not found/s);
});

test('lite has no advocate and notes risks, and a sixth must-have is sent back', async () => {
  const box = shop();
  box.write({ '.claude/.workflow-state.json': '\uFEFF{"mode": "autopilot", "phase": "planning", "other": 1}' });
  const six = { ...proposal, must_haves: Array(6).fill(proposal.must_haves[0]) };
  const run = await plan(box, 'coupons --lite -- Codes at payment', {
    'round-1/proposal': ({ attempt }) => (attempt === 1 ? six : proposal),
  });
  expect(stepOf(run, 'round-1/proposal').text).toContain('make the others nice-to-haves');
  expect(run.steps.map(({ role }) => role)).not.toContain('advocate');
  expect(written(box)).toMatchObject({ head: { da_confidence: 'N/A' }, mustHaves: { length: 2 } });
  expect(box.read(PLAN)).toContain('### Risk Notes\n\n- It touches payments.');
  expect([run.json.autopilot, stepOf(run, 'decision/user')]).toEqual([true, undefined]);
  expect(JSON.parse(box.read('.claude/.workflow-state.json'))).toEqual({
    mode: 'autopilot',
    phase: 'implement',
    other: 1,
  });
});

test('a lite result says who saw the code, where the risks and the advice are, and what is deferred in full', async () => {
  const box = shop();
  const requirement = `${'Codes can be given '.repeat(6)}by an environment variable.`;
  const run = await plan(
    box,
    'coupons --lite --design --gtm -- Codes',
    {
      'round-1/proposal': { ...proposal, nice_to_haves: [{ requirement, cut_if: 'time is short' }] },
    },
    ['--yes'],
  );
  expect(run.notes.join()).toContain('no other vendor');
  const { facts, items } = await verdictOf(box, run.run);
  expect(facts).toMatchObject({
    Mode: expect.stringContaining("no devil's advocate"),
    Advice: expect.stringMatching(/Design Notes.*Go-to-Market Notes/),
  });
  expect(items).toEqual(expect.arrayContaining([requirement, ...design.risks]));
});

test('a product manager who insists on six gets no plan', async () => {
  const box = shop();
  const six = { ...proposal, must_haves: Array(6).fill(proposal.must_haves[0]) };
  const { code, stderr } = await plan(box, 'coupons --lite -- Codes', { 'round-1/proposal': six });
  expect([code, stderr, box.exists(PLAN)]).toEqual([3, expect.stringContaining('at most 5 must-haves'), false]);
});

test('asks for the name, the brief and the mode, and before it replaces a plan', async () => {
  const box = shop();
  box.write({ [PLAN]: 'My own notes.\n' });
  const stopped = await plan(box, 'coupons --lite -- Codes', { 'frame/overwrite-1': 'cancel' }, ['--yes']);
  expect([stopped.json.status, box.read(PLAN)]).toEqual(['cancelled', 'My own notes.\n']);

  const run = await plan(box, '', {
    ...{ 'frame/name-1': '../x', 'frame/name-2': 'Coupons', 'frame/overwrite-2': 'overwrite' },
    ...{ 'frame/brief': 'Discount codes', 'frame/mode': 'auto' },
  });
  expect(Object.values(stepOf(run, 'frame/mode').choices).map((text) => /(\d+) model calls/.exec(text)[1])).toEqual([
    '9',
    '11',
    '16',
    '9',
  ]);
  expect(written(box).head.debate_mode).toBe('lite');
  expect(box.read(`.conclave/runs/${run.run}/replaced.md`)).toBe('My own notes.\n');
});

test('a plan that appears during the debate is left alone', async () => {
  const box = shop();
  const { json } = await plan(
    box,
    'coupons --lite -- Codes',
    { 'round-2/design': () => box.write({ [PLAN]: 'Mine.' }) ?? design },
    ['--yes'],
  );
  expect([box.read(PLAN), box.read(json.plan)]).toEqual(['Mine.', expect.stringContaining('## Scope Lock')]);
});

test('the user settles a disputed must-have before the design', async () => {
  const box = shop();
  const disputed = { 'round-1/architect': stances('defer', 'defer'), 'round-1/reply': stances() };
  const empty = await plan(box, 'coupons --lite -- Codes', {
    ...disputed,
    'round-1/dispute-M1': 'defer',
    'round-1/dispute-M2': 'reject',
  });
  expect([empty.code, empty.json.outcome, box.exists(PLAN)]).toEqual([1, 'nothing_to_build', false]);

  const run = await plan(box, 'coupons --lite -- Codes', {
    ...{ ...disputed, 'round-1/dispute-M1': 'lock', 'round-1/dispute-M2': 'reject' },
    'round-2/design': onlyFirst,
  });
  expect(stepOf(run, 'round-1/dispute-M2').question).toMatch(/Architect \(defer\).*Product manager \(keep\)/s);
  expect(run.json).toMatchObject({
    outcome: 'approved_by_user',
    must_haves: [{ status: 'locked' }, { status: 'rejected' }],
  });
});

const refused = {
  'round-2/manager': review({ objections: [{ claim: 'It is too much.', blocking: true }] }),
  'round-2/revision': { replies: [stance('O1', 'reject')] },
};

test.each([
  ['lite', 'Unresolved: It is too much.', refused],
  ['fast', 'advocate has low confidence', { 'round-2/advocate': review({ confidence: 'low' }) }],
  ['fast', 'advocate gave no answer', { 'round-2/advocate': null }],
  ['full', 'Fewer than two', { 'round-3/manager': defence({}, 'low'), 'round-3/architect': defence({}, 'low') }],
  ['full', 'case against building', { 'round-3/judgement': judgement(['R6']) }],
])('in %s the user decides, even under --yes, when: %s', async (mode, obstacle, script) => {
  const box = shop();
  const run = await plan(box, `coupons --${mode} -- Codes`, { ...script, 'decision/user': 'approve' }, ['--yes']);
  expect(stepOf(run, 'decision/user').question).toContain(obstacle);
  expect(run.json.outcome).toBe('approved_by_user');
  expect(box.read(PLAN)).toContain(obstacle);
});

test('a kill stops the plan, unless the user overrides it', async () => {
  const box = shop();
  const kill = { 'round-2/advocate': review({ recommendation: 'kill', reason: 'Nobody asked for it.' }) };
  const stopped = await plan(box, 'coupons --fast -- Codes', { ...kill, 'decision/user': 'stop' });
  expect([stopped.code, stopped.json.outcome, box.exists(PLAN)]).toEqual([1, 'rejected', false]);
  expect(readFileSync(/The draft: (.*)/.exec(stepOf(stopped, 'decision/user').question)[1], 'utf8')).toContain('[M1]');

  await plan(box, 'coupons --fast -- Codes', { ...kill, 'decision/user': 'override' });
  expect(box.read(PLAN)).toMatch(/USER OVERRIDE.*says kill: Nobody asked for it/s);
  expect(events(box, 'plan_approved')).toMatchObject([{ override: true }]);
});

test('from a terminal, seats take the roles, and the advocate is of another vendor', async () => {
  const box = shop();
  const [a, b] = [debaterSeat(box, 'a'), debaterSeat(box, 'b')];
  const { code, stdout } = await box.conclave(['planning', 'coupons', '--seats', 'a,b', '--', 'Be', 'thorough.']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^# Approved: coupons.*`\/implement coupons` builds it/s)]);
  const roles = (seat) => [...new Set(seat.briefs().map((brief) => /brief: (.*)/.exec(brief)[1]))];
  expect([roles(a), roles(b)]).toEqual([['scout', 'product-manager', 'architect'], ['advocate']]);
  expect((await box.conclave(['scope-hash', 'verify', PLAN])).code).toBe(0);
});

test("a subagent stands in for the advocate's seat when it fails", async () => {
  const box = shop();
  addSeat(box, 'b', () => process.exit(1));
  const run = await plan(box, 'coupons --fast -- Codes', {
    'round-1/advocate-again': stances(),
    'round-2/advocate-again': review(),
  });
  expect([run.json.outcome, run.notes.join()]).toEqual(['approved', expect.stringContaining('A subagent stands in')]);
});

test('with too few calls it says why there is no plan', async () => {
  const { code, stderr } = await plan(shop(), 'coupons --lite -- Codes', {}, ['--max-calls', '3']);
  expect([code, stderr]).toEqual([3, expect.stringMatching(/architect gave no design \(the limit on model calls/)]);
});

test('stopped on its way and resumed, it ends with the same plan', async () => {
  const box = shop();
  debaterSeat(box, 'a');
  const { json } = await box.conclave(['planning', 'coupons --lite -- Codes', '--json']);
  const text = box.read(PLAN);
  // Each of the last steps, which write; and a sample of the debate, whose steps are all alike.
  let back = 0;
  const resume = () => (++back <= 8 || back % 9 === 0 ? box.conclave(['next', 'last', '--json']) : { json });
  for await (const resumed of resumeFromEveryEntry(box, resume)) expect(resumed.json).toEqual(json);
  expect([box.read(PLAN), events(box, 'plan_').length]).toEqual([text, 2]);
});

test('an undisputed lite plan takes five calls, and the user sees the scope and its risks before it is locked', async () => {
  const box = shop();
  const brief = 'Codes like *SAVE_10* <b>\n## Tasks\n- [T9] none';
  const seen = () => (box.exists(PLAN) ? undefined : 'approve');
  const run = await plan(box, `coupons --lite -- ${brief}`, { 'decision/user': seen });
  expect([run.json.outcome, run.json.usage.calls]).toEqual(['approved', 5]);
  expect(stepOf(run, 'decision/user').question).toMatch(/\[M2] The cart.*No gift cards.*Codes can be guessed/s);
  expect([box.read(PLAN).includes(brief), written(box).tasks.length]).toEqual([true, 2]);
  for (const { text } of run.steps) expect(text).not.toMatch(/routes|\bauth\b|data_changes|migration|database/i);
  expect(box.read(PLAN)).not.toMatch(/Database|Rejected/);
});

test('a project with a server and a database is asked about them', async () => {
  const box = shop({ files: { 'package.json': '{"dependencies": {"express": "5", "pg": "8"}}' } });
  const run = await plan(box, 'coupons --lite -- Codes', { 'decision/user': 'stop' });
  expect(stepOf(run, 'scout/survey').text).toMatch(/routes.*data models.*"auth"/s);
  expect(stepOf(run, 'round-2/design').text).toContain('data_changes');
  expect([run.json.outcome, box.exists(PLAN)]).toEqual(['rejected', false]);
});

test('a foreseen trap becomes a criterion, and what else the roles say reaches the design and the user', async () => {
  const box = shop();
  const items = [
    { ...stance('M1'), hidden_complexity: 'Cents round down.' },
    { ...stance('M2'), hidden_complexity: 'The page is cached.' },
  ];
  const run = await plan(box, 'coupons --fast -- Codes', {
    'round-1/architect': { items, counter_scope: 'Only the total.' },
    'round-1/advocate': {
      items: [stance('M1'), { ...stance('M2'), assumptions: ['Shoppers look.'] }],
      exclusions: ['No mail'],
    },
    'round-2/design': { ...design, criteria: design.criteria.with(0, { ...design.criteria[0], trap: true }) },
  });
  expect(stepOf(run, 'round-2/design').text).toMatch(/Cents round down.*page is cached.*Shoppers look.*No mail/s);
  expect(stepOf(run, 'decision/user').question).toMatch(/Shoppers look.*Only the total/s);
  expect(written(box).criteria).toMatchObject([
    { text: expect.stringContaining('Cents round down.'), command: design.criteria[0].command },
    { serves: ['M2'] },
    { text: expect.stringContaining('The page is cached.'), serves: ['M2'], command: null },
  ]);

  const built = await build(box, {}, ['--suite', 'true']);
  expect(stepOf(built, 'build/T1').text).toContain('Cents round down.');
  expect(built.json.must_haves).toMatchObject([{ status: 'verified' }, { status: 'assumed' }]);
});
