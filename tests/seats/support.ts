import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { askSeat } from '../../scripts/lib/seats/ask.ts';
import { chooseSeats } from '../../scripts/lib/seats/choose.ts';
import { modelServer } from '../support/model-server.ts';

/** Makes the sandbox's user this process's user until the test ends, with none of the machine's variables. */
export function enter(box) {
  const before = { ...process.env };
  const become = (env) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, env);
  };
  become(box.env);
  onTestFinished(() => become(before));
}

export async function serve(script) {
  const server = await modelServer(script);
  onTestFinished(server.close);
  return server;
}

export const seatFile = (box, key) => join(box.home, `.config/conclave/seats/${key}.json`);

export const defineSeat = (box, fields) => box.write({ [seatFile(box, fields.key)]: JSON.stringify(fields) });

/** A user's own seat that runs a Node script. */
export function ownSeat(box, key, source, fields = {}) {
  box.program(key, source);
  defineSeat(box, { key, display_name: key, vendor: key, binary: key, args: [], input_mode: 'stdin', ...fields });
}

export async function ask(box, key, request = {}) {
  enter(box);
  const { seats, absent } = await chooseSeats({ unconfined_seats: [key] }, [key]);
  if (seats.length === 0) throw new Error(absent[0].reason);
  return askSeat(seats[0], { brief: 'Which store suits the queue?', folder: box.root, timeoutMs: 120_000, ...request });
}

/** A program with a registry CLI's name. It answers "pong", and `prompts` lists each call but `--version`. */
export function fakeCli(box, name, version) {
  box.program(
    name,
    `const args = process.argv.slice(2).join(' ');
    if (args !== '--version') require('node:fs').appendFileSync('${box.top}/prompts', '${name} ' + args.split('\\n')[0] + '\\n');
    console.log(args === '--version' ? '${version}' : 'pong');`,
  );
}

export const prompts = (box) => (box.exists('../prompts') ? box.read('../prompts').trim().split('\n') : []);
