import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder } from '../base/files.ts';
import { isAlive, ownIdentity } from '../process/identity.ts';

/**
 * Runs the work while no other does. Each contender leaves a ticket and goes ahead if it sees no other living one.
 * Unlike a lock that goes stale by the clock, this outlasts a slow checkout and is free at once after a crash.
 */
export async function exclusively<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const { pid, started } = ownIdentity();
  const ticket = [pid, Buffer.from(started).toString('hex'), randomUUID()].join('.');
  mkdirSync(folder, { recursive: true });
  for (;;) {
    writeFileSync(join(folder, ticket), '');
    try {
      if (!listFolder(folder).some((other) => other !== ticket && isLiving(folder, other))) return await work();
    } finally {
      rmSync(join(folder, ticket), { force: true });
    }
    await sleep(10 + Math.random() * 40);
  }
}

function isLiving(folder: string, ticket: string): boolean {
  const [pid, started = ''] = ticket.split('.');
  if (isAlive({ pid: Number(pid), started: Buffer.from(started, 'hex').toString() })) return true;
  rmSync(join(folder, ticket), { force: true });
  return false;
}
