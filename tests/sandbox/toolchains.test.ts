import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { inSandbox } from './support.ts';

/** This machine's toolchains, wherever they lie, for a user with a HOME of their own. */
const MACHINE = {
  PATH: process.env.PATH,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(process.env.REAL_HOME, '.rustup'),
};
const outside = (box, command, env) =>
  execFileSync('sh', ['-c', command], {
    cwd: box.root,
    env: { ...process.env, ...box.env, ...MACHINE, ...env },
    stdio: 'pipe',
  });

async function expectWorking(box, command, output, job = {}) {
  const [result] = await inSandbox(box, [command], { ...job, env: { ...MACHINE, ...job.env } });
  expect(result).toMatchObject({ passed: true, output: expect.stringContaining(output) });
}

describe.skipIf(lacks('bwrap'))('in the sandbox', () => {
  test('npm runs a package of the project, on a Node from a version manager', async () => {
    const box = sandbox({ files: { 'package.json': '{"scripts": {"test": "runner"}}' }, programs: ['bwrap'] });
    const node = join(box.home, '.nvm/versions/node/v20');
    box.write({ 'node_modules/.bin/runner': '#!/usr/bin/env node\nconsole.log(process.execPath)' }, 0o755);
    mkdirSync(join(node, 'bin'), { recursive: true });
    copyFileSync(process.execPath, join(node, 'bin/node'));
    // Some builds of Node keep most of it in a library.
    symlinkSync(join(process.execPath, '../../lib'), join(node, 'lib'));
    symlinkSync(node, join(box.top, 'current'));
    await expectWorking(box, 'npm test', `${node}/bin/node`, { env: { PATH: `${box.top}/current/bin:${box.bin}` } });
  });

  test.skipIf(lacks('python3')).each(['.venv', '../home/venvs/app'])(
    'Python runs from the environment %s',
    async (path) => {
      const box = sandbox({ programs: ['bwrap'] });
      outside(
        box,
        `python3 -m venv --without-pip ${path} && for site in ${path}/lib/*/site-packages; do echo 'print("installed")' > $site/pad.py; done`,
      );
      // The Python that it was made from is on no PATH.
      const env =
        path === '.venv'
          ? { PATH: box.bin }
          : { PATH: `${box.path(path)}/bin:${box.bin}`, VIRTUAL_ENV: box.path(path) };
      await expectWorking(box, 'python -c "import pad, ssl"', 'installed', { env });
    },
  );

  test("a version manager's shim finds its versions, by a symlink too", async () => {
    const box = sandbox({ programs: ['bwrap'] });
    const manager = join(box.home, 'managers/pyenv');
    box.write(
      {
        [`${manager}/shims/tool`]: `#!/bin/sh\nexec ${manager}/versions/3/bin/tool`,
        [`${manager}/versions/3/bin/tool`]: '#!/bin/sh\necho three',
      },
      0o755,
    );
    symlinkSync(`${manager}/shims/tool`, join(box.bin, 'tool'));
    await expectWorking(box, 'tool', 'three', { env: { PATH: box.bin } });
  });

  test.skipIf(lacks('go', 'python3')).each([undefined, 'true'])(
    "Go builds with the user's modules (setup: %s)",
    async (setup) => {
      const main = 'package main\nimport "example.com/pad"\nfunc main() { println(pad.Word) }\n';
      const box = sandbox({
        files: { 'go.mod': 'module app\ngo 1.18\nrequire example.com/pad v1.0.0\n', 'main.go': main },
      });
      const module = 'module example.com/pad\n';
      box.write({
        '../proxy/example.com/pad/@v/v1.0.0.mod': module,
        '../proxy/example.com/pad/@v/v1.0.0.info': '{"Version": "v1.0.0"}',
        '../example.com/pad@v1.0.0/go.mod': module,
        '../example.com/pad@v1.0.0/pad.go': 'package pad\nconst Word = "downloaded"\n',
      });
      const zip =
        "import zipfile, glob; z = zipfile.ZipFile('proxy/example.com/pad/@v/v1.0.0.zip', 'w'); [z.write(f) for f in glob.glob('example.com/*/*')]; z.close()";
      const env = { GOPROXY: `file://${box.top}/proxy`, GOSUMDB: 'off', GOFLAGS: '-modcacherw' };
      outside(box, `(cd .. && python3 -c "${zip}") && go mod tidy`, env);
      await expectWorking(box, 'go run .', 'downloaded', { setup });
    },
  );

  test.skipIf(lacks('cargo', 'cc'))('Cargo builds and tests', async () => {
    const manifest = '[package]\nname = "app"\nversion = "0.1.0"\n';
    const box = sandbox({ files: { 'Cargo.toml': manifest, 'src/lib.rs': '#[test] fn adds() {}' } });
    await expectWorking(box, 'cargo test --lib', 'adds ... ok');
  });

  test.skipIf(lacks('mvn'))("Maven reads the user's repository", async () => {
    const pom = (name, rest) =>
      `<project><modelVersion>4.0.0</modelVersion><artifactId>${name}</artifactId>${rest}</project>`;
    const parent = '<groupId>org</groupId><version>1</version>';
    const box = sandbox({
      files: { 'pom.xml': pom('app', `<parent>${parent}<artifactId>parent</artifactId></parent>`) },
    });
    box.write({
      '../home/.m2/repository/org/parent/1/parent-1.pom': pom('parent', `${parent}<packaging>pom</packaging>`),
      '../home/.m2/repository/org/parent/1/_remote.repositories': 'parent-1.pom>company=\n',
    });
    await expectWorking(box, 'mvn -B validate', 'BUILD SUCCESS');
  });
});
