import { existsSync } from 'node:fs';
import { isInside } from '../base/files.ts';
import { distinctBy } from '../base/lists.ts';
import { followLinks, type Link } from '../workspace/follow-links.ts';

/** What a program may touch. All else is out of its sight, and of two paths that hold a file the deeper one decides. */
export interface Confinement {
  read: string[];
  write: string[];
  /** Out of sight, though they lie under a path that is not. */
  hide: string[];
  /** Its own temporary folder. */
  temp: string;
  network: boolean;
}

/** One system's means of holding a program to a confinement. */
export interface Backend {
  name: string;
  program: string;
  /** Whether Conclave's own tests have run it. */
  tested: boolean;
  install: string;
  /** What to do where it is installed, and yet fails. */
  mend: string;
  /** The temporary folder, as the confined program knows it. */
  tempInside(temp: string): string;
  /** The arguments of `program` that go before the command. */
  args(confinement: Confinement, cwd: string): string[];
}

export interface Rule {
  path: string;
  access: 'hide' | 'read' | 'write';
}

/** A confinement as rules for real paths, each after those that it overrides, and the symlinks that lead to them. */
export function rulesOf(confinement: Confinement): { rules: Rule[]; links: Link[] } {
  // Of two rules for one path the stricter comes first, and stays.
  const wanted = (['hide', 'read', 'write'] as const)
    .flatMap((access) => confinement[access].map((path) => ({ access, ...followLinks(path) })))
    .filter(({ path }) => existsSync(path));
  const rules: Rule[] = [];
  for (const { path, access } of distinctBy(wanted, ({ path }) => path).sort((a, b) => a.path.length - b.path.length)) {
    if (accessTo(path, rules) !== access) rules.push({ path, access });
  }
  const links = wanted
    .flatMap(({ access, links }) => (access === 'hide' ? [] : links))
    .filter(({ path }) => accessTo(path, rules) === 'hide');
  return { rules, links: distinctBy(links, ({ path }) => path) };
}

const accessTo = (path: string, rules: Rule[]): Rule['access'] =>
  rules.findLast((rule) => isInside(rule.path, path))?.access ?? 'hide';
