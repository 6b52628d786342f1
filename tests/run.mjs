// `npm test` and `npm run bench`: installs what is missing, then runs where only loopback can be reached.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { installRoot } from '../scripts/lib/base/places.mjs';
import { fillNpmCache } from './install/npm-cache.mjs';

const args = process.argv.slice(2);
const quick = args.join(' ').includes('--mode quick');

for (const folder of quick ? [installRoot] : [installRoot, join(installRoot, 'tests/tools')]) {
  const installed = join(folder, 'node_modules/.package-lock.json');
  const outdated = () => statSync(installed).mtimeMs < statSync(join(folder, 'package-lock.json')).mtimeMs - 5000;
  if (!existsSync(installed) || outdated()) {
    execSync('npm ci --include=dev --no-audit --no-fund', { cwd: folder, stdio: 'inherit' });
  }
}
if (!quick) fillNpmCache();

const program =
  args[0] === '--bench'
    ? ['--import', 'tsx', 'bench/run.ts', ...args.slice(1)]
    : ['node_modules/vitest/vitest.mjs', 'run', ...args];

const loopbackOnly = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const isolation = ['-n', '-rn']
  .map((flags) => ['unshare', flags, ...loopbackOnly])
  .find(([file, ...rest]) => spawnSync(file, [...rest, 'true']).status === 0);
if (!isolation) console.error('No network namespace can be made here. Agent CLIs still get dummy keys and mock URLs.');

const [file, ...rest] = [...(isolation ?? []), process.execPath, ...program];
process.exitCode = spawnSync(file, rest, { cwd: installRoot, stdio: 'inherit' }).status ?? 1;
