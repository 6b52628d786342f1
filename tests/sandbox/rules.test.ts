import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rulesOf } from '../../scripts/lib/sandbox/confinement.ts';
import { seatbelt } from '../../scripts/lib/sandbox/seatbelt.ts';
import { sandbox } from '../support/sandbox.ts';

function layout() {
  const files = ['opt/tools/bin/x', 'opt/app/work "tree"/.git/temp/x', 'opt/home/x', 'elsewhere/x'];
  const box = sandbox({ git: false, files: Object.fromEntries(files.map((file) => [file, ''])) });
  symlinkSync('opt/tools', box.path('current'));
  const confinement = {
    read: ['opt/app/work "tree"/.git', 'current/bin', 'opt/home', 'opt', 'absent'].map(box.path),
    write: [box.path('opt/app/work "tree"')],
    hide: ['opt/app', 'opt/home', 'elsewhere'].map(box.path),
    temp: box.path('opt/app/work "tree"/.git/temp'),
    network: false,
  };
  return { box, confinement };
}

test('the deeper path decides, the stricter of equals, and a rule that changes nothing is dropped', () => {
  const { box, confinement } = layout();
  const { rules, links } = rulesOf(confinement);
  expect(rules.map(({ path, access }) => `${access} ${path.slice(box.root.length)}`)).toEqual([
    'read /opt',
    'hide /opt/app',
    'hide /opt/home',
    'write /opt/app/work "tree"',
    'read /opt/app/work "tree"/.git',
  ]);
  expect(links).toEqual([{ path: box.path('current'), target: 'opt/tools' }]);
});

test('a Seatbelt profile denies by default, quotes its paths, and names the network only to grant it', () => {
  const { box, confinement } = layout();
  const [, profile] = seatbelt.args(confinement, box.root);
  expect(profile).toContain('(deny default)');
  expect(
    profile
      .split('\n')
      .filter((line) => line.includes('file-write* (subpath'))
      .slice(-3),
  ).toEqual([
    `(allow file-write* (subpath "${box.root}/opt/app/work \\"tree\\""))`,
    `(deny file-write* (subpath "${box.root}/opt/app/work \\"tree\\"/.git"))`,
    `(allow file-write* (subpath "${box.root}/opt/app/work \\"tree\\"/.git/temp"))`,
  ]);
  expect(profile).not.toContain('network');
  expect(seatbelt.args({ ...confinement, network: true }, box.root)[1]).toContain('network-outbound');
});
