import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder } from '../base/files.ts';
import { tell } from '../base/terminal.ts';
import { isAlive, ownIdentity, type ProcessIdentity } from './identity.mjs';

const QUIET_WAIT_MS = 10_000;

/**
 * Runs the work while no other does. Each contender leaves a ticket in the folder, and goes ahead if it sees no other.
 * Unlike a lock that goes stale by the clock, this outlasts a sleeping laptop and is free at once after a crash.
 * Whatever else is in the folder is removed, so it belongs in the state folder, which no repository can supply.
 */
export async function exclusively<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const ticket = ticketFor(ownIdentity());
  mkdirSync(folder, { recursive: true });
  for (;;) {
    try {
      writeFileSync(join(folder, ticket), '');
      if (listFolder(folder).every((each) => each === ticket)) return await work();
    } finally {
      rmSync(join(folder, ticket), { force: true });
    }
    await untilFree(folder);
  }
}

/** Waits without a ticket, so that those who wait do not keep each other out. */
async function untilFree(folder: string): Promise<void> {
  let tellAt = Date.now() + QUIET_WAIT_MS;
  for (;;) {
    await sleep(5 + Math.random() * 30);
    const holder = livingHolder(folder);
    if (!holder) return;
    if (Date.now() < tellAt) continue;
    tell(`conclave: waiting for process ${holder.pid}, which holds ${folder}. If it is suspended, resume or end it.`);
    tellAt = Number.POSITIVE_INFINITY;
  }
}

/** Clears away the tickets of the dead as it looks. */
function livingHolder(folder: string): ProcessIdentity | undefined {
  for (const ticket of listFolder(folder)) {
    if (isAlive(ownerOf(ticket))) return ownerOf(ticket);
    rmSync(join(folder, ticket), { force: true });
  }
  return undefined;
}

const ticketFor = ({ pid, started }: ProcessIdentity): string =>
  [pid, Buffer.from(started).toString('hex'), randomUUID()].join('.');

function ownerOf(ticket: string): ProcessIdentity {
  const [pid, started = ''] = ticket.split('.');
  return { pid: Number(pid), started: Buffer.from(started, 'hex').toString() };
}
