// Secrets that are known by value: what the project's env files and this process's environment hold.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { tryGit } from '../workspace/git.ts';
import { LEFT_OUT, readableEntries } from '../workspace/plain-folder.ts';
import { isEnvFile } from '../workspace/secret-files.ts';
import { looksRandom, secrecyOf } from './assignments.ts';
import { findCredentials } from './shapes.ts';

const MAX_FOLDERS = 2000;
const MAX_FILE_BYTES = 2 ** 20;
/** A worker lives long enough for an env file to change. */
const FRESH_MS = 5000;
const SKIPPED = new Set([...LEFT_OUT, '.git', '.conclave', 'vendor']);

const SECRET_WORD =
  /(?:^|_)(?:KEYS?|SECRETS?|TOKENS?|PASS|PASSWORD|PW|PWD|SALT|PEPPER|DSN|CREDENTIALS?|PRIVATE)(?:_|$)/i;
/** What a name such as TOKEN_URL or KEY_FILE holds. */
const ABOUT_A_SECRET = /_(?:URL|URI|FILE|PATH|DIR|NAME|TYPE|PREFIX|HEADER|ALG\w*|TTL|EXPIR\w+|LENGTH|SIZE|ENABLED)$/i;

/** Those of the secret values that stand in this text, and in no committed file: the seats can read that anyway. */
export async function envValuesIn(project: Project, text: string): Promise<string[]> {
  if (known?.root !== project.root || Date.now() > known.until)
    known = {
      root: project.root,
      until: Date.now() + FRESH_MS,
      values: readValues(project.root),
      committed: new Map(),
    };
  const { values, committed } = known;
  const found = (await values).filter((value) => text.includes(value));
  for (const value of found) if (!committed.has(value)) committed.set(value, isCommitted(project, value));
  const verdicts = await Promise.all(found.map((value) => committed.get(value)));
  return found.filter((_, at) => !verdicts[at]);
}

let known:
  | { root: string; until: number; values: Promise<string[]>; committed: Map<string, Promise<boolean>> }
  | undefined;

/** The value goes on stdin, since any user of the machine can read a command line. */
const isCommitted = async ({ root, git }: Project, value: string): Promise<boolean> =>
  git && (await tryGit(root, ['grep', '-qIF', '-f', '-', 'HEAD', '--'], { input: value, settings: {} })).code === 0;

async function readValues(root: string): Promise<string[]> {
  const texts = findEnvFiles(root).map(readIfPossible);
  const parse = texts.length > 0 ? (await import('dotenv')).parse : undefined;
  const fromFiles = texts.flatMap((text) => Object.entries(parse?.(text) ?? {}).flatMap(secretsOf));
  const inherited = Object.entries(process.env).flatMap(([name, value = '']) =>
    secrecyOf(name) && !value.startsWith('/') && value.length >= 12 ? value : [],
  );
  const values = [...fromFiles, ...inherited].flatMap((value) => value.split('\n')).filter(isTelling);
  return distinct(values.flatMap((value) => [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)]));
}

function secretsOf([name, value]: [string, string]): string[] {
  const isNamed = (secrecyOf(name) || SECRET_WORD.test(name)) && !ABOUT_A_SECRET.test(name);
  const isOpaque = /^[\w+/=-]+$/.test(value) && value.split(/[-_/]/).some((part) => looksRandom(part, 12));
  if (isNamed || isOpaque) return [value];
  // Of an address, only the password and what looks like a key: the host helps whoever hunts a bug.
  const passwords = findCredentials(value).map((span) => value.slice(...span));
  return [...passwords, ...value.split(/[^A-Za-z\d]+/).filter((part) => looksRandom(part, 20))];
}

/** Masking `true`, `3000` or `dev` wherever it stands would ruin a text and hide nothing. */
const isTelling = (value: string): boolean =>
  value.length >= (/^(?:\d+|[a-z]+)$/i.test(value) ? 6 : 4) && /\w/.test(value) && !value.startsWith('-----');

/** Nearest the root first. Asking git would add a process to every run's start. */
function findEnvFiles(root: string): string[] {
  const folders = [root];
  const files: string[] = [];
  for (const folder of folders) {
    for (const entry of readableEntries(folder)) {
      const { name } = entry;
      if (!entry.isDirectory()) {
        if (isEnvFile(name)) files.push(join(folder, name));
      } else if (!SKIPPED.has(name) && folders.length < MAX_FOLDERS) folders.push(join(folder, name));
    }
  }
  return files;
}

/** What we cannot read, the commands that we run cannot print either. */
function readIfPossible(file: string): string {
  try {
    return statSync(file).isFile() ? readText(file, MAX_FILE_BYTES) : '';
  } catch {
    return '';
  }
}
