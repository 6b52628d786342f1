import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cacheFolder, installRoot } from '../lib/base/places.mjs';

const manifests = ['package.json', 'package-lock.json'].filter((name) => existsSync(join(installRoot, name)));

/**
 * Returns the folder from which the runtime dependencies resolve. Missing ones go into the user's cache, because a
 * host may keep the plugin's own folder read-only.
 */
export function ensureDependencies() {
  if (missingFrom(installRoot).length === 0) return installRoot;
  const hash = createHash('sha256').update(`${process.platform}-${process.arch}`);
  for (const name of manifests) hash.update(readFileSync(join(installRoot, name)));
  const holder = join(cacheFolder(), 'dependencies', hash.digest('hex').slice(0, 16));
  if (!existsSync(holder)) install(holder);
  return holder;
}

/** @param {string} folder */
function missingFrom(folder) {
  const { dependencies } = JSON.parse(readFileSync(join(installRoot, 'package.json'), 'utf8'));
  const { resolve } = createRequire(join(folder, 'package.json'));
  return Object.keys(dependencies).filter(
    (name) => !resolve.paths(name)?.some((path) => existsSync(join(path, name, 'package.json'))),
  );
}

/** @param {string} holder */
function install(holder) {
  console.error(`conclave: installing dependencies into ${holder} (once)`);
  mkdirSync(dirname(holder), { recursive: true });
  const draft = mkdtempSync(`${holder}-`);
  try {
    for (const name of manifests) copyFileSync(join(installRoot, name), join(draft, name));
    const verb = manifests.includes('package-lock.json') ? 'ci' : 'install';
    const npm = spawnSync(`npm ${verb} --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline`, {
      cwd: draft,
      shell: true,
      encoding: 'utf8',
    });
    if (npm.status !== 0) {
      const cure = `Check your network and npm settings, or run \`npm install --omit=dev\` in ${installRoot}.`;
      throw new Error(`npm could not install the dependencies.\n${npm.stderr?.trim()}\n${cure}`);
    }
    renameSync(draft, holder);
  } catch (error) {
    // When two first runs start at once, the slower finds the faster's folder in its place.
    if (!existsSync(holder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
