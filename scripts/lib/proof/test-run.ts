import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { listFolder, MAX_INPUT_BYTES, readText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import type { TestReport } from './reports/read.ts';
import { commandWords } from './rules/paths.ts';
import type { Execution, Side } from './sides/side.ts';
import type { RunOptions } from './sides/start-command.ts';

export type TestRun = Execution & { report: TestReport | undefined };

const REPORT_FILE = /\.(?:xml|tap|json|jsonl|ndjson|txt|out|log)$|[/\\][^./\\]+$/i;

/** Runs a suite or a reproducer, and reads its report: from what it printed, and the files that it wrote. */
export async function runTests(side: Side, tree: string, command: string, options?: RunOptions): Promise<TestRun> {
  const { readReport } = await import('./reports/read.ts');
  await side.prepare(tree);
  const earlier = new Map(unwatchedFiles(side, command).map((file) => [file, statSync(file).mtimeMs]));
  const run = await side.runNext(command, options);
  const unwatched = unwatchedFiles(side, command).filter((file) => statSync(file).mtimeMs !== earlier.get(file));
  const files = distinct([...side.written(), ...unwatched])
    .filter(mayBeReport)
    .sort();
  const written = files.map((file) => side.asUserSees(readText(file)));
  return { ...run, report: readReport(run.stdout, written) };
}

/** Where a report may lie that the worktree's baseline does not see: outside it, or in Cargo's build folder. */
function unwatchedFiles(side: Side, command: string): string[] {
  const named = commandWords(command).filter((word) => isAbsolute(word) || /(?:^|\/)target\//.test(word));
  const nextest = join(side.top, 'target', 'nextest');
  const profiles = listFolder(nextest).map((profile) => join(nextest, profile, 'junit.xml'));
  return [...named.map((word) => side.locate(word)), ...profiles].filter(mayBeReport);
}

function mayBeReport(file: string): boolean {
  const entry = REPORT_FILE.test(file) && existsSync(file) ? statSync(file) : undefined;
  return entry?.isFile() === true && entry.size <= MAX_INPUT_BYTES;
}
