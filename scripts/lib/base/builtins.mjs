import { createRequire } from 'node:module';

// `import 'node:fs'` evaluates every lazy export, streams and promises included. The launcher and the hooks start
// on every command, and save those milliseconds by requiring it.
export const requireBuiltin = createRequire(import.meta.url);

/** @type {typeof import('node:fs')} */
export const fs = requireBuiltin('node:fs');
