#!/usr/bin/env node
// The launcher: `conclave COMMAND` runs scripts/COMMAND.ts from a cached bundle, ten times sooner than tsx starts.
import { runBundle } from './launcher/bundle.mjs';
import { fs } from './lib/base/builtins.mjs';
import { installRoot } from './lib/base/places.mjs';

const [command = 'help', ...args] = process.argv.slice(2);

// npm moves into the package before it runs `npm start`, but the council is about the caller's folder.
if (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD && process.cwd() === installRoot) {
  process.chdir(process.env.INIT_CWD);
}

try {
  if (Number.parseInt(process.versions.node, 10) < 20) {
    throw new Error(`This is Node ${process.versions.node}.\nInstall Node 20 or later, and put it first on your PATH.`);
  }
  if (/^[a-z][a-z-]*$/.test(command) && fs.existsSync(`${installRoot}/scripts/${command}.ts`)) {
    const visited = command === 'next' && (await import('./launcher/visit.mjs')).commandToVisit(args);
    process.argv.splice(2, 1, ...(visited ? ['\0next'] : []));
    await runBundle(visited || command);
  } else {
    const { explain } = await import('./launcher/help.mjs');
    await explain(command, args);
  }
} catch (error) {
  console.error(`conclave: ${error instanceof Error ? error.message : error}`);
  if (/^mkd/.test(Object(error).syscall)) {
    console.error('Let the command write there, or set XDG_CACHE_HOME to a folder where it can.');
  }
  process.exitCode = 3;
}
