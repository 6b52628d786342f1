import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { captureTree, listFiles, readFiles } from '../../scripts/lib/workspace/trees.ts';
import { sandbox } from '../support/sandbox.ts';

/** A sandbox whose user this process becomes, with its `project`. */
export function workspace(options = {}) {
  const box = sandbox(options);
  process.env.HOME = box.home;
  return Object.defineProperties(box, {
    project: { get: () => findProject(box.root) },
    capture: { value: (folder) => captureTree(box.project, folder) },
  });
}

/** A tree as `{path: text}`. */
export async function contents(project, tree) {
  const files = await readFiles(project, tree, await listFiles(project, tree));
  return Object.fromEntries([...files].map(([path, bytes]) => [path, bytes.toString()]));
}

/** A folder as `{path: text}`, without its `.git`. */
export const onDisk = (folder) =>
  Object.fromEntries(
    walk(folder)
      .filter(([path]) => !/^\.git(\/|$)/.test(path))
      .map(([path, bytes]) => [path, bytes.toString()]),
  );

/** Every file of a folder, `.git` included, by hash. */
export const fingerprint = (folder) =>
  walk(folder).map(([path, bytes]) => `${path} ${createHash('sha1').update(bytes).digest('hex')}`);

export function addSubmodule(box, path, files) {
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', sandbox({ files }).root, path);
  box.commit('Add a submodule');
}

function walk(folder, prefix = '') {
  return readdirSync(join(folder, prefix)).flatMap((name) => {
    const path = join(folder, prefix, name);
    const entry = lstatSync(path);
    if (entry.isDirectory()) return walk(folder, `${prefix}${name}/`);
    return [[prefix + name, entry.isSymbolicLink() ? readlinkSync(path, 'buffer') : readFileSync(path)]];
  });
}
