import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { launcherPath } from '../../scripts/lib/base/places.mjs';
import { ASK, table, WAL } from '../council/table.ts';
import { until } from '../support/sandbox.ts';

const PAGE = 4096;
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

test.skipIf(!canMount)(
  'wherever the disk fills up, next finishes with the same verdict once there is room',
  async () => {
    const ballot = { choice: 'sqlite', evidence: [WAL], reasoning: 'Long. '.repeat(900) };
    const { box, flags } = table({ a: ballot, b: ballot }, { programs: ['unshare', 'nsenter', 'mount'] });
    box.write({ 'draft.txt': 'uncommitted work', '../disk/.keep': '' });

    // A small disk in a mount namespace of its own holds the project and the state.
    const disk = box.path('../disk');
    const holder = box.exec('unshare', [
      '-rm',
      'sh',
      '-c',
      `mount -t tmpfs -o size=8m none ${disk} && echo up && exec sleep 600`,
    ]);
    onTestFinished(() => holder.child.kill());
    await until(() => holder.streams.stdout);
    const seen = `/proc/${holder.child.pid}/root${disk}`;
    const inside = (...args) =>
      box.exec('nsenter', ['-t', String(holder.child.pid), '-U', '-m', '--preserve-credentials', ...args], {
        env: { XDG_STATE_HOME: `${disk}/state` },
      });
    const conclave = (...args) => inside('node', launcherPath, ...args, '-C', `${disk}/project`, '--json');

    let interruptions = 0;
    for (let room = 0, done = false; !done; room += 3 * PAGE) {
      for (const name of readdirSync(seen)) rmSync(`${seen}/${name}`, { recursive: true });
      await inside('cp', '-a', box.root, `${disk}/project`);
      writeFileSync(`${seen}/filler`, Buffer.alloc(statfsSync(seen).bavail * PAGE - room));
      const first = await conclave(...ASK, ...flags);
      rmSync(`${seen}/filler`);
      done = first.code === 0;
      if (!done) expect(first.stderr).toMatch(/Free some disk space/);
      if ((await conclave('status')).json.runs.length === 0) continue;
      interruptions++;
      expect((await conclave('next', 'last')).json, `with ${room} bytes free`).toMatchObject({
        synthesized: { outcome: 'unanimous' },
      });
      expect((await inside('git', '-C', `${disk}/project`, 'status', '--porcelain')).stdout).toBe('?? draft.txt\n');
    }
    expect(interruptions).toBeGreaterThan(4);
  },
  600_000,
);
