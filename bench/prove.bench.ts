import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { followers, worstLuck } from '../tests/proof/luck.ts';
import { buggyProject, FIXED, nodeTests, provable } from '../tests/proof/project.ts';
import { tryCases } from '../tests/proof/special-cases.ts';
import { lacks } from '../tests/support/needs.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { type Row, ratio } from './measure.ts';

const SPECIAL_CASES = [
  ['hard-coded', 'four in five', (share: number) => share >= 0.8],
  ['honest', 'under one in twenty', (share: number) => share < 0.05],
] as const;

export default async function* (): AsyncGenerator<Row> {
  const source = (index: number): string => `export const value${index} = ${index};\n`.repeat(40);
  const files = Array.from({ length: 5000 }, (_, index) => [`src/part${index % 100}/file${index}.js`, source(index)]);
  const box = provable(sandbox({ files: { ...Object.fromEntries(files), 'state.txt': 'broken\n' } }));
  box.write({ 'state.txt': 'mended\n', 'tests/check.sh': 'grep -q mended state.txt\n' });
  const yardstick = join(box.top, 'yardstick');

  yield await ratio({
    name: 'prove on 5,000 files',
    async work() {
      const { verdict } = await box.prove('sh tests/check.sh');
      if (verdict !== 'proven') throw new Error(`The verdict was ${verdict}.`);
    },
    beside: { name: 'git worktree add', work: () => box.git('worktree', 'add', '-q', '--detach', yardstick) },
    prepare() {
      rmSync(yardstick, { recursive: true, force: true });
      box.git('worktree', 'prune');
    },
    atMost: 5,
    pairs: 15,
  });

  yield await besideAPerson([]);
  if (!lacks('bwrap')) yield await besideAPerson(['--sandbox']);

  const { bug, share } = worstLuck(40_000);
  yield {
    work: 'a do-nothing fix is proven, at the worst failure rate',
    measured: `${(share * 100).toFixed(2)}% (the reproducer ${bug})`,
    target: 'under 1%',
    holds: share < 0.01,
  };

  const { tried, proven } = followers(40);
  yield {
    work: 'periodic and first-run bugs on which a do-nothing fix is proven',
    measured: `${proven.length} of ${tried}`,
    target: 'none',
    holds: proven.length === 0,
  };

  const cases = tryCases(new URL('special-cases.txt', import.meta.url));
  for (const [kind, target, holds] of SPECIAL_CASES) {
    const own = cases.filter((each) => each.kind === kind);
    const flagged = own.filter(({ isFlagged }) => isFlagged).length;
    yield {
      work: `special_case, of ${kind} fixes`,
      measured: `${flagged} of ${own.length}`,
      target,
      holds: holds(flagged / own.length),
    };
  }
}

/** A fix of two hunks that adds a test to a file, in a project whose suite takes ten seconds. */
function besideAPerson(flags: string[]): Promise<Row> {
  const doubles = "test('doubles', () => equal(double(2), 4));";
  const slow = nodeTests(
    "for (let at = 0; at < 100; at++) test('waits ' + at, () => new Promise((end) => setTimeout(end, 100)));",
  );
  const files = { 'tests/math.test.js': nodeTests(doubles), 'tests/slow.test.js': slow };
  const [base, box] = [buggyProject(files), buggyProject(files, { programs: flags.length > 0 ? ['bwrap'] : [] })];
  const withTest = { 'tests/math.test.js': nodeTests(doubles, "test('adds', () => equal(add(2, 3), 5));") };
  base.write(withTest);
  box.write({ ...withTest, 'src/math.js': `${FIXED}exports.zero = 0;\n` });
  const [repro, suite] = ['tests/math.test.js', 'tests/*.test.js'].map(
    (tests) => `node --test --test-reporter=tap ${tests}`,
  );

  return ratio({
    name: ['prove with a suite of 10 s', ...flags].join(' '),
    async work() {
      const { verdict } = await box.prove(repro, ['--suite', suite, ...flags]);
      if (verdict !== 'proven') throw new Error(`The verdict was ${verdict}.`);
    },
    beside: {
      name: 'the reproducer and the suite, once on each side',
      async work() {
        for (const side of [base, box]) await side.exec('sh', ['-c', `${repro}; ${suite}`]);
      },
    },
    atMost: 1.5,
    pairs: 3,
  });
}
