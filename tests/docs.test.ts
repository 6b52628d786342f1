import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { listCommands } from '../scripts/launcher/help.mjs';
import { installRoot, launcherPath } from '../scripts/lib/base/places.mjs';
import { ANSWERS, FILES } from './cdo/team.ts';
import { ASK } from './council/table.ts';
import { helpOf } from './plugin/help.ts';
import { sandbox } from './support/sandbox.ts';
import { addSeat } from './support/scripted.ts';

const read = (path) => readFileSync(join(installRoot, path), 'utf8');
const pages = glob.sync('docs/*.md', { cwd: installRoot });
const examplesOf = (page) => [...read(page).matchAll(/^```sh\n([\s\S]*?)^```/gm)].map((match) => match[1]);

/** Whatever it is asked, it gives a sound answer: the first option, no findings, or CDO's usual. */
const obliging = ({ brief, role, data }) => {
  if (role === 'clerk') return { risks: [] };
  if (role !== 'councillor')
    return data[{ thinker: 'agent', synthesizer: 'synthesis', judge: 'validator' }[role] ?? role];
  return brief.includes('### Diff') ? { findings: [] } : { choice: /^(sqlite|yes|revert_fix):/m.exec(brief)[1] };
};

// The war room's one example applies a finished run, and the README's install the plugin; their own tests run those.
test.each(pages.filter((page) => examplesOf(page).length > 0 && !page.includes('war-room')))(
  'the examples in %s run',
  async (page) => {
    const box = sandbox({ files: FILES });
    box.write({ [join(box.bin, 'conclave')]: `#!/bin/sh\nexec node '${launcherPath}' "$@"\n` }, 0o755);
    box.write({ 'notes.txt': 'uncommitted\n' });
    for (const key of ['a', 'b']) addSeat(box, key, obliging, { data: ANSWERS });
    if (page.includes('reports')) await box.conclave(ASK);
    const { code, stderr } = await box.exec('bash', ['-ec', examplesOf(page).join('\n')]);
    expect(code, stderr).toBe(0);
  },
);

test.each(['README.md', ...pages])('the links in %s lead somewhere', (page) => {
  const prose = read(page).replace(/^```[\s\S]*?^```|`[^`]*`/gm, '');
  const targets = [...prose.matchAll(/\]\((?!https?:)([^)#]+)/g)].map((match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(installRoot, dirname(page), target)))).toEqual([]);
});

test.each(listCommands().map(({ name }) => name))('the reference names %s and each of its flags', async (name) => {
  const { flags } = await helpOf(name);
  const named = [`\`${name}`, ...Object.keys(flags).filter((flag) => flag !== '--help')];
  expect(named.filter((word) => !read('docs/reference.md').includes(word))).toEqual([]);
});
