// One short run of each protocol. A scenario makes its project, and returns it with the function that plays the run.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FILES as QUEUE, team } from '../cdo/team.ts';
import { ASK, table, WAL } from '../council/table.ts';
import { example, fixing, folderOf, LOOP, MONEY, money, PROBLEM, player, TEAM, TURNS } from '../debug/support.ts';
import { addEditor, EDITS, FAILING, invoice } from '../fix/support.ts';
import { plannedShop } from '../planning/planned.ts';
import { building, COUPON, debating, PLAN, shop, writes } from '../planning/support.ts';
import { FACTOR, IDLE_TEST, PAY, payments, ZERO } from '../review/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { playHost } from '../support/scripted.ts';

const sqlite = { choice: 'sqlite', evidence: [WAL] };

const hosted = (box, args, play, expected) => ({ box, expected, play: () => playHost(box, [...args, '--host'], play) });
const atTerminal = (box, args, expected) => ({ box, expected, play: () => box.conclave([...args, '--json']) });

export const SCENARIOS = {
  council() {
    const predictions = [{ choice: 'postgres', output_contains: 'replicas: 3' }];
    const experiment = { question: 'How many hosts?', command: 'cat deploy.yaml', predictions };
    const persuadable = ({ brief, role }) => {
      if (role === 'clerk') return { risks: [], why: 'Three hosts.' };
      return { choice: brief.includes('held: true') ? 'postgres' : 'sqlite' };
    };
    const { box, flags } = table({ a: persuadable, b: { choice: 'postgres', experiment } }, { clerk: true });
    const play = (step) => (step.commands ? true : 'go');
    return hosted(box, [...ASK, ...flags, '--no-subagents'], play, { synthesized: { choice: 'postgres' } });
  },

  async 'follow-up'() {
    const { box, ask } = table({ a: sqlite, b: sqlite });
    await ask();
    const args = ['council', '--follow-up', 'last', 'And on Windows?', '--no-clerk'];
    return atTerminal(box, args, { synthesized: { outcome: 'unanimous' } });
  },

  arbitration() {
    const { box, flags } = table({ a: { choice: 'revert_fix' }, b: { choice: 'revert_fix' } });
    box.write({ 'conflict.txt': "CONFLICT TYPE: behaviour\nORIGINAL INTENT: Retry.\nCODEX'S CHANGE: Give up.\n" });
    return atTerminal(box, ['council', '--conflict', 'conflict.txt', ...flags], { agreed_by: ['a', 'b'] });
  },

  review() {
    const finding = { path: 'local.yaml', line: 1, quote: 'replicas: 0 # none', severity: 'high', title: 'No worker' };
    const confirming = ({ brief }) =>
      brief.includes('id: F1')
        ? { opinions: [{ id: 'F1', verdict: 'confirmed', reason: 'So it is.' }] }
        : { findings: [] };
    const { box, flags } = table({ a: { findings: [finding] }, b: confirming });
    box.write({ [finding.path]: `${finding.quote}\n` });
    const args = ['council', ...flags, '--sarif', 'out/review.sarif', '--diff'];
    return atTerminal(box, args, { findings: [{ title: 'No worker' }] });
  },

  // A second review, so that every phase has work: a reproduced finding closes, and a new one's test goes back once.
  async 'review again'() {
    const { box, script, push, args: words } = payments();
    const args = [...words, '--no-sandbox'];
    script({ a: { findings: [FACTOR] }, b: {} });
    await box.conclave(args);
    push({ 'src/pay.js': PAY.fixed.replace('<= 0', '< 0') });
    script({ a: {}, b: { findings: [{ ...ZERO, test: IDLE_TEST }], retest: [ZERO] } });
    const files = ['--markdown', 'out/comment.md', '--sarif', 'out/review.sarif'];
    return atTerminal(box, [...args, ...files], { findings: [{ id: 'F2' }], fixed: [{ id: 'F1' }] });
  },

  eval() {
    const { box } = table({ a: sqlite, b: sqlite });
    const file = `${box.home}/questions.jsonl`;
    box.write({ [file]: JSON.stringify({ question: 'Which?', options: ['SQLite', 'Postgres'], gold: 'SQLite' }) });
    return atTerminal(box, ['eval', file, '--seats', 'a,b'], { final: { right: 1 } });
  },

  fix() {
    const box = invoice(null, { sandboxed: false });
    // An edit that is made twice would show, so a seat that is asked again must meet a clean worktree.
    const again = `fs.writeFileSync('${MONEY}', ${JSON.stringify(money.right)}); fs.appendFileSync('NEWS', 'Fixed.');`;
    addEditor(box, 'a', { test: { 'test/cent.test.js': FAILING }, fix: EDITS.useless, again });
    const args = ['fix', PROBLEM, '--seats', 'a', '--no-sandbox', '--apply'];
    return atTerminal(box, args, { outcome: 'fixed', applied: true, usage: { calls: 3 } });
  },

  'debug-loop'() {
    const play = player({ ...LOOP, fixer: [fixing(money.breaksRefunds()), fixing(money.breaksAll)] });
    const history = [{ rolled_back: false }, { rolled_back: true }];
    return hosted(example(), ['debug-loop', PROBLEM], play, { stop: 'worse', history });
  },

  'war-room and apply'() {
    const box = example();
    // Beside the fix and its test: a file that goes, and one that must be executable.
    const fixer = (step) => {
      rmSync(join(folderOf(step), 'src/cli.js'));
      writeFileSync(join(folderOf(step), 'total.sh'), '', { mode: 0o755 });
      return fixing(money.right, { files: [MONEY, 'src/cli.js', 'total.sh'] })(step);
    };
    const room = hosted(box, ['war-room', PROBLEM, '--no-seats'], player({ ...TEAM, fixer }), { outcome: 'fixed' });
    const play = async () => {
      const ended = await room.play();
      expect((await box.conclave(['apply', 'last', '--json'])).json).toMatchObject({ merged: true, proof_holds: true });
      return ended;
    };
    return { ...room, play };
  },

  'cdo debug': () => hosted(example(), ['cdo', `debug ${PROBLEM}`], player(TURNS), { outcome: 'fixed' }),

  cdo: () => hosted(sandbox({ files: QUEUE }), ['cdo', 'quick Do jobs survive?'], team(), { confidence: 0.8 }),

  planning: () => hosted(shop(), ['planning', 'coupons --full -- Codes'], debating(), { outcome: 'approved' }),

  implement() {
    const box = plannedShop();
    const strayFiles = {
      'README.md': 'Rewritten.\n',
      'extra.js': '',
      [PLAN]: box.read(PLAN).replace('a tenth', 'half'),
    };
    const straying = writes(box, { 'src/coupon.js': COUPON, ...strayFiles });
    const play = building(box, { 'build/T1': straying, 'check-1/strays': 'extra.js' });
    const strays = [{ fate: 'reverted' }, { fate: 'amended' }];
    return hosted(box, ['implement', 'coupons'], play, { outcome: 'verified', strays });
  },
};
