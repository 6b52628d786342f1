import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installRoot } from '../lib/base/places.mjs';
import { stamp } from './bundle.mjs';
import { ensureDependencies } from './dependencies.mjs';

/**
 * Bundles one command with only what it imports, as a function that takes what CommonJS modules expect.
 * @param {string} command
 * @returns {Promise<import('./bundle.mjs').Bundle>}
 */
export async function build(command) {
  const holder = ensureDependencies();
  /** @type {typeof import('esbuild')} */
  const esbuild = createRequire(join(holder, 'package.json'))('esbuild');
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: [`scripts/${command}.ts`],
    absWorkingDir: installRoot,
    nodePaths: [join(holder, 'node_modules')],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    // places.mjs finds the install folder from its own address, and no other module depends on its own.
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(installRoot, 'scripts/lib/base/places.mjs')).href) },
    minifyWhitespace: true,
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  await esbuild.stop();

  const sources = Object.keys(metafile.inputs).filter((path) => !path.includes('node_modules'));
  const watched = [...sources, 'package.json', 'package-lock.json', 'scripts/launcher/build.mjs'];
  const paths = watched.map((path) => resolve(installRoot, path));
  return {
    id: randomUUID(),
    inputs: Object.fromEntries(paths.map((path) => [path, stamp(path)])),
    code: `(function (require, module, __filename) {${outputFiles[0]?.text}\n})`,
  };
}
