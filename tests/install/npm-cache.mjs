// The install tests serve the locked packages from npm's cache, since they have no network.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installRoot } from '../../scripts/lib/base/places.mjs';

const lock = JSON.parse(readFileSync(join(installRoot, 'package-lock.json'), 'utf8'));

export const releases = Object.entries(lock.packages)
  .filter(([path]) => path)
  .map(([path, release]) => ({ name: path.split('node_modules/').at(-1), path, ...release }));

const npm = (args, options) =>
  execFileSync('npm', args, { encoding: 'utf8', shell: process.platform === 'win32', ...options });

export const cacheFolder = (env) => npm(['config', 'get', 'cache'], { env }).trim();

export function tarball(cache, { integrity }) {
  const [algorithm, digest] = integrity.split('-');
  const hex = Buffer.from(digest, 'base64').toString('hex');
  return join(cache, '_cacache/content-v2', algorithm, hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
}

/** Fetches again the installed packages that the cache has lost. */
export function fillNpmCache() {
  const cache = cacheFolder(process.env);
  const lost = releases.filter((each) => existsSync(join(installRoot, each.path)) && !existsSync(tarball(cache, each)));
  const specs = lost.map(({ name, version }) => `${name}@${version}`);
  if (specs.length > 0) npm(['cache', 'add', ...specs], { stdio: 'inherit' });
}
