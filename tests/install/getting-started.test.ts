import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';
import { example, MONEY, money } from '../debug/support.ts';
import { FAILING, OLD_TESTS, TEST, testFile } from '../fix/support.ts';
import { lacks } from '../support/needs.ts';
import { addSeat } from '../support/scripted.ts';

const page = readFileSync(join(installRoot, 'docs/getting-started.md'), 'utf8');
const SHORTENED = money.right.replace('toFixed(2)', 'toFixed(1)');
const finding = {
  path: MONEY,
  line: 3,
  quote: SHORTENED.split('\n')[2],
  severity: 'high',
  title: 'Totals lose their last digit',
  test: {
    path: 'test/digits.test.js',
    content: testFile("test('has two digits', () => assert.equal(money.format(125), '1.25'));"),
    command: 'node --test test/digits.test.js',
  },
};

function mine({ brief, data }) {
  if (!process.argv.includes('--edit')) return { findings: [data.finding] };
  require('node:fs').writeFileSync(...(brief.includes('Do not fix the bug') ? data.test : data.fix));
  return 'Done.';
}

test.skipIf(lacks('bwrap'))('each command of the page on getting started prints what the page shows', async () => {
  const box = example();
  symlinkSync(which.sync('bwrap'), join(box.bin, 'bwrap'));
  box.write({ [join(box.bin, 'conclave')]: `#!/bin/sh\nexec node '${launcherPath}' "$@"\n` }, 0o755);
  const data = { finding, test: [TEST, FAILING], fix: [MONEY, money.right] };
  addSeat(box, 'mine', mine, { data, display_name: 'mine', edit_args: ['--edit'] });
  /** What the page has its reader do before a command. */
  const edits = {
    prove: () => box.write({ [MONEY]: money.right, [OLD_TESTS]: box.read(OLD_TESTS) + /```js\n([^`]+)/.exec(page)[1] }),
    fix: () => box.git('restore', '.'),
    review: () => {
      box.commit();
      box.write({ [MONEY]: SHORTENED });
    },
  };

  const steps = [...page.matchAll(/^\$ (conclave (\w+).*)\n((?:(?!\$ |```).*\n)*)/gm)];
  expect(steps.map((step) => step[2])).toEqual(['doctor', 'prove', 'fix', 'apply', 'review']);
  for (const [, command, name, shown] of steps) {
    edits[name]?.();
    const { code, stdout } = await box.exec('sh', ['-c', `${command} 2>&1`]);
    expect(code, stdout).toBe(0);
    expect(stdout.split('\n')).toEqual(expect.arrayContaining(shown.trimEnd().split('\n')));
  }
});
