import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withImplied } from '../../scripts/lib/protocols/cdo/input/arguments.ts';
import { readLimits } from '../../scripts/lib/protocols/cdo/input/limits.ts';
import { loadRegistry } from '../../scripts/lib/protocols/cdo/input/registry.ts';
import { boundsOf } from '../../scripts/lib/protocols/cdo/rules/bounds.ts';
import { ledgerOf } from '../../scripts/lib/protocols/cdo/rules/ledger.ts';
import { agreementOf } from '../../scripts/lib/protocols/cdo/rules/lineup.ts';
import { strategyAfter } from '../../scripts/lib/protocols/cdo/rules/schedule.ts';
import { decideStop } from '../../scripts/lib/protocols/cdo/rules/stop.ts';
import { planFaults } from '../../scripts/lib/protocols/cdo/rules/waves.ts';
import { synthesisSchema } from '../../scripts/lib/protocols/cdo/turn/answers.ts';
import { lineUp } from '../../scripts/lib/protocols/cdo/turn/compose.ts';
import { meaningOf } from '../../scripts/lib/run/signals.ts';
import { roles, synthesis } from './team.ts';

const registry = loadRegistry({ store: '/nowhere' });
const TABLE = { quick: [1, 2, 1, 1], think: [2, 4, 2, 3], deep: [3, 8, 3, 5], full: [5, 20, 5, 10] };

const begin = (preset, modifiers = [], problem = '') => ({
  preset: registry.presets[preset],
  modifiers: withImplied(modifiers, registry),
  registry,
  limits: readLimits(problem),
  domain: null,
  criteria: [{ id: 'C1', text: 'x' }],
  corrections: [],
  turns: [],
  callsLeft: 10_000,
});

const turnOf = (number, lineup, directive, more = {}) => ({
  number,
  lineup,
  corrections: 0,
  contributions: lineup.roles.map((role) => ({ role, work: {} })),
  synthesis: synthesisSchema.parse(synthesis(directive)),
  ...more,
});

const names = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom("Devil's Advocate", 'a', 'A', 'a-2', 'synthesis'),
);
const filled = names.map((name) => (name.trim() ? name : '..'));
const directives = fc.record({
  confidence: fc.constantFrom(0, 0.79, 0.8, 1),
  converged: fc.boolean(),
  answer_changed: fc.boolean(),
  unheard: fc.array(filled, { maxLength: 2 }),
  gaps: fc.array(filled, { maxLength: 1 }),
  tensions: fc.array(filled, { maxLength: 1 }),
  closed: fc.subarray(['G1', 'T1', 'G2', 'T2']),
  next: fc.record({
    wave: fc.constantFrom('keep', 'amend', 'replace'),
    roles: fc.array(fc.record({ name: filled, viewpoint: filled }), { maxLength: 30, size: 'max' }),
  }),
  agree: fc.nat(20),
  met: fc.boolean(),
});
const scripts = fc.array(directives, { minLength: 1, maxLength: 6 });
const presets = fc.constantFrom(...Object.keys(TABLE));

/** Runs the rules alone, over directives that repeat, until they end the run. */
function simulate(start, script) {
  for (let state = start, checks = []; ; ) {
    const { agree, met, ...directive } = script[state.turns.length % script.length];
    const { lineup } = lineUp(state);
    const agreeing = lineup.roles.slice(0, agree).map(({ name }) => name);
    const judgement = { verdicts: [{ id: 'C1', met }], wave: 'keep', roles: [] };
    const turn = turnOf(state.turns.length + 1, lineup, { ...directive, agreeing }, { judgement });
    state = { ...state, turns: [...state.turns, turn] };
    const decided = decideStop(state, turn, 1);
    checks = [...checks, decided.checks.map(({ gate }) => gate)];
    if (decided.stopReason) return { ...state, stopReason: decided.stopReason, checks };
    expect(state.turns.length).toBeLessThan(200);
  }
}

const namesIn = ({ lineup }) => lineup.roles.map(({ name }) => name);

test("no directive breaks a preset's bounds, or makes a name that is unsafe or taken", () => {
  fc.assert(
    fc.property(presets, scripts, (preset, script) => {
      const [fewest, most, shortest, longest] = TABLE[preset];
      const { turns } = simulate(begin(preset), script);
      expect(turns.length).toSatisfy((count) => count >= shortest && count <= longest);
      for (const seated of turns.map(namesIn)) {
        expect(new Set(seated).size).toBe(seated.length);
        expect(seated.length).toSatisfy((count) => count >= fewest && count <= most);
        expect(seated.filter((name) => !/^[a-z\d][a-z\d-]{0,44}$/.test(name) || name === 'synthesis')).toEqual([]);
      }
    }),
  );
});

test('under any modifiers, no directive skips a gate', () => {
  const modifiers = fc.subarray(['adaptive', 'judge', 'plan', 'reality', 'autoresearch']);
  const minimums = fc.record({ turns: fc.integer({ min: 1, max: 8 }), agents: fc.integer({ min: 1, max: 120 }) });
  fc.assert(
    fc.property(presets, modifiers, minimums, scripts, (preset, typed, least, script) => {
      const start = begin(preset, typed, `min_turns=${least.turns} min_total_agents=${least.agents}`);
      if (typed.includes('plan')) start.waves = [roles('a', 'b', 'c'), roles('d')];
      const bounds = boundsOf(start);
      const { turns, stopReason, checks, modifiers: used } = simulate(start, script);

      expect(turns.length).toSatisfy((count) => count >= bounds.turns.min && count <= bounds.turns.max);
      for (const [at, turn] of turns.entries()) {
        expect(namesIn(turn).length).toSatisfy((count) => count >= bounds.agents.min && count <= bounds.agents.max);
        expect(checks[at]).toEqual(expect.arrayContaining(['minimum turns', 'turns left', 'calls left']));
        if (at > 0 && agreementOf(turns[at - 1]) > 0.7) expect(namesIn(turn)).toContain('devils-advocate');
      }
      if (used.includes('judge'))
        expect(stopReason).toBe(turns.at(-1).judgement.verdicts[0].met ? 'accepted' : 'turn_limit');
      if (used.includes('autoresearch')) {
        expect(turns.length).toBeGreaterThanOrEqual(least.turns);
        expect(turns.flatMap(namesIn).length).toBeGreaterThanOrEqual(least.agents);
      }
    }),
  );
});

const TEN = roles(...'abcdefghij');
const history = (...directives) => directives.map((directive, at) => turnOf(at + 1, { roles: TEN }, directive));

test.each([
  [[...'abcdefg'], false],
  [[...'abcdefgh'], true],
  [[...'aaaaaaaa', 'nobody'], false],
])("with %j agreeing of ten, a devil's advocate sits: %s", (agreeing, sits) => {
  const next = lineUp({ ...begin('full'), turns: history({ agreeing }) });
  expect(namesIn(next).includes('devils-advocate')).toBe(sits);
});

test('a consensus that nobody has challenged does not end a run with turns left', () => {
  const turns = history({}, { agreeing: [...'abcdefghij'] });
  expect(decideStop({ ...begin('think'), turns }, turns[1], 1).stopReason).toBeUndefined();
});

test('the ledger closes points by id, and knows a point that comes again', () => {
  const turns = history({ gaps: ['Load?'], tensions: ['A or B'] }, { gaps: ['load'], closed: ['t2 (settled)', 'G9'] });
  expect(ledgerOf(turns)).toEqual([
    { id: 'G1', kind: 'gap', text: 'Load?', opened: 1 },
    { id: 'T2', kind: 'tension', text: 'A or B', opened: 1, closed: 2 },
  ]);
});

test.each([
  ['research', [{ gaps: ['x'] }]],
  ['fanout', [{ gaps: ['x'], unheard: ['Legal'] }]],
  ['debate', [{ tensions: ['x'] }]],
  ['devil_advocate', [{ agreeing: [...'abcdefghij'] }]],
  ['reduce', [{ gaps: [...'abcdefghijk'] }]],
  ['checkpoint', [{ gaps: ['x'] }, {}, { closed: ['G1'] }, {}]],
  ['synthesize', [{ gaps: ['x'] }, {}, {}, { closed: ['G1'] }, {}]],
])('the scheduler picks %s', (strategy, directives) => {
  expect(strategyAfter(history(...directives), 6)).toBe(strategy);
});

const node = (name, needs = [], skills = ['sql']) => ({ name, needs, skills });

test.each([
  [[node('a'), node('b', ['A'])], undefined],
  [[node('a', ['a'])], 'These nodes wait on a cycle: a.'],
  [[node('a', ['z'])], 'a needs z, which is no node.'],
  [[node('a'), node('A')], 'Two nodes are named a.'],
  [[node('a'), node('b', ['a']), node('c', ['b'])], 'The plan has 3 waves, and may have 2.'],
  [[node('a', [], [])], 'Give a 1 to 5 skills.'],
  [[node('a', [], ['css'])], 'The skill css of a is not installed.'],
])('plan %# has the fault %s', (nodes, fault) => expect(planFaults(nodes, 2, ['sql'])[0]).toBe(fault));

test.each([
  ['Ship it!', 'ship'],
  ['ok, just do it', 'ship'],
  ['Please STOP now.', 'stop'],
  ['pause', 'pause'],
  ['yes please', 'go'],
  ["don't ship it", 'correction'],
  ['stop using Redis', 'correction'],
  ['???', 'correction'],
])('%j means %s', (said, meaning) => expect(meaningOf(said)).toBe(meaning));
