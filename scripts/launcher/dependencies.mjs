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
  if (isInstalled()) return installRoot;
  const hash = createHash('sha256').update(`${process.platform}-${process.arch}`);
  for (const name of manifests) hash.update(readFileSync(join(installRoot, name)));
  const holder = join(cacheFolder(), 'dependencies', hash.digest('hex').slice(0, 16));
  // Disk cleaners take node_modules and leave its folder.
  if (existsSync(holder) && !existsSync(join(holder, 'node_modules'))) rmSync(holder, { recursive: true, force: true });
  if (!existsSync(holder)) install(holder);
  return holder;
}

function isInstalled() {
  // A host that installs from git stops npm after a minute. npm writes this file last.
  const unfinished =
    manifests.includes('package-lock.json') && !existsSync(join(installRoot, 'node_modules/.package-lock.json'));
  const { resolve } = createRequire(join(installRoot, 'package.json'));
  /** @type {Record<string, string>} */
  const wanted = readManifest(installRoot).dependencies;
  return (
    !unfinished &&
    Object.entries(wanted).every(([name, range]) => {
      const found = resolve.paths(name)?.find((path) => existsSync(join(path, name, 'package.json')));
      return found !== undefined && major(readManifest(join(found, name)).version) === major(range);
    })
  );
}

/** @param {string} folder */
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** @param {string} version */
const major = (version) => /\d+/.exec(version)?.[0];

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
      const cure = `Check that npm is on your PATH and can reach its registry, or run \`npm install --omit=dev\` in ${installRoot}.`;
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
