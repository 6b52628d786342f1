import { join } from 'node:path';
import { ensureStore, writeText } from '../base/files.ts';
import type { Project } from '../base/places.mjs';

// Everything else under .conclave is rewritten in place, and would conflict.
const SHARING = ['*', '!/.gitignore', '!/blackboard/', '!/blackboard/experiences/', '!/blackboard/experiences/*.json'];

/** Lets git see the experiences, or hides them again. */
export function setSharing(project: Project, shared: boolean): void {
  writeText(join(ensureStore(project), '.gitignore'), `${(shared ? SHARING : ['*']).join('\n')}\n`);
}
