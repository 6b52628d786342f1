// Whatever the user does while a protocol edits, and wherever it is killed or cancelled, each line that they wrote ends
// up in their tree, in their history, or in a backup that they were told of.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { example, fixing, folderOf, LOOP, MONEY, money, PROBLEM, player, TEAM } from '../debug/support.ts';
import { invoice, REPRO } from '../fix/support.ts';
import { plannedShop } from '../planning/planned.ts';
import { building, COUPON, writes } from '../planning/support.ts';
import { stopWorker } from '../support/crashes.ts';
import { PAUSE, playHost } from '../support/scripted.ts';

// A history takes many seconds, so each protocol gets two, and a wider search is `HISTORIES=20 SEED=1`.
const HISTORIES = Number(process.env.HISTORIES ?? 2);
/** Of the first histories that these give, two cancel the run and two go on to a killed `apply`. */
const SEEDS = [13, 29, 26, 16];

/** `contested` is a file that the protocol's agent writes over whole. */
const PROTOCOLS = {
  'debug-loop, which rolls back': () => ({
    box: example(),
    args: ['debug-loop', PROBLEM],
    contested: MONEY,
    play: player({ ...LOOP, fixer: [fixing(money.breaksRefunds()), fixing(money.breaksAll)] }),
  }),
  'war-room and apply': () => ({
    box: example(),
    args: ['war-room', PROBLEM, '--no-seats'],
    contested: MONEY,
    play: player({ ...TEAM, fixer: fixing(money.right) }),
  }),
  'fix and apply': () => ({
    box: invoice({}, { sandboxed: false }),
    args: ['fix', PROBLEM, '--repro', REPRO],
    contested: MONEY,
    play: (step) => (step.commands ? true : fixing(step.continues ? money.right : money.useless())(step)),
  }),
  'implement, which reverts strays': () => {
    const box = plannedShop();
    const builder = writes(box, { 'src/coupon.js': COUPON, 'README.md': 'Rewritten.\n', 'extra.js': '' });
    return {
      box,
      args: ['implement', 'coupons', '--yes'],
      contested: 'README.md',
      play: building(box, { 'build/T1': builder }),
    };
  },
};

const deed = fc.constantFrom(
  'edit',
  'edit the contested file',
  'edit the worktree',
  'add a file',
  'stage',
  'commit',
  'kill',
);
const deeds = fc.array(deed, { maxLength: 3 });
const history = fc.record({
  before: deeds,
  atSteps: fc.array(deeds, { minLength: 9, maxLength: 9 }),
  cancelAt: fc.option(fc.integer({ min: 1, max: 7 }), { freq: 2 }),
  duringApply: deeds,
});

/** The user, who remembers every line that they have written and every file that they have committed. */
function userOf(box, contested) {
  const user = { lines: [], committed: [], worktree: undefined };
  const append = (path) => {
    user.lines.push(`// the user's line ${user.lines.length}.`);
    appendFileSync(box.path(path), `${user.lines.at(-1)}\n`);
  };
  const acts = {
    edit: () => append('notes.txt'),
    // No program can save what an agent overwrites within the step in which it was written.
    'edit the contested file': (step) => /fixer|builder/.test(step?.role) || append(contested),
    'edit the worktree': () => user.worktree && box.exists(user.worktree) && append(join(user.worktree, contested)),
    'add a file': () => append(`mine-${user.lines.length}.txt`),
    stage: () => box.git('add', '-A'),
    commit() {
      user.committed.push(`merged-${user.lines.length}.txt`);
      append(user.committed.at(-1));
      box.git('add', user.committed.at(-1));
      box.git('commit', '-qm', 'A teammate', user.committed.at(-1));
    },
    kill: (step) => step && stopWorker(box),
  };
  return Object.assign(user, {
    async does(chosen, step?) {
      for (const each of chosen) await acts[each](step);
    },
  });
}

/** Is killed once before and once after each file that it writes, and tried again each time. */
async function applyThroughKills(box, meanwhile) {
  const log = join(box.top, 'kills');
  box.write({ [log]: '' });
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('../support/disturb.cjs', import.meta.url)))}`,
    DISTURB: JSON.stringify({ how: 'kill', log, root: box.root }),
  };
  for (let tries = 1; ; tries++) {
    const applied = await box.conclave(['apply', 'last', '--json'], { env });
    if (!applied.signal) return applied.json;
    if (tries === 2) await meanwhile();
  }
}

const CASES = Object.keys(PROTOCOLS).map((name, at) => [name, Number(process.env.SEED ?? SEEDS[at])]);

test.each(CASES)('nothing is lost to %s', async (name, seed) => {
  const check = fc.asyncProperty(history, async ({ before, atSteps, cancelAt, duringApply }) => {
    const { box, args, contested, play } = PROTOCOLS[name]();
    const user = userOf(box, contested);
    await user.does(['edit the contested file', ...before]);

    let steps = 0;
    const ended = await playHost(box, [...args, '--host'], async (step) => {
      await user.does(atSteps[steps++] ?? [], step);
      const answer = await play(step);
      if (step.role === 'fixer' && folderOf(step) !== box.root) user.worktree = folderOf(step);
      return steps === cancelAt ? PAUSE : answer;
    });
    const told = [(await box.conclave(['cancel', 'last', '--json'])).json];
    if (ended.json.outcome === 'fixed' && user.worktree) {
      await user.does(['edit the worktree']);
      const applied = await applyThroughKills(box, () => user.does(duringApply));
      if (applied.merged) expect(box.read(MONEY)).toContain('Math.round');
      told.push(applied);
    }
    told.push((await box.conclave(['clean', '--older-than', 'now', '--yes', '--json'])).json);

    const backups = told.flatMap(({ backups = [] }) => backups.map(({ folder }) => folder));
    const places = [box.root, ...backups, user.worktree].filter((place) => place && box.exists(place));
    const found = await box.exec('grep', [
      '-rhI',
      '--exclude-dir=.conclave',
      '--exclude=*.patch',
      "the user's line",
      ...places,
    ]);
    const held = found.stdout + box.git('log', '--patch');
    expect(user.lines.filter((line) => !held.includes(line))).toEqual([]);
    expect(user.committed.filter((path) => !box.exists(path))).toEqual([]);
  });
  await fc.assert(check, { seed, numRuns: HISTORIES, unbiased: true, endOnFailure: true });
});
