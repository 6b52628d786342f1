import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { listCommands } from '../scripts/launcher/help.mjs';
import { installRoot, launcherPath } from '../scripts/lib/base/places.mjs';
import { admit, EVENT_TYPES } from '../scripts/lib/blackboard/event-types.ts';
import { cliSchema, endpointSchema } from '../scripts/lib/seats/record.ts';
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

/** As GitHub makes them from a page's headings. */
const anchorsOf = (page) =>
  (read(page).match(/(?<=^#+ ).+/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(['README.md', ...pages])('the links in %s lead somewhere', (page) => {
  const prose = read(page).replace(/^```[\s\S]*?^```|`[^`]*`/gm, '');
  const broken = (prose.match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(installRoot, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

const missingFrom = (page, words) => words.filter((word) => !read(page).includes(word));
const inCode = (names) => names.map((name) => `\`${name}\``);

test.each(listCommands().map(({ name }) => name))('the reference names %s and each of its flags', async (name) => {
  const { subcommands } = await helpOf(name);
  const commands = [name, ...subcommands.filter((each) => each !== 'help').map((each) => `${name} ${each}`)];
  for (const command of commands) {
    const flags = Object.keys((await helpOf(command)).flags).filter((flag) => flag !== '--help');
    expect(missingFrom('docs/reference.md', [`\`${command}`, ...flags])).toEqual([]);
  }
});

test('the reference names each event and its fields', () => {
  const rows = read('docs/reference.md').split('\n');
  for (const type of EVENT_TYPES) {
    const row = rows.find((line) => line.startsWith('|') && line.includes(`\`${type}\``));
    for (const field of inCode(Object.keys(admit(type, {})))) expect(row, type).toContain(field);
  }
});

test("the manual names each key of a seat's file", () => {
  const keys = inCode(Object.keys({ ...cliSchema.shape, ...endpointSchema.shape }));
  expect(missingFrom('docs/seats.md', missingFrom('docs/reference.md', keys))).toEqual([]);
});
