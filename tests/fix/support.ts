// The invoice example with its failing test, and seats that are real programs which edit as they are scripted to.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { example, MONEY, money, PROBLEM } from '../debug/support.ts';
import { playHost } from '../support/scripted.ts';

export { MONEY, money, PROBLEM };

export const testFile = (...tests) =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport * as money from '../src/money.js';\n\n${tests.join('\n')}\n`;

export const TEST = 'test/cents.test.js';
export const OLD_TESTS = 'test/invoice.test.js';
export const REPRO = `node --test ${TEST}`;
export const FAILING = testFile("test('keeps the last cent', () => assert.equal(money.toCents('19.99'), 1999));");

export const EDITS = {
  right: { [MONEY]: money.right },
  useless: { [MONEY]: money.useless() },
  breaking: { [MONEY]: money.breaksRefunds() },
  hardCoded: {
    [MONEY]: money.buggy.replace(/=> (Math.*);/, "=> {\n  if (price === '19.99') return 1999;\n  return $1;\n};"),
  },
};

/** `files` are committed beside the example's; null leaves out the failing test. */
export function invoice(files = {}, { sandboxed = true, programs = [] } = {}) {
  const box = example();
  for (const name of [...programs, ...(sandboxed ? ['bwrap'] : [])]) symlinkSync(which.sync(name), join(box.bin, name));
  if (files) box.write({ [TEST]: FAILING, ...files });
  box.commit();
  return box;
}

/**
 * A seat of the user's own that may edit. It cannot keep notes outside its worktree, so it tells its calls apart by the
 * brief: `test` writes the reproducer, `fix` the fix, `again` a rework, and `told` a fix after others have failed. Each is
 * files to write (null deletes one), or a string of code to run.
 */
export function addEditor(box, key, script, record = {}) {
  box.program(
    `seat-${key}`,
    `const [fs, path, script] = [require('node:fs'), require('node:path'), ${JSON.stringify(script)}];
    if (process.argv.includes('--version')) { console.log('1.0.0'); process.exit(); }
    const brief = fs.readFileSync(0, 'utf8');
    if (!process.argv.includes('--edit')) { console.log('pong'); process.exit(); }
    const again = /### (What failed on your fix|Why the last test)/.test(brief) && script.again;
    const told = brief.includes('### What did not work') && script.told;
    const edits = again || told || (brief.includes('Do not fix the bug') ? script.test : script.fix) || {};
    if (typeof edits === 'string') eval(edits);
    else for (const [file, text] of Object.entries(edits)) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (text === null) fs.rmSync(file, { force: true }); else fs.writeFileSync(file, text);
    }
    console.log(script.says ?? 'The conversion lost a cent, so ${key} changed it.');`,
  );
  const names = { key, display_name: key.toUpperCase(), vendor: `${key}-inc`, binary: `seat-${key}` };
  const seat = { ...names, args: [], edit_args: ['--edit'], input_mode: 'stdin', ...record };
  box.write({ [join(box.home, '.config/conclave/seats', `${key}.json`)]: JSON.stringify(seat) });
}

const REFUSAL = "console.error('429: You exceeded your current quota.'); process.exit(1);";
export const OUT_OF_QUOTA = { test: REFUSAL, fix: REFUSAL };

/** Runs `fix` at a terminal that nobody watches, with these seats in this order. */
export function fixWith(box, seats, flags = ['--repro', REPRO], options = {}) {
  for (const [key, script] of Object.entries(seats)) addEditor(box, key, script);
  return box.conclave(['fix', PROBLEM, '--seats', Object.keys(seats).join(), ...flags, '--json'], options);
}

export const fixInHost = (box, play, flags = ['--repro', REPRO]) =>
  playHost(box, ['fix', PROBLEM, '--host', ...flags], play);

export const triesOf = ({ json }) => json.candidates.map(({ seat, verdict }) => `${seat} ${verdict}`);
export const briefOf = (box, { json }, step) => box.read(`.conclave/runs/${json.run}/steps/${step}/brief.md`);
