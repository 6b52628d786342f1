import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findProject } from '../scripts/lib/base/places.mjs';
import { releaseSnapshots, takeSnapshot } from '../scripts/lib/workspace/snapshot.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { ratio } from './measure.ts';

const FILES = 50_000;

export default async function* () {
  const box = sandbox({ git: false });
  process.env.XDG_STATE_HOME = join(box.home, 'state');
  process.env.XDG_CACHE_HOME = join(box.home, 'cache');
  for (let file = 0; file < FILES; file++)
    box.write({ [`src/${file % 500}/${file}.ts`]: `export const value = ${file};\n`.repeat(20) });
  box.git('init', '-q');
  box.git('config', 'gc.auto', '0');
  // Straight into one pack, as a clone has its objects.
  box.git('-c', 'core.bigFileThreshold=1', 'add', '.');
  box.commit();
  const project = findProject(box.root);

  // Nothing is deleted between turns: on ext4, files made just after a mass deletion take several times as long.
  let turn = 0;
  const comparison = {
    work: () => takeSnapshot(project, 'bench'),
    beside: { name: 'git worktree add', work: () => box.git('worktree', 'add', '-q', '--detach', `../turn-${++turn}`) },
    pairs: 3,
  };

  yield await ratio({
    ...comparison,
    name: 'first snapshot of 50,000 files',
    atMost: 1.5,
    prepare() {
      rmSync(project.state, { recursive: true, force: true });
      process.env.XDG_CACHE_HOME = join(box.home, `cache-${turn}`);
    },
  });
  yield await ratio({
    ...comparison,
    name: 'the next, one file changed',
    atMost: 0.25,
    pairs: 7,
    async prepare() {
      await releaseSnapshots(project, 'bench');
      box.write({ 'src/0/0.ts': `export const turn = ${turn};\n` });
    },
  });
}
