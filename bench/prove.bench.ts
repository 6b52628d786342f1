import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { worstLuck } from '../tests/proof/luck.ts';
import { provable } from '../tests/proof/project.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { type Row, ratio } from './measure.ts';

export default async function* (): AsyncGenerator<Row> {
  const source = (index: number): string => `export const value${index} = ${index};\n`.repeat(40);
  const files = Array.from({ length: 5000 }, (_, index) => [`src/part${index % 100}/file${index}.js`, source(index)]);
  const box = provable(sandbox({ files: { ...Object.fromEntries(files), 'state.txt': 'broken\n' } }));
  box.write({ 'state.txt': 'mended\n', 'tests/check.sh': 'grep -q mended state.txt\n' });
  const yardstick = join(box.top, 'yardstick');

  yield await ratio({
    name: 'prove on 5,000 files',
    async work() {
      const { verdict } = await box.prove('sh tests/check.sh');
      if (verdict !== 'proven') throw new Error(`The verdict was ${verdict}.`);
    },
    beside: { name: 'git worktree add', work: () => box.git('worktree', 'add', '-q', '--detach', yardstick) },
    prepare() {
      rmSync(yardstick, { recursive: true, force: true });
      box.git('worktree', 'prune');
    },
    atMost: 5,
  });

  const { bug, share } = worstLuck(200_000);
  yield {
    work: 'a do-nothing fix is proven, at the worst failure rate',
    measured: `${(share * 100).toFixed(2)}% (the reproducer ${bug})`,
    target: 'under 1%',
    holds: share < 0.01,
  };
}
