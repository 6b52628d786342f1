import { readFileSync } from 'node:fs';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { ASK, table } from '../council/table.ts';
import { debugLoop, example, fixing, MONEY, money } from '../debug/support.ts';
import { warRoom } from '../report/runs.ts';
import { sandbox } from '../support/sandbox.ts';
import { playHost } from '../support/scripted.ts';

const SECRET = 'plumtree-swordfish';
const ENV = `PAY_KEY=${SECRET}\n`;

/** The briefs, patches, reports, memory and snapshots that hold the secret. */
const leaks = (box) =>
  glob
    .sync(['project/.conclave/**', 'home/.cache/conclave/snapshots/**'], { cwd: box.top, dot: true, absolute: true })
    .filter((file) => readFileSync(file, 'utf8').includes(SECRET));

test('an experiment that prints an ignored .env tells no seat its key', async () => {
  const predictions = [{ choice: 'postgres', output_contains: 'PAY_KEY' }];
  const experiment = { question: 'Is there a key?', command: 'cat .env; cut -d= -f2 .env', predictions };
  const { box, flags } = table(
    { a: { choice: 'sqlite' }, b: { choice: 'postgres', experiment } },
    { programs: ['cut'] },
  );
  box.write({ '.git/info/exclude': '.env\n', '.env': ENV });
  await playHost(box, [...ASK, ...flags, '--host', '--no-subagents'], (step) => (step.commands ? true : 'go'));
  expect(box.read('../briefs/a/2')).toMatch(/PAY_KEY=\[masked\]\s+\[masked\]/);
  expect(leaks(box)).toEqual([]);
});

test('a review leaves out an .env that nothing ignores, and names it', async () => {
  const { box, flags } = table({ a: { findings: [] }, b: { findings: [] } });
  box.write({ '.env': ENV, 'db.js': 'const password = "fixture";\n' });
  const { stderr } = await box.conclave(['council', ...flags, '--diff']);
  expect(stderr).toMatch(/Left out.*: \.env\./);
  expect(box.read('../briefs/a/1')).toContain('const password = "fixture";');
  expect(leaks(box)).toEqual([]);
});

test.each([
  ['in place', debugLoop],
  ['in a worktree', warRoom],
])('a fixer who rewrites .gitignore %s lets nothing in, and nothing is lost', async (_, protocol) => {
  const box = example();
  box.write({ '.gitignore': '.env\n*.db\nnotes/\n' });
  box.commit();
  box.write({ '.env': ENV, 'data/local.db': SECRET, 'notes/mine.txt': SECRET });
  const fixer = (step) => {
    const answer = fixing({ [MONEY]: money.right, '.gitignore': 'dist\n', 'data/rates.js': '' })(step);
    box.git('add', '-f', 'notes');
    return answer;
  };
  const { json, notes } = await protocol(box, { fixer });
  expect(json).toMatchObject({ outcome: 'fixed', files: ['.gitignore', 'data/rates.js', MONEY, 'test/cents.test.js'] });
  expect(notes.join('\n')).toMatch(/no longer ignores .*notes/);
  expect([leaks(box), box.read('.env')]).toEqual([[], ENV]);
});

test('a password that a command prints is in no brief, report, page, record or memory', async () => {
  const predictions = [{ choice: 'postgres', output_contains: 'connecting' }];
  const experiment = { question: 'Where does it connect?', command: 'cat "$HOME/settings"', predictions };
  const { box, seats, flags } = table({
    a: { choice: 'postgres', experiment },
    b: [{ choice: 'sqlite' }, { choice: 'postgres' }],
  });
  box.write({ '../home/settings': `connecting to postgres://app:${SECRET}@db/shop\nSMTP_PASSWORD=${SECRET}\n` });
  await playHost(box, [...ASK, ...flags, '--host', '--no-subagents'], (step) => (step.commands ? true : 'go'));
  const page = (await box.conclave(['report', 'last', '--html', '-'])).stdout;
  const { adr } = (await box.conclave(['report', 'last', '--adr', '--json'])).json;
  expect(page).toContain('app:[masked]@db');
  expect([page, box.read(adr), ...seats.b.briefs()].filter((text) => text.includes(SECRET))).toEqual([]);
  expect(leaks(box).filter((file) => !/\/runs\/.*\.json$/.test(file))).toEqual([]);
});

test('a test that needs an untracked .env has it on both sides of a proof, and its output is masked', async () => {
  const box = sandbox({ files: { state: 'broken' } });
  box.write({ '.env': ENV, state: 'fixed' });
  const linear = `lin_api_${'a1B2c3D4'.repeat(5)}`;
  box.write({ '../key': linear });
  const repro = `cat .env ${box.path('../key')} && grep -q fixed state`;
  const { json } = await box.conclave(['prove', '--repro', repro, '--json']);
  expect(json).toMatchObject({ verdict: 'proven', output: { base: { output: 'PAY_KEY=[masked]\n[masked]' } } });
});
