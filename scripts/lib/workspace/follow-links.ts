import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, sep } from 'node:path';

const MAX_HOPS = 40;

export interface Link {
  path: string;
  target: string;
}

/** Where an absolute path leads, and by which symlinks. Unlike `realpath`, it also answers where nothing is there yet. */
export function followLinks(start: string): { path: string; links: Link[] } {
  const links: Link[] = [];
  let path = parse(start).root;
  const ahead = namesIn(start);
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    path = join(path, name);
    const target = links.length < MAX_HOPS ? readLink(path) : undefined;
    if (target === undefined) continue;
    links.push({ path, target });
    ahead.unshift(...namesIn(target));
    path = isAbsolute(target) ? parse(target).root : dirname(path);
  }
  return { path, links };
}

const namesIn = (path: string): string[] => path.slice(parse(path).root.length).split(sep);

/** Undefined for anything but a symlink. */
export function readLink(path: string): string | undefined {
  try {
    // Most paths are no link, and an error for each costs more than the look.
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}
