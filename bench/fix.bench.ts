import { join } from 'node:path';
import { sandbox } from '../tests/support/sandbox.ts';
import { type Row, ratio } from './measure.ts';

const COMMANDS = ['--repro', 'sh tests/bug.sh', '--suite', 'sh tests/suite.sh'];

export default async function* (): AsyncGenerator<Row> {
  for (const count of [50, 5000]) {
    yield await fixBesideProve(count, 'in the sandbox', [], ['--sandbox']);
    yield await fixBesideProve(count, 'with no sandbox', ['--no-sandbox'], []);
  }
}

/** The seat and the tests are shell one-liners, so all the time is ours. */
function fixBesideProve(count: number, where: string, fixFlags: string[], proveFlags: string[]): Promise<Row> {
  const source = (index: number): string => `export const value${index} = ${index};\n`.repeat(40);
  const files = Array.from({ length: count }, (_, index) => [`src/part${index % 100}/file${index}.js`, source(index)]);
  const tests = { 'tests/bug.sh': 'grep -q mended state.txt\n', 'tests/suite.sh': 'echo "ok 1 - runs"; echo 1..1\n' };
  const project = { files: { ...Object.fromEntries(files), ...tests, 'state.txt': 'broken\n' }, programs: ['bwrap'] };
  const [broken, mended] = [sandbox(project), sandbox(project)];
  mended.write({ 'state.txt': 'mended\n' });

  const script = '#!/bin/sh\n[ "$1" = edit ] && echo mended >state.txt\necho 1.0.0\n';
  const seat = { key: 'a', display_name: 'A', vendor: 'a', binary: 'seat', args: [], edit_args: ['edit'] };
  broken.write({ [join(broken.bin, 'seat')]: script }, 0o755);
  broken.write({
    [join(broken.home, '.config/conclave/seats/a.json')]: JSON.stringify({ ...seat, input_mode: 'stdin' }),
  });

  const succeeding = (box: typeof broken, args: string[]) => async (): Promise<void> => {
    const { code, stdout, stderr } = await box.conclave([...args, ...COMMANDS]);
    if (code !== 0) throw new Error(stdout + stderr);
  };
  return ratio({
    name: `fix on ${count.toLocaleString('en')} files, ${where}`,
    work: succeeding(broken, ['fix', 'It is broken.', '--seats', 'a', ...fixFlags]),
    beside: { name: 'prove', work: succeeding(mended, ['prove', ...proveFlags]) },
    atMost: 1.5,
    // Git reads again what was checked out within the current second, so single runs vary by a tenth.
    pairs: count > 1000 ? 15 : 31,
  });
}
