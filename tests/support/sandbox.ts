import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';
import { shellWord } from '../../scripts/lib/base/text.ts';

const SYSTEM_PROGRAMS = `npm npx git sh bash env cat cp mv rm ls ln mkdir touch chmod sleep true false test echo printf
  grep sed awk head tail tr wc sort find xargs dirname basename readlink uname which ps kill setsid tee id`.split(
  /\s+/,
);

const made = [];

/**
 * A project with a user of its own: a fresh HOME, a PATH that holds no agent CLI, and none of this machine's variables.
 * `files` are committed unless `git` is false. `programs` are further system programs to put on the PATH.
 */
export function sandbox({ files = { 'README.md': '# Sample\n' }, git = true, programs = [], name = 'project' } = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'conclave-test-')));
  made.push(top);
  const [root, home, bin, tmp] = [name, 'home', 'bin', 'tmp'].map((part) => join(top, part));
  for (const folder of [root, bin, tmp, join(home, '.cache/conclave')]) mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const program of [...SYSTEM_PROGRAMS, ...programs]) {
    if (locate(program)) symlinkSync(locate(program), join(bin, program));
  }
  // Bundles depend on the source alone, so all sandboxes share them.
  const builds = join(installRoot, 'node_modules/.cache/conclave-build');
  mkdirSync(builds, { recursive: true });
  symlinkSync(builds, join(home, '.cache/conclave/build'));
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  );

  const box = {
    top,
    root,
    home,
    bin,
    env: { HOME: home, PATH: bin, TMPDIR: tmp, LANG: 'C.UTF-8' },
    path: (path) => resolve(root, path),
    read: (path) => readFileSync(box.path(path), 'utf8'),
    exists: (path) => existsSync(box.path(path)),
    write(entries, mode = 0o644) {
      for (const [path, content] of Object.entries(entries)) {
        mkdirSync(dirname(box.path(path)), { recursive: true });
        writeFileSync(box.path(path), content, { mode });
      }
    },
    /** Puts a Node script on the PATH. */
    program: (program, source) => box.write({ [join(bin, program)]: `#!/usr/bin/env node\n${source}` }, 0o755),
    git: (...args) => execFileSync('git', args, { cwd: root, env: box.env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    commit(message = 'Change') {
      box.git('add', '-A');
      box.git('commit', '-q', '--allow-empty', '-m', message);
      return box.git('rev-parse', 'HEAD');
    },
    /** Resolves with `{code, stdout, stderr, json}`; the promise's `child` is the process. */
    exec: (file, args, { input, env, cwd = root } = {}) =>
      start(file, args, input, { cwd, env: { ...box.env, ...env } }),
    conclave: (args, options) => box.exec(process.execPath, [launcherPath, ...args], options),
  };
  box.write(files);
  if (git) {
    box.git('init', '-q');
    box.commit('Start');
  }
  return box;
}

export async function removeSandboxes() {
  for (const top of made.splice(0)) {
    for (let tries = 0; existsSync(top) && tries < 20; tries++) {
      // A worker that is just leaving may still write there.
      await rm(top, { recursive: true, force: true }).catch(() => sleep(250));
    }
  }
}

/** Resolves with the first truthy value of `look`. The test's own time-out is the limit. */
export async function until(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await sleep(25);
  }
}

const located = new Map();

function locate(program) {
  if (!located.has(program)) located.set(program, which.sync(program, { nothrow: true }));
  return located.get(program);
}

function start(file, args, input, options) {
  const child = spawn(file, args, { ...options, stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'] });
  child.stdin?.on('error', () => {}).end(input);
  const streams = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      streams[stream] += text;
    });
  }
  const finished = new Promise((done, fail) => {
    child.once('error', fail).once('close', (code, signal) => {
      const json = () => JSON.parse(streams.stdout);
      done(Object.defineProperty({ code, signal, ...streams }, 'json', { get: json }));
    });
  });
  return Object.assign(finished, { child, streams });
}

/** A Conclave command as a shell takes it, for tests of pipes, redirections and terminals. */
export const commandLine = (args) => ['node', launcherPath, ...args].map(shellWord).join(' ');
