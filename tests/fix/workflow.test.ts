import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { addEditor, EDITS, invoice, MONEY, money } from './support.ts';

const [, workflow] = /```yaml\n([^`]*)```/.exec(readFileSync(`${installRoot}/docs/fix.md`, 'utf8'));

test.skipIf(lacks('actionlint'))('the documented workflow passes actionlint', async () => {
  const linted = await sandbox({ programs: ['actionlint'] }).exec('actionlint', ['-'], { input: workflow });
  expect(linted).toMatchObject({ code: 0, stdout: '' });
});

test.skipIf(lacks('bwrap', 'jq'))('its steps turn a red log into a pushed branch and a pull request', async () => {
  const box = invoice({}, { programs: ['jq'] });
  const temp = box.env.TMPDIR;
  addEditor(box, 'a', { fix: EDITS.right });
  box.write({ [`${box.bin}/conclave`]: `#!/bin/sh\nexec node '${launcherPath}' "$@"\n` }, 0o755);
  box.write({ [`${box.bin}/gh`]: `#!/bin/sh\necho "$@" >'${temp}/gh'\n` }, 0o755);
  box.write({ [`${temp}/log.txt`]: 'not ok 1 - keeps the last cent\n' });
  box.git('init', '-q', '--bare', `${temp}/origin`);
  box.git('remote', 'add', 'origin', `${temp}/origin`);

  const { fix, 'pull-request': pullRequest } = parse(workflow).jobs;
  const steps = [fix.steps.find(({ name }) => name === 'Fix'), pullRequest.steps.at(-1)];
  const script = steps.map(({ run }) => run.replace('claude,codex', 'a')).join('');
  const { code, stderr } = await box.exec('bash', ['-ec', script], { env: { RUNNER_TEMP: temp, FAILED_RUN: '7' } });
  expect(code, stderr).toBe(0);
  expect(box.git('show', `origin/conclave/fix-7:${MONEY}`)).toBe(money.right.trim());
  expect([box.read(`${temp}/gh`), box.read(`${temp}/fix/verdict.md`)]).toEqual([
    expect.stringContaining('pr create'),
    expect.stringMatching(/^# Fixed/),
  ]);
});
