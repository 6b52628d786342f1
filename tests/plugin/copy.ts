import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { installRoot } from '../../scripts/lib/base/places.mjs';

/** Copies what a host installs into a folder of the sandbox. `installed` lends it this checkout's packages. */
export function copyPlugin(box, { name = 'plugin', installed = true } = {}) {
  const folder = join(box.top, name);
  for (const entry of [...manifest.files, 'package.json', 'package-lock.json']) {
    cpSync(join(installRoot, entry), join(folder, entry), { recursive: true });
  }
  if (installed) symlinkSync(join(installRoot, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
