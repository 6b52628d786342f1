import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAILING, invoice, MONEY, money, PROBLEM, TEST } from '../fix/support.ts';
import { buggyProject, FIXED, REPRO } from '../proof/project.ts';
import { shellCall } from '../seats/hostile-project.ts';
import { serve } from '../seats/support.ts';
import { stopWorker } from '../support/crashes.ts';
import { TOKENS } from '../support/model-server/content.ts';
import { inOrder } from '../support/model-server.ts';
import { lacks } from '../support/needs.ts';
import { installCli } from '../support/real-clis.ts';
import { until } from '../support/sandbox.ts';

const writing = (path, text) =>
  `echo ${Buffer.from(text).toString('hex')} | node -e "fs.writeFileSync('${path}', Buffer.from(String(fs.readFileSync(0)), 'hex'))"`;

test.skipIf(lacks('bwrap'))('a real CLI writes the reproducer and the fix, which is proven and applied', async () => {
  const box = invoice(null);
  const server = await serve(({ prompt, results }) => {
    const edit = prompt.includes('Do not fix the bug') ? writing(TEST, FAILING) : writing(MONEY, money.right);
    return results.length === 0 ? { calls: [shellCall('codex', edit)] } : 'Done.';
  });
  installCli(box, 'codex', server);
  const run = await box.conclave(['fix', PROBLEM, '--seats', 'codex', '--apply', '--json']);
  const usage = { calls: 2, input_tokens: 4 * TOKENS.input, output_tokens: 4 * TOKENS.output };
  expect(run).toMatchObject({ code: 0, json: { outcome: 'fixed', winner: 'codex', suite: 'held', usage } });
  expect([box.read(TEST), box.read(MONEY)]).toEqual([FAILING, money.right]);
});

test.skipIf(lacks('bwrap'))(
  'a fix whose run is killed while a real CLI edits goes on from a clean worktree',
  async () => {
    const box = buggyProject({}, { programs: ['bwrap'] });
    let stage = 'first try';
    const mend = writing('src/math.js', FIXED);
    const server = await serve(({ results }) => {
      if (results.length === 0) return { calls: [shellCall('claude', stage === 'first try' ? 'touch half.js' : mend)] };
      if (stage !== 'first try') return 'Mended.';
      stage = 'half done';
      return new Promise(() => {});
    });
    installCli(box, 'claude', server);

    const first = box.conclave(['fix', 'The sum is wrong', '--repro', REPRO, '--seats', 'claude']);
    await until(() => stage === 'half done');
    first.child.kill('SIGKILL');
    await stopWorker(box);
    const { stdout, stderr } = await first;
    expect(stdout + stderr).toContain('keep the network: claude');

    const { json } = await box.conclave(['next', 'last', '--json']);
    expect(json).toMatchObject({ outcome: 'fixed', winner: 'claude' });
    expect(readFileSync(json.patch, 'utf8').match(/^diff .*/gm)).toEqual(['diff --git a/src/math.js b/src/math.js']);
    expect(box.git('status', '--porcelain')).toBe('');
  },
);

test.skipIf(lacks('bwrap'))('a seat that fails midway is on the bill with what it had used', async () => {
  const box = buggyProject({}, { programs: ['bwrap'] });
  const spent = { status: 400, message: 'Your credit balance is too low to access the Anthropic API.' };
  installCli(box, 'claude', await serve(inOrder({ calls: [shellCall('claude', 'true')] }, spent)));
  const { json } = await box.conclave(['fix', 'The sum is wrong', '--repro', REPRO, '--seats', 'claude', '--json']);
  expect(json).toMatchObject({
    failed: [{ seat: 'claude', kind: 'quota' }],
    usage: { calls: 1, input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  });
});
