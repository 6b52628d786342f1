// `npm run demo`: a real council on examples/queue, with a seat that replays recorded answers.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';

// The project, the settings and the state are copies, so that nothing of yours is read or changed.
const folder = mkdtempSync(join(tmpdir(), 'conclave-demo-'));
const project = join(folder, 'thumbnailer');
const seats = join(folder, 'config/conclave/seats');
const env = { ...process.env, XDG_CONFIG_HOME: join(folder, 'config'), XDG_STATE_HOME: join(folder, 'state') };
const seat = {
  key: 'replay',
  display_name: 'Replay',
  vendor: 'recorded',
  binary: process.execPath,
  args: [join(installRoot, 'examples/demo/seat.mjs')],
  input_mode: 'stdin',
};
cpSync(join(installRoot, 'examples/queue'), project, { recursive: true });
mkdirSync(seats, { recursive: true });
writeFileSync(join(seats, 'replay.json'), JSON.stringify(seat));
writeFileSync(join(seats, '../config.yaml'), '');

function conclave(...args) {
  const { status } = spawnSync(process.execPath, [launcherPath, ...args], { cwd: project, env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

console.log(`This is a replay: no model is called. The answers were recorded from one Claude model under three personas,
and one citation was then falsified, to show the check. The reading, checking and counting happen now.

$ conclave council "Which store suits the queue?" --option SQLite --option Postgres
`);
conclave('council', 'Which store suits the queue?', '--option', 'SQLite', '--option', 'Postgres', '--seats', 'replay');
conclave('report', 'last', '--html', join(folder, 'report.html'));
