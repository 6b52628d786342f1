import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { photos } from './photos.js';
import { retry, take } from './queue.js';

export async function work() {
  for (;;) {
    const job = take();
    if (job) await resize(job).catch(() => retry(job));
    else await sleep(50);
  }
}

async function resize({ id, file }) {
  await promisify(execFile)('vipsthumbnail', [file, '-o', `/data/thumbnails/${id}.jpg`]);
  await photos.query('UPDATE photos SET ready = true WHERE id = $1', [id]);
}
