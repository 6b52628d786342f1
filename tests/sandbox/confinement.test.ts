import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { inSandbox } from './support.ts';

const project = (files = {}) =>
  sandbox({
    files: { '.gitignore': 'node_modules/\n.env*\nlocal/\n', 'a.txt': 'tracked', ...files },
    programs: ['bwrap'],
  });

/** The path travels in hex, since a command's own paths into the checkout are led to the worktree. */
const fs = (call, path, ...rest) =>
  `node -e "console.log(String(fs.${call}(Buffer.from('${Buffer.from(path).toString('hex')}', 'hex'), ${rest})))"`;
const reads = (path) => fs('readFileSync', path);
const writes = (path) => fs('writeFileSync', path, "'astray'");
const connects = (address) =>
  `node -e 'const socket = net.connect(${JSON.stringify(address)}, () => socket.destroy())'`;
const passes = (results) => results.map(({ passed }) => passed);

async function listening(address) {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(address), 'listening');
  onTestFinished(() => server.close());
  return address.path ? address : { ...address, port: server.address().port };
}

describe.skipIf(lacks('bwrap'))('code in the sandbox', () => {
  test('works in its worktree, its temporary folder and its history, and with a server of its own', async () => {
    const server =
      'const s = net.createServer((c) => c.end()).listen(0, () => net.connect(s.address().port).on("close", () => s.close()).resume())';
    const results = await inSandbox(project(), [
      'echo made > b.txt && echo noted > "$TMPDIR/note" && echo kept > ~/note',
      'cat a.txt b.txt /tmp/note ~/note',
      'git log --format=%s && git status --short',
      `node -e '${server}'`,
      'exit 7',
    ]);
    expect(results.map(({ code, output }) => [code, output])).toEqual([
      [0, ''],
      [0, 'trackedmade\nnoted\nkept'],
      [0, 'Start\n?? b.txt'],
      [0, ''],
      [7, ''],
    ]);
  });

  test.each([true, false])('reads its history (in git: %s), and nothing else that Conclave has stored', async (git) => {
    const box = sandbox({ git, programs: ['bwrap'] });
    box.write({ 'other.txt': "another agent's work" });
    await inSandbox(box, []);
    const stored = box.git('hash-object', 'other.txt');
    box.write({ 'other.txt': 'uncommitted' });
    const [own, other] = await inSandbox(box, [
      'git status --short && git show HEAD:other.txt',
      `git cat-file -p ${stored}`,
    ]);
    expect(own.output).toBe('uncommitted');
    expect(other.passed).toBe(false);
  });

  test('reads and writes nothing of HOME, the checkout, another worktree or a neighbour', async () => {
    const box = project();
    box.git('worktree', 'add', '-q', '../linked');
    const files = [
      join(box.home, '.ssh/id'),
      join(box.home, '.cargo/credentials.toml'),
      join(box.home, '.local/share/keyrings/login'),
      join(box.home, '.local/state/conclave/projects/other/worktrees/run/fix/a.txt'),
      join(box.top, 'linked/a.txt'),
      join(box.top, 'neighbour/a.txt'),
      box.path('a.txt'),
    ];
    box.write(Object.fromEntries(files.map((file) => [file, 'private'])));
    const programs = ['.cargo/bin', '.local/bin', 'bin'].map((folder) => join(box.home, folder));
    box.write(Object.fromEntries(programs.map((folder, n) => [join(folder, `tool${n}`), '#!/bin/sh\n'])), 0o755);
    // Even where the PATH names them, or a folder above them.
    const PATH = [box.bin, ...programs, box.home, box.root].join(':');
    const tries = [...files.map(reads), ...files.map(writes), reads(box.path('.git/config'))];
    const [tools, ...results] = await inSandbox(box, ['tool0 && tool1 && tool2', ...tries], { env: { PATH } });
    expect(tools.passed).toBe(true);
    expect(passes(results)).toEqual(tries.map(() => false));
    expect(files.map((file) => readFileSync(file, 'utf8'))).toEqual(files.map(() => 'private'));
  });

  test('sees no working tree that lies in a folder that it may read', async () => {
    const box = project();
    box.git('worktree', 'add', '-q', '../linked');
    box.write({ '../shown.txt': 'shown', '../home/secret': 'private' });
    const tries = ['shown.txt', 'project/a.txt', 'linked/a.txt', 'home/secret'].map((path) =>
      reads(join(box.top, path)),
    );
    const results = await inSandbox(box, [...tries, 'cat a.txt'], { env: { PATH: `${box.bin}:${box.top}` } });
    expect(passes(results)).toEqual([true, false, false, false, true]);
  });

  test('reaches no server outside, by port or by socket, though its setup may', async () => {
    const box = project();
    const port = await listening({ host: '127.0.0.1', port: 0 });
    const socket = await listening({ path: join(box.top, 'socket') });
    const results = await inSandbox(box, ['true', connects(port), connects(socket)], { setup: connects(port) });
    expect(passes(results)).toEqual([true, false, false]);
  });

  test('has no secret of the environment or of an ignored env file, and nor has its setup', async () => {
    const box = project();
    box.write({
      '.env': 'KEY=private',
      '.env.local': 'KEY=private',
      'local/app.env': 'KEY=private',
      'local/data': 'data',
    });
    box.write({
      [join(box.home, '.npmrc')]: 'registry=http://me:private@localhost/\n//localhost/:_authToken=private\n',
    });
    const look = 'env; cat /proc/*/environ .env* local/* ~/.npmrc';
    const env = { ANYTHING: 'private', HTTPS_PROXY: 'http://me:private@localhost:1' };
    const [setup, check] = await inSandbox(box, ['cat seen', look], { env, setup: `{ ${look}; true; } > seen 2>&1` });
    expect(setup.output + check.output).not.toContain('private');
    expect(setup.output).toContain('HTTPS_PROXY=http://localhost:1');
    expect(check.output).toContain('dataregistry=http://localhost/');
  });

  test.each([undefined, 'echo built > node_modules/pad/built'])(
    'changes no dependency or git file (setup: %s)',
    async (setup) => {
      const box = project();
      box.write({ 'node_modules/pad/index.js': 'mine' });
      const commands = [
        'echo x > node_modules/pad/index.js',
        'touch node_modules/new',
        'echo x >> .git/config',
        'touch node_modules/.vite/cache',
      ];
      expect(passes(await inSandbox(box, commands, { setup }))).toEqual([false, false, false, true]);
      expect(box.read('node_modules/pad/index.js')).toBe('mine');
      expect(box.exists('node_modules/pad/built')).toBe(false);
    },
  );

  test('cannot free its dependencies by moving the folder above them', async () => {
    const box = project({ 'web/index.js': '' });
    box.write({ 'web/node_modules/pad/index.js': 'mine' });
    await expect(inSandbox(box, ['mv web old', 'echo x > old/node_modules/pad/index.js'])).rejects.toThrow('moved');
    expect(box.read('web/node_modules/pad/index.js')).toBe('mine');
  });

  test('ends at its time-out', async () => {
    const [hung] = await inSandbox(project(), ['setsid sleep 600 & sleep 600'], { timeoutMs: 500 });
    expect(hung.ended).toBe('timed-out');
  });
});

describe.each([false, true])('with sandbox %s', (confined) => {
  test.skipIf(confined && lacks('bwrap'))(
    'a write through a symlink into the checkout stays in the worktree',
    async () => {
      const box = project({ 'data/b.txt': 'tracked' });
      box.write({ 'node_modules/pad/index.js': '', 'local/build/out': '' });
      symlinkSync(box.root, join(box.top, 'alias'));
      const links = {
        file: box.path('a.txt'),
        folder: box.path('data'),
        dangling: box.path('new.txt'),
        aliased: join(box.top, 'alias/a.txt'),
        climbing: `${'../'.repeat(30)}${box.root}/a.txt`,
        built: box.path('local/build'),
        'node_modules/pad/link': join(box.top, 'alias/a.txt'),
      };
      for (const [path, target] of Object.entries(links)) symlinkSync(target, box.path(path));
      const targets = 'file folder/b.txt dangling aliased climbing built/out node_modules/pad/link';
      const [result] = await inSandbox(box, [`echo astray | tee ${targets} >/dev/null && cat a.txt`], {
        sandbox: confined,
      });
      expect(result.output).toBe('astray');
      expect(['a.txt', 'data/b.txt', 'local/build/out'].map(box.read)).toEqual(['tracked', 'tracked', '']);
      expect(existsSync(box.path('new.txt'))).toBe(false);
    },
  );
});
