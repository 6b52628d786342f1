import assert from 'node:assert/strict';
import { join } from 'node:path';
import { modelServer } from '../tests/support/model-server.ts';
import { installCli, REAL_CLIS } from '../tests/support/real-clis.ts';
import { sandbox } from '../tests/support/sandbox.ts';
import { type Row, ratio } from './measure.ts';

type Box = ReturnType<typeof sandbox>;

const PROBE = ['detect-clis', '--probe', '--fresh', '--json'];
const MOST_MB = 200;
const MOST_SECONDS = 8;

export default async function* (): AsyncGenerator<Row> {
  yield await probing();
  yield await flooding('on stdout', 'head -c 500M /dev/zero');
  yield await flooding('on stderr', 'head -c 500M /dev/zero >&2; echo pong');
  for (const cli of REAL_CLIS) yield await refusal(cli);
}

function withSeats(count: number, script: string): Box {
  const box = sandbox();
  box.write({ [join(box.bin, 'seat')]: `#!/bin/sh\n${script}\n` }, 0o755);
  for (let number = 1; number <= count; number++) {
    box.write({ [join(box.home, `.config/conclave/seats/seat-${number}.json`)]: '{"binary": "seat"}' });
  }
  return box;
}

function probing(): Promise<Row> {
  const box = withSeats(8, 'sleep 2; echo pong');
  return ratio({
    name: 'probing eight 2-second seats',
    work: async () => assert.equal((await box.conclave(PROBE)).json.usable.length, 8),
    beside: { name: 'one such seat alone', work: () => box.exec('seat', []) },
    atMost: 1.2,
    pairs: 5,
  });
}

async function flooding(where: string, script: string): Promise<Row> {
  const box = withSeats(1, script);
  box.write({ 'peak.cjs': "process.on('exit', () => console.error(String(process.resourceUsage().maxRSS)));" });
  await box.conclave(['detect-clis']);
  const { stderr } = await box.conclave(PROBE, { env: { NODE_OPTIONS: '--require ./peak.cjs' } });
  const megabytes = Number(stderr) / 1024;
  return {
    work: `peak memory while a seat prints 500 MB ${where}`,
    measured: `${megabytes.toFixed(0)} MB`,
    target: `at most ${MOST_MB} MB`,
    holds: megabytes <= MOST_MB,
  };
}

async function refusal(cli: string): Promise<Row> {
  const box = sandbox();
  const server = await modelServer(() => ({ status: 401, message: 'Bad credentials' }));
  installCli(box, cli, server);
  await box.conclave(['detect-clis']);
  const began = performance.now();
  const { json } = await box.conclave(PROBE);
  const seconds = (performance.now() - began) / 1000;
  server.close();
  return {
    work: `naming a 401 through the real ${cli}`,
    measured: `${seconds.toFixed(1)} s`,
    target: `at most ${MOST_SECONDS} s`,
    holds: json.unusable[0]?.kind === 'auth' && seconds <= MOST_SECONDS,
  };
}
