// An ignored file is in no tree. It reaches a proof from the user's disk, if at all, and never reaches a commit.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { distinct } from '../../base/lists.ts';
import { quoted } from '../../report/gist.ts';
import { listFiles } from '../../workspace/trees.ts';
import { findMentions } from '../edits.ts';
import { IMPORTS } from '../rules/declared-tests.ts';
import { hunksOf, isTooLong } from '../rules/hunks.ts';
import { isCode } from '../rules/paths.ts';
import { runVaried, type Trial } from '../trial.ts';
import type { Warning } from '../types.ts';

const FILE_NAME = /[\w-]*(?:\.[\w-]+)*\.[a-z]\w*(?=['"`])|(?<=go:embed +(?:\S*\/)?)[\w.-]+$/g;
const MODULE_NAME = /[\w-]+(?=['"]|\s+import\b|\s*$)/g;
const NOT_SEARCHED = ['**/{node_modules,site-packages,__pycache__,target,vendor}'];
const MAX_FILES = 5;

/** `ms` is what a passing run of the fix takes, and undefined if the fix fails. */
export async function ignoredFiles(trial: Trial, ms: number | undefined): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const { path, user } of (await newlyNamed(trial)).slice(0, MAX_FILES)) {
    if (!(await isNeeded(trial, path, ms))) continue;
    const detail = `${quoted(user)} needs this new file, but git ignores it, so no commit or patch would hold it.`;
    warnings.push({ kind: 'ignored_file', path, line: null, detail });
  }
  return warnings;
}

/** A fix that fails may do so for lack of the file. One that passes needs it if it fails without. */
async function isNeeded(trial: Trial, path: string, ms: number | undefined): Promise<boolean> {
  const isCarried = existsSync(join(trial.sides.fix.top, path));
  if (ms === undefined) return !isCarried;
  return isCarried && !(await runVaried(trial, new Map([[path, undefined]]), { ms })).passed;
}

/** The files on disk, and in no tree, that the fix's new lines name and that no code of the base does. */
async function newlyNamed({ project, request, edits }: Trial): Promise<{ path: string; user: string }[]> {
  const users = new Map<string, string>();
  for (const edit of edits.filter(({ path }) => isCode(path))) {
    const lines = hunksOf(edit).flatMap(({ added }) => added.filter((line) => !isTooLong(line)));
    for (const pattern of lines.flatMap(patternsIn)) users.set(pattern, edit.path);
  }
  if (users.size === 0) return [];
  const [{ default: glob }, known] = await Promise.all([import('fast-glob'), listFiles(project, request.fix)]);
  const search = {
    cwd: request.madeIn ?? project.root,
    ignore: NOT_SEARCHED,
    followSymbolicLinks: false,
    suppressErrors: true,
  };
  const inTree = new Set(known);
  const found = (
    await glob(
      [...users.keys()].map((name) => `**/${name}`),
      search,
    )
  ).filter((path) => !inTree.has(path));

  const old = await findMentions(
    project,
    request.base,
    found.map((path) => posix.parse(path).name),
  );
  const oldPatterns = old.filter(({ path }) => isCode(path)).flatMap(({ text }) => patternsIn(text));
  return found.sort().flatMap((path) => {
    const fits = (pattern: string): boolean => picomatch.isMatch(posix.basename(path), pattern);
    const [, user] = [...users].find(([pattern]) => fits(pattern)) ?? [];
    return user && !oldPatterns.some(fits) ? { path, user } : [];
  });
}

/** The files that a line may mean. Of a name that is put together while the code runs, only the extension shows. */
function patternsIn(line: string): string[] {
  const files = (line.trimEnd().match(FILE_NAME) ?? []).map((name) => (name.startsWith('.') ? `*${name}` : name));
  const modules = IMPORTS.test(line) ? (line.match(MODULE_NAME) ?? []) : [];
  return distinct([...files, ...modules.map((name) => `${name}.{js,cjs,mjs,ts,json,py,rb}`)]);
}
