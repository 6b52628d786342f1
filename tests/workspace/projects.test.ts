import { rmSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { git } from '../../scripts/lib/workspace/git.ts';
import { mergeIntoWorkingTree, restorePaths } from '../../scripts/lib/workspace/merge.ts';
import { secretFilesLeftOut } from '../../scripts/lib/workspace/secret-files.ts';
import { takeSnapshot } from '../../scripts/lib/workspace/snapshot.ts';
import { captureTree, changedPaths, diffTrees, resolveRevision } from '../../scripts/lib/workspace/trees.ts';
import { createWorktree } from '../../scripts/lib/workspace/worktrees.ts';
import { lacks } from '../support/needs.ts';
import { addSubmodule, contents, fingerprint, onDisk, workspace } from './support.ts';

/** Checks that a snapshot and a worktree both show these files, and that the project is untouched. */
async function expectToShow(box, files, project = box.project) {
  const before = fingerprint(box.root);
  const snapshot = await takeSnapshot(project, 'run');
  const worktree = await createWorktree(project, { holder: 'run', name: 'fix', tree: snapshot.tree });
  expect(await contents(project, snapshot.tree)).toEqual(files);
  expect(onDisk(snapshot.folder)).toEqual(files);
  expect(onDisk(worktree.folder)).toEqual(files);
  expect(box.git('-C', worktree.folder, 'status', '--porcelain')).toBe('');
  expect(await captureTree(project, worktree.folder)).toBe(snapshot.tree);
  expect(fingerprint(box.root)).toEqual(before);
  return { snapshot, worktree };
}

/** The paths that differ between a revision and the working tree. */
async function changedSince(project, revision) {
  const { tree } = await resolveRevision(project, revision);
  return (await changedPaths(project, tree, await captureTree(project))).map(({ path }) => path);
}

const subjects = (box, folder) => box.git('-C', folder, 'log', '--format=%s').split('\n');

describe('projects as they come', () => {
  test('staged, unstaged, untracked, deleted and ignored files', async () => {
    const box = workspace({ files: { '.gitignore': '*.log\n', a: '1', b: '1', gone: '1', 'was-file': '1' } });
    box.write({
      a: 'staged',
      'forced.log': 'tracked',
      '.conclave/blackboard/experiences/shared.json': 'ours',
      promised: 'later',
    });
    box.git('add', '-f', 'a', 'forced.log', '.conclave');
    box.git('add', '-N', 'promised');
    for (const path of ['gone', 'was-file']) rmSync(box.path(path));
    box.write({
      b: '2',
      'was-file/new': 'n',
      'x.log': '',
      '.conclave/runs/r': '',
      '.git/info/exclude': 'mine\n',
      mine: '',
    });
    const files = { '.gitignore': '*.log\n', a: 'staged', b: '2', 'forced.log': 'tracked', promised: 'later' };
    const { snapshot, worktree } = await expectToShow(box, { ...files, 'was-file/new': 'n' });
    expect(subjects(box, snapshot.folder)).toEqual(['Start']);
    expect(subjects(box, worktree.folder)).toEqual(['Uncommitted work', 'Start']);
    expect(box.git('-C', snapshot.folder, 'show', 'main:gone')).toBe('1');
  });

  test('no git', async () => {
    const files = { 'src/a.js': 'a', '.gitignore': 'out\n' };
    const box = workspace({ git: false, files: { ...files, out: '', 'node_modules/x/i.js': '', '.env': 'KEY=1' } });
    const { snapshot } = await expectToShow(box, files);
    expect(snapshot).toMatchObject({ commit: null, dependencies: [box.path('node_modules')] });
  });

  test('no files', () => expectToShow(workspace({ git: false, files: {} }), {}));

  test('no commits', async () => {
    const box = workspace({ git: false, files: { a: '1', b: '2' } });
    box.git('init', '-q');
    box.git('add', 'a');
    await expectToShow(box, { a: '1', b: '2' });
    await expect(resolveRevision(box.project, 'HEAD')).rejects.toThrow('no commits yet');
  });

  test('a shallow clone', async () => {
    const box = workspace({ files: { a: '1' } });
    box.commit('Second');
    box.git('clone', '-q', '--depth=1', `file://${box.root}`, '../shallow');
    const { snapshot, worktree } = await expectToShow(box, { a: '1' }, findProject(box.path('../shallow')));
    for (const { folder } of [snapshot, worktree]) expect(subjects(box, folder)).toEqual(['Second']);
  });

  test('SHA-256 object names', async () => {
    const box = workspace({ git: false, files: { a: '1' } });
    box.git('init', '-q', '--object-format=sha256');
    box.commit();
    box.write({ b: '2' });
    await expectToShow(box, { a: '1', b: '2' });
  });

  test('submodules, checked out and not', async () => {
    const box = workspace({ files: {} });
    addSubmodule(box, 'lib/used', { 'a.c': '1' });
    addSubmodule(box, 'lib/unused', { 'b.c': '1' });
    box.git('submodule', 'deinit', 'lib/unused');
    expect((await resolveRevision(box.project, 'HEAD')).tree).toBe(await box.capture());
    box.write({ 'lib/used/new.c': '2' });
    const files = { '.gitmodules': box.read('.gitmodules'), 'lib/used/a.c': '1', 'lib/used/new.c': '2' };
    const { snapshot } = await expectToShow(box, files);
    rmSync(box.path('.git/modules'), { recursive: true });
    expect(await contents(box.project, snapshot.tree)).toEqual(files);
  });

  test.each([true, false])('nested repositories, in git: %s', async (git) => {
    const files = { 'one/a': '1', 'one/.gitignore': 'out\n', 'two/b': '2' };
    const box = workspace({ git, files: {} });
    box.write({ ...files, 'one/out': '' });
    for (const folder of ['one', 'two']) box.git('init', '-q', folder);
    box.git('-C', 'one', 'add', '.');
    box.git('-C', 'one', 'commit', '-qm', 'Inner');
    await expectToShow(box, files);
  });

  test('a linked worktree, which its main checkout does not show', async () => {
    const box = workspace({ files: { a: 'main' } });
    box.git('worktree', 'add', '-q', 'linked');
    box.write({ 'linked/a': 'linked' });
    await expectToShow(box, { a: 'linked' }, findProject(box.path('linked')));
    expect(await contents(box.project, await box.capture())).toEqual({ a: 'main' });
  });

  test('a subfolder', async () => {
    const box = workspace({ files: { a: '1', 'src/b': '2' } });
    await expectToShow(box, { a: '1', 'src/b': '2' }, findProject(box.path('src')));
  });

  test('a merge in progress', async () => {
    const box = workspace({ files: { a: 'base\n' } });
    for (const side of ['left', 'right']) {
      box.git('checkout', '-qb', side, 'main');
      box.write({ a: `${side}\n` });
      box.commit();
    }
    expect(() => box.git('merge', 'left')).toThrow();
    await expectToShow(box, { a: '<<<<<<< HEAD\nright\n=======\nleft\n>>>>>>> left\n' });
  });

  test.each(['--sparse-index', '--no-sparse-index'])('a sparse checkout keeps what it hides: %s', async (index) => {
    const box = workspace({ files: { 'in/a': '1', 'out/b': '1' } });
    box.git('sparse-checkout', 'set', '--cone', index, 'in');
    box.write({ 'in/a': '2', 'elsewhere/c': '3' });
    await expectToShow(box, { 'in/a': '2', 'out/b': '1', 'elsewhere/c': '3' });
  });

  test('a sparse partial clone fetches nothing', async () => {
    const box = workspace({ files: { top: '1', 'out/b': '2' } });
    box.git('config', 'uploadpack.allowFilter', 'true');
    box.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${box.root}`, '../partial');
    const project = findProject(box.path('../partial'));
    const before = fingerprint(project.root);
    await expectToShow(box, { top: '1' }, project);
    expect(fingerprint(project.root)).toEqual(before);

    box.write({ '../partial/top': '2' });
    const { tree } = await resolveRevision(project, 'HEAD');
    expect(await changedSince(project, 'HEAD')).toEqual(['top']);
    expect(await diffTrees(project, tree, await captureTree(project))).toContain('+2');
    expect(onDisk((await createWorktree(project, { holder: 'run', name: 'base', tree })).folder)).toEqual({ top: '1' });
  });

  test('a commit outside the cone of a partial clone is a change', async () => {
    const box = workspace({ files: { top: '1', 'out/b': '2' } });
    box.write({ 'out/b': '3' });
    box.commit();
    box.git('config', 'uploadpack.allowFilter', 'true');
    box.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${box.root}`, '../partial');
    expect(await changedSince(findProject(box.path('../partial')), 'HEAD~')).toEqual(['out/b']);
  });

  test('a deletion outside the cone is named as skipped', async () => {
    const box = workspace({ files: { 'in/a': '1', 'out/b': '1', 'out/c': '1' } });
    const base = await box.capture();
    const { folder } = await createWorktree(box.project, { holder: 'run', name: 'fix', tree: base });
    box.git('sparse-checkout', 'set', 'in');
    rmSync(join(folder, 'out/b'));
    box.write({ [join(folder, 'out/c')]: '2' });
    const merge = await mergeIntoWorkingTree(box.project, { base, changed: await box.capture(folder) }, 'run');
    expect(merge).toMatchObject({ merged: true, paths: ['out/c'], skipped: ['out/b'] });
    expect(box.read('out/c')).toBe('2');
  });

  test('a submodule that is moved and not checked out is a change', async () => {
    const box = workspace();
    addSubmodule(box, 'sub', { a: '1' });
    box.git('submodule', 'deinit', 'sub');
    box.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},sub`);
    expect(await changedSince(box.project, 'HEAD')).toEqual(['sub']);
    box.git('commit', '-qm', 'Move it');
    expect([await changedSince(box.project, 'HEAD'), await changedSince(box.project, 'HEAD~')]).toEqual([[], ['sub']]);
  });

  test("what is committed under a .conclave is a change, and a run's own writing is none", async () => {
    const box = workspace();
    const committed = ['.conclave/blackboard/context.json', '.conclave/config.yaml', 'src/.conclave/a.js'];
    box.write(Object.fromEntries([...committed, '.conclave/blackboard/experiences/a.json'].map((path) => [path, '1'])));
    box.commit();
    expect(await changedSince(box.project, 'HEAD~')).toEqual(committed);
    box.write({ '.conclave/blackboard/context.json': '2', '.conclave/config.yaml': '2' });
    expect(await changedSince(box.project, 'HEAD')).toEqual(['.conclave/config.yaml']);
  });

  test('env and key files stay out until they are committed, and are never reverted', async () => {
    const files = { '.gitignore': '.env\n', '.env.test': 'KEY=tracked' };
    const box = workspace({ files });
    const base = await box.capture();
    const secrets = {
      '.env': 'KEY=1',
      '.envs/.production/.django': 'SECRET_KEY=3',
      '.env~': 'KEY=0',
      'api/.env.local': 'KEY=2',
      'config/credentials.json': '{"client_secret": "x"}',
      'deploy/tls.pem': '-----BEGIN PRIVATE KEY-----',
      id_ed25519: 'key',
      laptop: '-----BEGIN OPENSSH PRIVATE KEY-----',
      'shop-4f2a.json': '{"private_key": "-----BEGIN PRIVATE KEY-----"}',
      'terraform.tfstate': '{}',
    };
    const others = {
      '.gitignore': '',
      '.env.example': 'KEY=',
      'ca.pem': '-----BEGIN CERTIFICATE-----',
      'bin/sign': '#!/bin/sh\ngrep -e "-----BEGIN PRIVATE KEY" "$1"',
      'fixtures/token.json': '{"refresh_token": "abc"}',
      'secrets/a.ts': 'key = 1',
    };
    box.write({ ...secrets, ...others });
    await expectToShow(box, { ...files, ...others });
    expect(secretFilesLeftOut()).toEqual(Object.keys(secrets));
    box.git('add', '-A');
    expect(await contents(box.project, await box.capture())).toEqual({ ...files, ...others });
    await restorePaths(box.project, base, ['.'], 'run');
    expect(Object.keys(secrets).map(box.read)).toEqual(Object.values(secrets));
  });

  test('files that git is told not to look at, in a split index', async () => {
    const box = workspace({ files: { assumed: '1', skipped: '1' } });
    box.git('config', 'core.splitIndex', 'true');
    box.git('update-index', '--assume-unchanged', 'assumed');
    box.git('update-index', '--skip-worktree', 'skipped');
    box.write({ assumed: '2', skipped: '2' });
    await expectToShow(box, { assumed: '2', skipped: '2' });
  });

  test('an edit in the same second as the index, of the same size', async () => {
    const box = workspace({ files: { a: '1' } });
    box.git('config', 'core.trustctime', 'false');
    const backdate = (path) => utimesSync(box.path(path), 1e9, 1e9);
    backdate('a');
    box.git('add', 'a');
    box.write({ a: '2' });
    ['a', '.git/index'].forEach(backdate);
    await expectToShow(box, { a: '2' });
  });

  test('odd names', async () => {
    const names = ['a b', '-rf', 'naïve/日本語', 'new\nline', 'tab\there', '"q"', 'back\\slash', ':(glob)*', '[x]'];
    const files = Object.fromEntries(names.map((name) => [name, name]));
    const box = workspace({ name: 'my project: "ü"', files });
    const more = Object.fromEntries(names.map((name) => [`${name}2`, name]));
    box.write(more);
    await expectToShow(box, { ...files, ...more });
  });

  test.skipIf(process.platform !== 'linux')('a name that is not UTF-8', async () => {
    const box = workspace();
    writeFileSync(Buffer.concat([Buffer.from(`${box.root}/caf`), Buffer.of(0xe9)]), 'latin');
    const { folder } = await takeSnapshot(box.project, 'run');
    expect(box.git('-C', folder, 'grep', '-l', 'latin')).toBe('"caf\\351"');
  });

  test('symlinks', async () => {
    const box = workspace({ files: { 'src/a': '1' } });
    symlinkSync('src/a', box.path('inside'));
    symlinkSync('../home', box.path('outside'));
    await expectToShow(box, { 'src/a': '1', inside: 'src/a', outside: '../home' });
  });

  test.skipIf(lacks('git-lfs'))('LFS files have their real contents, in commits too', async () => {
    const box = workspace({ programs: ['git-lfs'] });
    box.git('lfs', 'install');
    box.git('lfs', 'track', '*.bin');
    box.write({ 'same.bin': 'same\0', 'edited.bin': 'old\0' });
    box.commit();
    const clean = onDisk(box.root);
    expect((await resolveRevision(box.project, 'HEAD')).tree).toBe(await box.capture());
    box.write({ 'edited.bin': 'new\0' });
    await expectToShow(box, { ...clean, 'edited.bin': 'new\0' });
    expect(await contents(box.project, (await resolveRevision(box.project, 'HEAD')).tree)).toEqual(clean);
  });
});

describe('a folder outside git', () => {
  test('is refused when it holds too many files', async () => {
    const box = workspace({ git: false });
    for (let file = 0; file < 20_000; file++) writeFileSync(box.path(String(file)), '');
    await expect(box.capture()).rejects.toMatchObject({ exitCode: 2, problem: expect.stringContaining('20,000') });
  });

  test('is refused when it is too heavy', async () => {
    const box = workspace({ git: false, files: { film: '' } });
    truncateSync(box.path('film'), 501 * 2 ** 20);
    await expect(box.capture()).rejects.toThrow('500 MB');
  });

  test.each([false, true])('shows no untracked dotfiles if it is the home folder, in git: %s', async (git) => {
    const box = workspace({ git: false });
    if (git) box.git('init', '-q', box.home);
    box.write({ '../home/.ssh/id_rsa': 'key', '../home/.config/gh/hosts.yml': 'token', '../home/notes': 'text' });
    const project = findProject(box.home);
    await takeSnapshot(project, 'run');
    expect(Object.keys(await contents(project, await captureTree(project)))).toEqual(['notes']);
  });
});

describe("the user's git", () => {
  test('starts no program for us', async () => {
    const box = workspace({ files: { '.gitattributes': '* filter=x.y diff=x\n', a: '1' } });
    addSubmodule(box, 'sub', { '.gitattributes': '* filter=inner\n', b: '1' });
    const trap = join(box.top, 'trap');
    box.write({ [trap]: `#!/bin/sh\ntouch ${box.top}/sprung\n` }, 0o755);
    for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction'])
      symlinkSync(trap, box.path(`.git/hooks/${hook}`));
    for (const key of [
      'core.fsmonitor',
      'filter.x.y.clean',
      'filter.x.y.smudge',
      'filter.x.y.process',
      'diff.external',
    ])
      box.git('config', key, trap);
    box.git('config', 'filter.x.y.required', 'true');
    box.git('-C', 'sub', 'config', 'filter.inner.clean', trap);
    box.write({ a: '2', 'sub/b': '2' });

    const { tree } = await takeSnapshot(box.project, 'run');
    await createWorktree(box.project, { holder: 'run', name: 'fix', tree });
    await restorePaths(box.project, (await resolveRevision(box.project, 'HEAD')).tree, ['sub'], 'run');
    expect(box.read('sub/b')).toBe('1');
    box.write({ 'sub/b': '3' });
    expect(await git(box.root, ['diff'])).toContain('+2');
    expect(box.exists('../sprung')).toBe(false);
  });

  test('may have started us from a hook', async () => {
    const other = workspace({ files: { other: '1' } });
    const box = workspace({ files: { a: '1' } });
    vi.stubEnv('GIT_DIR', other.path('.git'));
    vi.stubEnv('GIT_INDEX_FILE', other.path('.git/index'));
    vi.stubEnv('GIT_WORK_TREE', other.root);
    onTestFinished(() => vi.unstubAllEnvs());
    await expectToShow(box, { a: '1' });
  });

  test('may collect garbage while a run needs a staged file', async () => {
    const box = workspace({ files: { a: '1' } });
    box.write({ 'src/staged': 'only in the index' });
    box.git('add', '.');
    box.git('write-tree');
    const tree = await box.capture();
    box.git('reset', '-q', '--hard');
    box.git('gc', '-q', '--prune=now');
    expect(await contents(box.project, tree)).toEqual({ a: '1', 'src/staged': 'only in the index' });
  });

  test('may be missing', async () => {
    const box = workspace();
    vi.stubEnv('PATH', box.home);
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(box.capture()).rejects.toThrow('Install git');
  });
});
