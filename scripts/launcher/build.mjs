import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installRoot } from '../lib/base/places.mjs';
import { stamp } from './bundle.mjs';
import { ensureDependencies } from './dependencies.mjs';

/**
 * Bundles one command with only what it imports, as a function that takes what CommonJS modules expect.
 * @param {string} command
 * @param {{ readable: boolean }} options Whether to keep the names and lines that a stack trace needs.
 * @returns {Promise<import('./bundle.mjs').Bundle>}
 */
export async function build(command, { readable }) {
  const holder = ensureDependencies();
  const began = Date.now();
  /** @type {typeof import('esbuild')} */
  const esbuild = createRequire(join(holder, 'package.json'))('esbuild');
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: [`scripts/${command}.ts`],
    absWorkingDir: installRoot,
    plugins: [leaveOut(holder), ...(holder === installRoot ? [] : [packagesFrom(holder)])],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    // places.mjs finds the install folder from its own address, and no other module depends on its own.
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(installRoot, 'scripts/lib/base/places.mjs')).href) },
    // zod would compile each schema on first use, which costs a short-lived command more than it saves.
    banner: { js: '"use strict"; globalThis.__zod_globalConfig = { jitless: true };' },
    minify: !readable,
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  await esbuild.stop();

  const sources = Object.keys(metafile.inputs).filter((path) => !path.includes('node_modules'));
  const watched = [...sources, 'package.json', 'package-lock.json', 'scripts/launcher/build.mjs'];
  const paths = watched.map((path) => resolve(installRoot, path));
  // A file that was saved during the build may have been read before that.
  const stampAsRead = (/** @type {string} */ path) =>
    (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) > began ? 'changed' : stamp(path);
  return {
    id: randomUUID(),
    inputs: Object.fromEntries(paths.map((path) => [path, stampAsRead(path)])),
    code: `(function (require, module, __filename) {${inAscii(String(outputFiles[0]?.text))}\n})`,
  };
}

/**
 * esbuild escapes all but regular expressions. One character beyond ASCII would have every start decode the whole
 * bundle, and hold it at two bytes a character.
 * @param {string} code
 */
const inAscii = (code) => code.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Every start reads the whole bundle, so what seldom or never runs stays out of it.
 * @param {string} holder
 * @returns {import('esbuild').Plugin}
 */
function leaveOut(holder) {
  return {
    name: 'leave-out',
    setup(bundler) {
      // gray-matter loads js-yaml at once, though we always pass our own engine.
      bundler.onLoad({ filter: /[\\/]js-yaml[\\/]index\.js$/ }, () => ({
        contents: 'exports.safeLoad = exports.safeDump = () => {};',
      }));
      if (process.platform !== 'win32') bundler.onResolve({ filter: /^execa$/ }, () => ({ external: true }));
      bundler.onResolve({ filter: /^(ai|@ai-sdk\/.*|undici|@secretlint\/.*|dotenv)$/ }, ({ path }) => ({
        path: createRequire(join(holder, 'package.json')).resolve(path),
        external: true,
      }));
    },
  };
}

/**
 * Resolves our imports from the holder alone: a half-finished or foreign node_modules may lie nearer.
 * @param {string} holder
 * @returns {import('esbuild').Plugin}
 */
function packagesFrom(holder) {
  return {
    name: 'packages',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind, resolveDir }) =>
        resolveDir.startsWith(join(installRoot, 'scripts'))
          ? bundler.resolve(path, { kind, resolveDir: holder })
          : null,
      );
    },
  };
}
