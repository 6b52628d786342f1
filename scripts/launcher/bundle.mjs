import { join } from 'node:path';
import { Script } from 'node:vm';
import { fs, requireBuiltin } from '../lib/base/builtins.mjs';
import { cacheFolder, folderKey, installRoot } from '../lib/base/places.mjs';

const MAX_USES = 100;
const LEAST_GROWTH = 1.01;

/**
 * @typedef {object} Bundle
 * @property {string} code
 * @property {Record<string, string>} inputs The stamp of each source file that went into it.
 * @property {string} id
 */

/**
 * Runs a command's bundle, building it first if a source has changed.
 * @param {string} command
 */
export async function runBundle(command) {
  const readable = Boolean(process.env.CONCLAVE_DEBUG);
  const file = join(cacheFolder(), 'build', folderKey(installRoot), readable ? `${command}.debug` : command);
  let bundle = readFresh(file);
  if (!bundle) {
    const { build } = await import('./build.mjs');
    bundle = await build(command, { readable });
    keep(file, `${JSON.stringify({ id: bundle.id, inputs: bundle.inputs })}\n${bundle.code}`);
  }

  // With nothing left to do or to print, Node would still take its heap apart.
  process.once('beforeExit', () => process.exit());
  compile(file, bundle).runInThisContext()(requireBuiltin, {}, file);
}

/**
 * Compiles with what V8 compiled on earlier runs. That holds only the functions which they called, so it is stored anew
 * after each kind of use that it has not seen, as a council is after `--help`. Workers all look alike, whatever they
 * do, and nobody waits for their exit, so each stores it if it has grown.
 * @param {string} file @param {Bundle} bundle
 */
function compile(file, { id, code }) {
  const compiledFile = `${file}.${process.version}.v8`;
  const stored = readIfPresent(compiledFile) ?? Buffer.alloc(0);
  const split = stored.indexOf('\n');
  const [storedId, ...storedUses] = stored.toString('latin1', 0, split).split(' ');
  // V8 checks only the source's length against its compiled code, so the bundle's id stands before it.
  const cachedData = storedId === id ? stored.subarray(split + 1) : undefined;
  const script = new Script(code, { filename: file, cachedData });
  const uses = cachedData && !script.cachedDataRejected ? storedUses : [];
  process.once('exit', (exitCode) => {
    const use = kindOfUse(exitCode);
    const isKnown = uses.includes(use);
    if (isKnown && process.argv[2] !== '--worker') return;
    const compiled = script.createCachedData();
    if (isKnown && compiled.length < Number(cachedData?.length) * LEAST_GROWTH) return;
    const header = [id, ...new Set([use, ...uses.slice(0, MAX_USES)])].join(' ');
    keep(compiledFile, Buffer.concat([Buffer.from(`${header}\n`), compiled]));
  });
  return script;
}

/**
 * The exit code, the subcommand and the flags, without their values.
 * @param {number} exitCode
 */
function kindOfUse(exitCode) {
  const words = process.argv
    .slice(2)
    .filter((word, at) => (at === 0 ? /^\0?[a-z-]+$/ : /^--?[a-z][a-z-]*$/).test(word));
  return [exitCode, ...new Set(words.sort())].join();
}

/** @param {string} path */
export function stamp(path) {
  const entry = fs.statSync(path, { throwIfNoEntry: false });
  return entry ? `${entry.size}:${entry.ctimeMs}` : 'absent';
}

/** @param {string} file @returns {Bundle | undefined} */
function readFresh(file) {
  const bytes = readIfPresent(file);
  if (!bytes) return undefined;
  const split = bytes.indexOf('\n');
  try {
    const { id, inputs } = JSON.parse(bytes.toString('utf8', 0, split));
    const fresh = Object.keys(inputs).every((path) => stamp(path) === inputs[path]);
    return fresh ? { id, inputs, code: bytes.toString('latin1', split + 1) } : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} file */
function readIfPresent(file) {
  return fs.existsSync(file) ? fs.readFileSync(file) : undefined;
}

/** @param {string} file @param {string | Buffer} content */
function keep(file, content) {
  const draft = `${file}.${process.pid}`;
  try {
    fs.mkdirSync(join(file, '..'), { recursive: true });
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, file);
  } catch {
    // A full or read-only cache costs speed alone.
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}
