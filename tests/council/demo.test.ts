import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { sandbox } from '../support/sandbox.ts';

test('with no key and no bubblewrap, the demo refuses a fix, proves the next and catches a citation', async () => {
  const box = sandbox();
  // Settings of the user's that would stop the demo if it read them.
  box.write({
    [join(box.home, '.config/conclave/config.yaml')]: 'allow_seats: [claude]\n',
    [join(box.home, '.gitconfig')]: '[commit]\ngpgsign = true\n',
  });
  const usersFiles = () => glob.sync('**', { cwd: box.home, dot: true, followSymbolicLinks: false, ignore: ['.npm'] });
  const before = usersFiles();

  const { code, stdout } = await box.exec('sh', ['-c', 'npm run demo 2>&1'], { cwd: installRoot });

  expect(code, stdout).toBe(0);
  expect(stdout.split('\n').length).toBeLessThan(80);
  expect(stdout).toContain('the answers are scripted or replayed. The checks are live.');
  expect(stdout.match(/^(Try \d|# |- `.*` not found).*/gm)).toEqual([
    expect.stringMatching(/^Try 1 .* failed.*`subtracts a refund`/),
    '# Fixed by scripted, and ready to apply',
    '# Postgres: unanimous, 3 of 3 (2–1 blind)',
    expect.stringContaining('`src/cache.js:6` not found'),
  ]);
  expect(stdout).toContain('failed 4 of 4 runs before, and 0 of 4 after');
  expect(stdout).not.toContain('try 2');
  expect(usersFiles()).toEqual(before);

  // Of a real model's citations, only the invented one is rejected.
  const folder = dirname(/The council's whole report: (.+)/.exec(stdout)[1]);
  const [report] = glob.sync('queue/.conclave/runs/*/report.md', { cwd: folder, absolute: true });
  const statuses = box
    .read(report)
    .split('## Answers')[1]
    .match(/(?<=^- `[^`]+` )[a-z ]+/gm);
  expect(statuses.filter((status) => status !== 'verified')).toEqual(['not found']);
  expect(statuses.length).toBeGreaterThan(50);

  const picture = execFileSync(process.execPath, ['examples/demo/picture.mjs'], { cwd: installRoot, input: stdout });
  expect(readFileSync(join(installRoot, 'docs/demo.svg'), 'utf8'), 'See examples/demo/picture.mjs').toBe(`${picture}`);
});

test("npm start holds a council on the caller's folder", async () => {
  const box = sandbox();
  const { code, stdout } = await box.exec('npm', ['start', '--prefix', installRoot, '--', 'Why?']);
  expect([code, box.exists('.conclave/runs')]).toEqual([3, true]);
  expect(stdout).toContain('No agent CLI was found');
});
