import { statSync } from 'node:fs';
import { isInside } from '../base/files.ts';
import { distinct } from '../base/lists.ts';
import { type Backend, type Confinement, type Rule, rulesOf } from './confinement.ts';

// Root keeps every capability unless they are dropped. We start it in a session of its own, with no terminal to reach.
const ISOLATION = ['--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--proc', '/proc', '--dev', '/dev'];

export const bubblewrap: Backend = {
  name: 'bubblewrap',
  program: 'bwrap',
  tested: true,
  install: 'Install bubblewrap, such as with `sudo apt install bubblewrap`.',
  mend: 'Allow user namespaces: Ubuntu 24.04 and later need an AppArmor profile for bwrap, and most containers forbid them.',
  tempInside: () => '/tmp',
  args,
};

/** Builds a root that holds only what is granted, since a read-only mount would not stop a call to a Unix socket. */
function args(confinement: Confinement, cwd: string): string[] {
  const { rules, links } = rulesOf(confinement);
  // Mount points are made on a blank, where the program cannot have put a symlink in their way.
  const underTemp = [...rules, ...links].flatMap(({ path }) => /^\/tmp\/[^/]+(?=\/)/.exec(path) ?? []);
  const blanks = distinct(underTemp).filter((blank) => !rules.some(({ path }) => isInside(path, blank)));
  const hidden = rules.filter(isHiddenFolder).map(({ path }) => path);
  return [
    ...ISOLATION,
    ...(confinement.network ? ['--share-net'] : []),
    ...['--bind', confinement.temp, '/tmp'],
    ...blanks.flatMap((path) => ['--tmpfs', path]),
    ...rules.flatMap(mount),
    ...links.flatMap(({ path, target }) => ['--symlink', target, path]),
    ...['/', ...blanks, ...hidden].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', cwd, '--'],
  ];
}

function mount(rule: Rule): string[] {
  const { path, access } = rule;
  if (access !== 'hide') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
  return isHiddenFolder(rule) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

const isHiddenFolder = ({ path, access }: Rule): boolean => access === 'hide' && statSync(path).isDirectory();
