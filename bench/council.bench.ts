import { join } from 'node:path';
import { ASK, FILES } from '../tests/council/table.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { bareNode, peakMegabytes, type Row, ratio } from './measure.ts';

const BALLOT = `printf '%s\\n' '\`\`\`json' '{"choice": "sqlite", "evidence": [{"path": "deploy.yaml", "line": 1, "quote": "service: worker"}]}' '\`\`\`'`;
const PEAK_LIMIT_MB = 200;

export default async function* (): AsyncGenerator<Row> {
  const box = sandbox({ files: FILES });
  const addSeat = (key: string, script: string): string => {
    const record = { key, display_name: key, vendor: key, binary: key, args: [], input_mode: 'stdin' };
    box.write({ [join(box.bin, key)]: `#!/bin/sh\n${script}\n` }, 0o755);
    box.write({ [join(box.home, `.config/conclave/seats/${key}.json`)]: JSON.stringify(record) });
    return key;
  };
  const seats = [...'abcdefgh'].map((letter) => addSeat(`seat-${letter}`, `cat >/dev/null; sleep 2; ${BALLOT}`));
  const hold = async (keys: string[], env = {}): Promise<void> => {
    const { code, stderr } = await box.conclave([...ASK, '--seats', keys.join(','), '--rounds', '1', '--no-clerk'], {
      env,
    });
    if (code !== 0) throw new Error(stderr);
  };

  yield await ratio({
    name: 'one round of eight 2-second seats',
    work: () => hold(seats),
    beside: { name: 'one such seat alone', work: () => box.exec('seat-a', []) },
    atMost: 1.2,
    pairs: 9,
  });
  yield await ratio({
    name: 'status',
    work: () => box.conclave(['status']),
    beside: { name: 'node -e 0', work: bareNode },
    atMost: 4,
    pairs: 21,
  });

  const flood = addSeat('flood', `head -c 500000000 /dev/zero | tr '\\0' x; echo; ${BALLOT}`);
  const peak = await peakMegabytes((env) => hold([flood, ...seats.slice(0, 2)], env));
  yield {
    work: 'peak memory of a council while a seat prints 500 MB',
    measured: `${peak} MB`,
    target: `at most ${PEAK_LIMIT_MB} MB`,
    holds: peak <= PEAK_LIMIT_MB,
  };
}
