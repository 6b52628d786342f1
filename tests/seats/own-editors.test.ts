import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editingNotices, editModeOf } from '../../scripts/lib/seats/editors.ts';
import { cliSchema } from '../../scripts/lib/seats/record.ts';
import { loadCatalog } from '../../scripts/lib/seats/registry.ts';
import { lacks } from '../support/needs.ts';
import { sandbox, until } from '../support/sandbox.ts';
import { worktreeOf } from './editing.ts';
import { defineSeat, ownSeat } from './support.ts';

const NONE = { ok: false, reason: 'There is no sandbox.', cure: 'Install it.' };
const own = (fields) => cliSchema.parse({ key: 'mine', binary: 'mine', ...fields });
const known = (key) => loadCatalog([key]).records[0];
const leftOut = (cure) => expect.objectContaining({ kind: 'left-out', cure: expect.stringContaining(cure) });

test.each([
  [own({ edit_args: [] }), { ok: true, tested: true }, 'sandboxed'],
  [own({ edit_args: [] }), 'waived', 'unconfined'],
  [own({ edit_args: [] }), NONE, leftOut('--no-sandbox')],
  [own({}), 'waived', leftOut('edit_args')],
  [{ key: 'api', base_url: 'http://localhost' }, 'waived', leftOut('CLI')],
  [known('codex'), { ok: true, tested: true }, 'sandboxed'],
  [known('codex'), { ok: true, tested: false }, 'self-confined'],
  [known('codex'), NONE, 'self-confined'],
  [{ ...known('codex'), edit_args: ['--yolo'] }, NONE, leftOut('--no-sandbox')],
  [known('gemini'), NONE, leftOut('Install it.')],
])('how a seat may edit, case %#', (record, protection, mode) => {
  expect(editModeOf(record, protection)).toEqual(mode);
});

test('the user is told who will edit and who keeps the network', () => {
  const seats = [
    { key: 'a', edits: 'sandboxed' },
    { key: 'b', edits: 'self-confined' },
    { key: 'c', edits: 'sandboxed' },
    { key: 'd' },
  ];
  expect(editingNotices(seats)).toEqual([
    expect.stringMatching(/keep the network: a and c\.$/),
    expect.stringMatching(/no network.*: b\.$/),
  ]);
});

describe.skipIf(lacks('bwrap'))("a user's own seat", () => {
  const project = () =>
    sandbox({ files: { '.gitignore': 'node_modules/\n.env\n*.log\n', 'sum.js': 'wrong' }, programs: ['bwrap'] });
  const PRELUDE = `const fs = require('fs');
    const works = (act) => { try { act(); return true; } catch { return false; } };`;

  test('starts in its worktree with its edit_args and its brief, and gets no further', async () => {
    const box = project();
    box.write({
      '.env': 'KEY=1',
      'node_modules/pad/index.js': '',
      '../home/private': '',
      '../home/.mine/login': 'old',
    });
    ownSeat(
      box,
      'mine',
      `${PRELUDE}
      fs.writeFileSync('sum.js', process.argv.slice(2) + ' ' + fs.readFileSync(0));
      fs.writeFileSync(process.env.HOME + '/.mine/login', 'renewed');
      const read = ['.env', '${box.path('sum.js')}', '${box.home}/private', 'node_modules/pad/index.js'];
      const write = ['${box.path('sum.js')}', '${box.top}/astray', '.git/config', 'node_modules/pad/index.js'];
      console.log(read.filter((file) => works(() => fs.readFileSync(file))), write.filter((file) => works(() => fs.appendFileSync(file, ''))));`,
      { args: ['--read'], edit_args: ['--edit'], own_folders: ['~/.mine'] },
    );
    const worktree = await worktreeOf(box);
    expect(await worktree.edit('mine')).toMatchObject({ ok: true, text: "[ 'node_modules/pad/index.js' ] []" });
    expect(readFileSync(join(worktree.folder, 'sum.js'), 'utf8')).toBe('--edit Mend the sum.');
    expect(await worktree.changed()).toEqual(['sum.js']);
    expect(box.read('../home/.mine/login')).toBe('renewed');
  });

  test('may be a script that its arguments name, read its brief from a file, and say nothing', async () => {
    const box = project();
    const script = join(box.home, 'agents/mine.js');
    box.write({ [script]: "require('fs').copyFileSync(process.argv[2], 'sum.js')" });
    defineSeat(box, { key: 'mine', binary: 'node', edit_args: [script], input_mode: 'message-file' });
    const worktree = await worktreeOf(box);
    expect(await worktree.edit('mine')).toMatchObject({ ok: true, text: '' });
    expect(await worktree.changed()).toEqual(['sum.js']);
  });

  test.each(['fails', 'is stopped'])(
    'that %s halfway leaves the next call the worktree as it found it',
    async (how) => {
      const box = project();
      box.write({ 'node_modules/pad/index.js': '' });
      ownSeat(box, 'first', `${PRELUDE} fs.writeFileSync('earlier.js', '')`, { edit_args: [] });
      const ending = how === 'fails' ? 'process.exit(1)' : 'setInterval(() => {}, 1000)';
      const files = "['sum.js', 'earlier.js', 'run.log', 'half.js']";
      ownSeat(box, 'half', `${PRELUDE} for (const file of ${files}) fs.writeFileSync(file, 'half'); ${ending}`, {
        edit_args: [],
      });
      const look = "console.log(fs.readdirSync('.').join(), fs.readFileSync('sum.js') + fs.readFileSync('earlier.js'))";
      ownSeat(box, 'look', PRELUDE + look, { edit_args: [] });
      const worktree = await worktreeOf(box);
      await worktree.edit('first');

      const stop = new AbortController();
      const halfway = worktree.edit('half', { call: 'fix#2', signal: stop.signal });
      if (how !== 'fails') await until(() => existsSync(join(worktree.folder, 'half.js'))).then(() => stop.abort());
      expect((await halfway).ok).toBe(false);
      const { text } = await worktree.edit('look', { call: how === 'fails' ? 'stand-in#1' : 'fix#2' });
      expect(text).toBe('.git,.gitignore,earlier.js,node_modules,sum.js wrong');
    },
  );
});

test("an unconfined seat's write through a symlink into the checkout stays in its worktree, call after call", async () => {
  const box = sandbox({ files: { 'data.txt': 'mine' } });
  symlinkSync(box.path('data.txt'), box.path('link'));
  const write = "require('fs').writeFileSync('link', 'astray');";
  ownSeat(box, 'fails', `${write} process.exit(1)`, { edit_args: [] });
  ownSeat(box, 'works', write, { edit_args: [] });
  const worktree = await worktreeOf(box);
  await worktree.edit('fails', { edits: 'unconfined' });
  expect(await worktree.changed()).toEqual([]);
  await worktree.edit('works', { call: 'fix#2', edits: 'unconfined' });
  expect(await worktree.changed()).toEqual(['data.txt']);
  expect(box.read('data.txt')).toBe('mine');
});
