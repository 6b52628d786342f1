// The commands that the user has approved for a project. They are kept in the user's state, which no repository supplies.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeText } from '../../base/files.ts';
import type { Project } from '../../base/places.mjs';

/** Commands that only name a script, and the files that hold its real text. */
const SCRIPT_FILES: [RegExp, string[]][] = [
  [/\b(?:npm|pnpm|yarn|bun)\b/, ['package.json']],
  [/\bmake\b/, ['Makefile', 'makefile', 'GNUmakefile']],
  [/\bjust\b/, ['justfile', 'Justfile']],
];

export const isRemembered = (project: Project, command: string): boolean => existsSync(fileFor(project, command));

export const rememberApproval = (project: Project, command: string): void =>
  writeText(fileFor(project, command), `${command}\n`);

/** Named for the command and the scripts behind it, so that `npm test` is asked about again when it means another thing. */
function fileFor({ root, state }: Project, command: string): string {
  const scripts = SCRIPT_FILES.flatMap(([runner, files]) => (runner.test(command) ? files : []));
  const named = command.match(/(?<=^|[\s;&|(])(?:\.\/[\w./-]+|[\w./-]+\.sh)(?=$|[\s;&|)])/g) ?? [];
  const hash = createHash('sha256').update(command);
  for (const file of [...scripts, ...named]) hash.update(`\0${scriptText(join(root, file))}`);
  return join(state, 'approvals', hash.digest('hex'));
}

function scriptText(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return '';
  const text = readFileSync(path, 'utf8');
  // A new version or dependency changes no script.
  return (path.endsWith('package.json') && /"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}/.exec(text)?.[0]) || text;
}
