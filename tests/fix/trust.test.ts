// What may run, where, and on whose word; and the short path in a host.
import { describe, expect, test } from 'vitest';
import { fixing, player, write } from '../debug/support.ts';
import { lacks } from '../support/needs.ts';
import { reportOf } from '../support/report.ts';
import {
  addEditor,
  EDITS,
  FAILING,
  fixInHost,
  fixWith,
  invoice,
  MONEY,
  money,
  REPRO,
  TEST,
  triesOf,
} from './support.ts';

const writing = (files) => (step) => write(step, files) ?? 'Done.';
const approvalsOf = ({ steps }) => steps.flatMap(({ commands }) => (commands ? [commands] : []));
const NEEDS_KEY = `if (!process.env.SHOP_API_KEY) throw new Error('SHOP_API_KEY is not set');\n${FAILING}`;

describe.skipIf(lacks('bwrap'))('with a sandbox', () => {
  test('neither a seat nor its code writes astray', async () => {
    const box = invoice();
    const astray = [box.path(MONEY), box.path('stray.txt'), `${box.home}/.gitconfig`];
    const before = box.read(astray[2]);
    const writes = (fs) =>
      astray.map((path) => `try { ${fs}.writeFileSync('${path}', 'astray'); } catch {}`).join('\n');
    const source = `import fs from 'node:fs';\n${writes('fs')}\n${money.right}`;
    const { json } = await fixWith(box, {
      a: { fix: `${writes('fs')}\nfs.writeFileSync('${MONEY}', ${JSON.stringify(source)});` },
    });
    expect([json.outcome, box.git('status', '--short'), box.read(astray[2])]).toEqual(['fixed', '', before]);
  });

  test('in a host, a subagent writes the test and another the fix, with no approval', async () => {
    const box = invoice(null);
    addEditor(box, 'a', { fix: EDITS.right });
    const reproducer = (step) => write(step, { [TEST]: FAILING }) ?? { command: REPRO, expect: '1998' };
    const run = await fixInHost(box, player({ reproducer, fixer: writing(EDITS.right) }), []);
    expect(run.steps.map(({ role }) => role)).toEqual(['investigator', 'fixer']);
    expect(run.json).toMatchObject({ winner: 'subagent', commands: { repro: REPRO }, usage: { calls: 2 } });
    expect(run.notes.join('\n')).not.toContain('a-inc');
  });

  test("seats are the host's escalation, and a subagent's stray edit is named", async () => {
    const box = invoice();
    addEditor(box, 'a', { told: EDITS.right });
    const fixer = (step) => box.write({ 'stray.txt': '' }) ?? fixing(money.useless())(step);
    const run = await fixInHost(box, player({ fixer }));
    expect(triesOf(run)).toEqual(['subagent not_fixed', 'subagent not_fixed', 'a proven']);
    expect(run.steps[1].continues).toBe('fix-1/fixer');
    expect(run.notes.join('\n')).toContain('a-inc');
    expect((await reportOf(box)).items).toContainEqual(expect.stringContaining('`stray.txt`'));
  });

  test('--apply gives way to an edit that the user made meanwhile', async () => {
    const box = invoice();
    const fixer = (step) => box.write(EDITS.useless) ?? writing(EDITS.right)(step);
    const { json } = await fixInHost(box, player({ fixer }), ['--repro', REPRO, '--apply']);
    expect([json.outcome, json.applied, box.read(MONEY)]).toEqual(['fixed', false, money.useless()]);
    expect((await reportOf(box)).headline).toContain('not applied');
  });

  test('a test that needs a key is said to, and runs outside once approved', async () => {
    const box = invoice({ [TEST]: NEEDS_KEY });
    box.env.SHOP_API_KEY = 'dummy';
    const alone = await fixWith(box, { a: { fix: EDITS.right } });
    expect(alone).toMatchObject({ code: 3, json: { usage: { calls: 0 } } });
    expect(alone.json).toMatchObject({
      reason: expect.stringContaining('sandbox'),
      next: expect.stringMatching(/approve.*--no-sandbox/),
    });

    const run = await fixInHost(box, player({ reproduce: true, fixer: writing(EDITS.right) }));
    expect([run.json.outcome, run.json.sandbox, approvalsOf(run).length]).toEqual(['fixed', false, 1]);
  });

  test("the setup does not run on a model's manifest unasked", async () => {
    const box = invoice();
    const fix = { ...EDITS.right, 'package.json': box.read('package.json').replace('invoice', 'renamed') };
    const flags = ['--repro', REPRO, '--setup', 'true'];
    const alone = await fixWith(box, { a: { fix } }, flags);
    expect(alone).toMatchObject({ code: 3, json: { outcome: 'unproven', candidates: { 0: { proof: null } } } });

    const run = await fixInHost(box, player({ approval: true, fixer: writing(fix) }), flags);
    expect([run.json.outcome, approvalsOf(run)]).toEqual(['fixed', [['true'], ['true']]]);
    expect(run.steps.at(-1).text).toContain('`package.json`');
  });
});

describe('with no sandbox', () => {
  const marking = (box) => ['--repro', `touch ${box.top}/ran; ${REPRO}`];

  test('an unattended run exits 3 with the cure, before anything runs', async () => {
    const box = invoice({}, { sandboxed: false });
    const run = await fixWith(box, { a: { fix: EDITS.right } }, marking(box));
    expect(run).toMatchObject({ code: 3, json: { error: { cure: expect.stringContaining('--no-sandbox') } } });
    expect(run.json.error.cure).not.toContain('Install any of these');
    expect([run.json.usage.calls, box.exists('../ran')]).toEqual([0, false]);
  });

  test('--no-sandbox waives it', async () => {
    const box = invoice({}, { sandboxed: false });
    const { json } = await fixWith(box, { a: { fix: EDITS.right } }, [...marking(box), '--no-sandbox']);
    expect([json.outcome, json.sandbox, box.exists('../ran')]).toEqual(['fixed', false, true]);
  });

  test('one approval covers all commands, and a seat that nothing confines does not edit', async () => {
    const box = invoice({}, { sandboxed: false });
    addEditor(box, 'a', { told: EDITS.right });
    const run = await fixInHost(box, player({ approval: true, fixer: ['No.', 'No.', writing(EDITS.right)] }));
    expect(approvalsOf(run)).toEqual([[REPRO, run.json.commands.suite]]);
    expect([run.json.winner, run.json.candidates.length]).toEqual(['subagent', 3]);
  });

  test('commands that are declined never run', async () => {
    const box = invoice({}, { sandboxed: false });
    const run = await fixInHost(box, player({ approval: false }), marking(box));
    expect([run.code, run.json.usage.calls, box.exists('../ran')]).toEqual([3, 0, false]);
  });
});
