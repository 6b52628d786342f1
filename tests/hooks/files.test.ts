import { linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { FILES } from '../council/table.ts';
import { sandbox } from '../support/sandbox.ts';
import { hook, waitingCouncil } from './support.ts';

const project = sandbox({ files: { ...FILES, '.gitignore': 'node_modules\n' } });
project.write({ 'node_modules/lib/index.js': '', '../secret.md': '' });
const { box, run, steps } = await waitingCouncil({}, project);
const snapshot = /The project is at (.+), a snapshot/.exec(box.read(steps[0].brief))[1];
const [state] = glob.sync('.local/state/conclave/projects/*', { cwd: box.home, absolute: true, onlyDirectories: true });
const worktree = join(state, 'worktrees', run, 'fix');
box.write({ [join(worktree, 'src/db.ts')]: '', [join(worktree, '.git/config')]: '' });
symlinkSync(box.top, join(worktree, 'out'));
symlinkSync(join(box.top, 'new.md'), join(worktree, 'dangling'));
symlinkSync('.git', join(worktree, 'alias'));
linkSync(box.path('node_modules/lib/index.js'), join(worktree, 'linked.js'));

const PLACES = {
  BRIEF: steps[0].brief,
  SNAPSHOT: snapshot,
  WORKTREE: worktree,
  STATE: state,
  PLUGIN: installRoot,
  PROJECT: box.root,
};

async function allows(tool_name, input) {
  const placed = Object.entries(input).map(([key, text]) => [key, text.replace(/^[A-Z]+/, (name) => PLACES[name])]);
  const output = await hook(box, 'PreToolUse', { tool_name, tool_input: Object.fromEntries(placed) });
  return output?.hookSpecificOutput.permissionDecision === 'allow';
}

test.each([
  ['Read', { file_path: 'BRIEF' }, true],
  ['Read', { file_path: 'SNAPSHOT/src/db.ts' }, true],
  ['Read', { file_path: 'PROJECT/node_modules/lib/index.js' }, true],
  ['Read', { file_path: 'PLUGIN/skills/council/references/host-loop.md' }, true],
  ['Read', { file_path: 'PLUGIN/registry/profiles.json' }, true],
  ['Grep', { path: 'SNAPSHOT', pattern: '../x' }, true],
  ['Glob', { path: 'SNAPSHOT', pattern: '**/*.{ts,js}' }, true],
  ['Glob', { pattern: 'SNAPSHOT/src/*.ts' }, true],
  ['Edit', { file_path: 'WORKTREE/src/db.ts' }, true],
  ['Write', { file_path: 'WORKTREE/new/folder/.gitignore' }, true],
  ['Read', { file_path: 'PROJECT/src/db.ts' }, false],
  ['Read', { file_path: 'SNAPSHOT/../other' }, false],
  ['Read', { file_path: 'WORKTREE/out/secret.md' }, false],
  ['Read', { file_path: 'PLUGIN/package.json' }, false],
  ['Glob', { path: 'SNAPSHOT', pattern: '../**' }, false],
  ['Glob', { path: 'SNAPSHOT', pattern: '/etc/*' }, false],
  ['Glob', { pattern: 'SNAPSHOT*/x' }, false],
  ['Write', { file_path: 'BRIEF' }, false],
  ['Write', { file_path: 'SNAPSHOT/src/db.ts' }, false],
  ['Write', { file_path: 'PLUGIN/skills/council/SKILL.md' }, false],
  ['Write', { file_path: 'STATE/worktrees/another-run/fix/x' }, false],
  ...['.git/config', '.GIT/config', 'alias/config', 'out/x', 'out/../x', 'dangling', 'linked.js', '../x'].map(
    (path) => ['Write', { file_path: `WORKTREE/${path}` }, false],
  ),
])('%s %o is allowed: %s', async (tool, input, allowed) => {
  expect(await allows(tool, input)).toBe(allowed);
});

test('all that ends with the run', async () => {
  await box.conclave(['cancel', run]);

  expect(await allows('Read', { file_path: 'SNAPSHOT/src/db.ts' })).toBe(false);
  expect(await allows('Edit', { file_path: 'WORKTREE/src/db.ts' })).toBe(false);
});
