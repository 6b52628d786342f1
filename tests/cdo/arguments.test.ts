import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readArguments } from '../../scripts/lib/protocols/cdo/input/arguments.ts';
import { readLimits } from '../../scripts/lib/protocols/cdo/input/limits.ts';
import { loadRegistry } from '../../scripts/lib/protocols/cdo/input/registry.ts';
import { sandbox } from '../support/sandbox.ts';

const registry = loadRegistry({ store: '/nowhere' });
const read = (typed) => readArguments(typed, registry);

test.each([
  ['think Which store?', 'think', [], null, 'Which store?'],
  ['DEEP, Hitl,team  a  b', 'deep', ['hitl', 'team'], null, 'a  b'],
  ['hitl Which?', 'deep', ['hitl'], null, 'Which?'],
  ['plan\nthe migration', 'deep', ['plan', 'judge'], null, 'the migration'],
  ['judge,plan,judge x', 'deep', ['judge', 'plan'], null, 'x'],
  ['full,exec Arch, multi-model x', 'full', ['exec', 'multi-model'], 'arch', 'x'],
  ['exec plan it', 'deep', ['exec'], 'plan', 'it'],
  ['hitl,debug,exec dev it crashes', 'debug', [], null, 'it crashes'],
  ['quick deep dive', 'quick', [], null, 'deep dive'],
  ['think, then decide', 'think', [], null, 'then decide'],
  ['deep-dive, plan it', null, [], null, 'deep-dive, plan it'],
  ['Should we think,plan?', null, [], null, 'Should we think,plan?'],
  ['constructor injection?', null, [], null, 'constructor injection?'],
  ['full', 'full', [], null, ''],
  ['', null, [], null, ''],
])('reads %j', (typed, preset, modifiers, domain, problem) => {
  expect(read(typed)).toEqual({ preset, modifiers, domain, problem });
});

test.each([
  ['quick,deep x', 'Both quick and deep are presets'],
  ['exec,hitl x', 'needs a domain'],
])('refuses %j', (typed, message) => expect(() => read(typed)).toThrow(message));

test.each(['--zip=01234 loses its zero', '-C is ignored', '- one\n- two'])(
  '%j is a problem, not a flag',
  async (problem) => {
    const { json } = await sandbox().conclave(['cdo', problem, '--dry-run', '--json']);
    expect(json).toEqual({ preset: null, modifiers: [], domain: null, problem });
  },
);

const problems = fc.string({ unit: 'binary' }).map((text) => text.trimStart());
const switches = Object.keys(registry.modifiers).filter((name) => !['exec', 'plan'].includes(name));

test('keywords in any order, case and spacing leave any problem verbatim', () => {
  const lists = fc
    .tuple(fc.constantFrom(...Object.keys(registry.presets)), fc.shuffledSubarray(switches), fc.nat())
    .map(([preset, modifiers, at]) => ({ preset, modifiers, words: modifiers.toSpliced(at % 9, 0, preset) }));
  const typings = lists.chain((list) =>
    fc.tuple(
      fc.constant(list),
      fc.constantFrom(',', ', ').chain((comma) => fc.mixedCase(fc.constant(list.words.join(comma)))),
    ),
  );
  fc.assert(
    fc.property(typings, problems, ([{ preset, modifiers }, typed], problem) => {
      expect(read(`${typed} ${problem}`)).toEqual({ preset, modifiers, domain: null, problem });
    }),
  );
});

test('keywords after the first word are part of the problem', () => {
  fc.assert(
    fc.property(fc.shuffledSubarray(switches), problems, (words, rest) => {
      const problem = `Why,${words.join(',')} ${rest}`;
      expect(read(problem)).toEqual({ preset: null, modifiers: [], domain: null, problem });
    }),
  );
});

test.each([
  ['Which store?', { scheduled: false, minimums: { turns: 10, agents: 50 }, skillsPerAgent: 2, waves: 10 }],
  [
    'x (MIN_TURNS: 4, skills_per_agent = 3).',
    { scheduled: true, minimums: { turns: 4, agents: 50 }, skillsPerAgent: 3 },
  ],
  ['Use up to 14 waves.', { scheduled: false, waves: 14 }],
])('finds the limits in %j', (problem, limits) => expect(readLimits(problem)).toMatchObject(limits));

test.each(['min_turns=0', 'min_turns=2.5', 'min_total_agents=99999'])('refuses %s', (problem) => {
  expect(() => readLimits(problem)).toThrow('Give a whole number');
});

test('--dry-run reads one string, separate words or stdin alike, and starts nothing', async () => {
  const box = sandbox();
  const dry = (args, input) => box.conclave(['cdo', ...args, '--dry-run', '--json'], { input });
  const runs = await Promise.all([
    dry(['plan,exec dev Is `$x` "safe"?']),
    dry(['plan,exec', 'dev', 'Is', '`$x`', '"safe"?']),
    dry(['-'], '\uFEFFplan,exec dev Is `$x` "safe"?\r\n'),
  ]);
  const expected = { preset: 'deep', modifiers: ['plan', 'exec', 'judge'], domain: 'dev', problem: 'Is `$x` "safe"?' };
  expect(runs.map(({ json }) => json)).toEqual([expected, expected, expected]);
  expect(box.exists('.conclave')).toBe(false);
});

const PRESET = {
  when: 'x',
  agents: { min: 1, max: 2 },
  turns: { min: 1, max: 1 },
  roles: [{ name: 'a', viewpoint: 'b' }],
};

test.each([
  [{ mine: { ...PRESET, agents: { min: 3, max: 2 } } }, /presets\.json.*mine\.agents: min is above max/],
  [{ mine: { ...PRESET, modifiers: ['turbo'] } }, /names the modifier turbo/],
  [{ plan: PRESET }, /a keyword already/],
  [{ 'two words': PRESET }, /a name is one word/],
])("a fault in a project's presets is named: %#", (presets, message) => {
  const box = sandbox({ git: false, files: { 'cdo/presets.json': JSON.stringify(presets) } });
  expect(() => loadRegistry({ store: box.root })).toThrow(message);
});

test("a project's domains and operators join ours", () => {
  const files = {
    'cdo/domains.yml': 'ml:\n  roles: [{name: a, viewpoint: b}]',
    'cdo/operators.yaml': 'five-whys: {method: Ask again.}',
  };
  expect(loadRegistry({ store: sandbox({ git: false, files }).root })).toMatchObject({
    domains: { ml: {}, dev: {} },
    operators: { 'five-whys': {}, inversion: {} },
  });
});
