import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { readTranscript, saveTranscript } from '../../scripts/lib/protocols/council/transcript.ts';
import { sandbox } from '../support/sandbox.ts';

const entry = (raw_text) => ({
  round: 1,
  persona_name: 'Codex',
  persona_type: 'council',
  raw_text,
  entry_type: 'council_response',
});
const save = (box, id, entries, input) =>
  box.conclave(['save-transcript', '--session-id', id, '--entries', entries], { input });
const texts = (entries) => entries.map(({ raw_text }) => raw_text);

test('entries come from an argument, a file or stdin, and return as they were given', async () => {
  const dated = { ...entry(' two\r\n'), timestamp: '2020-01-01T00:00:00Z', model: 'own field' };
  const box = sandbox({ files: { 'entries.json': `\uFEFF${JSON.stringify([dated], null, 2)}` } });
  await save(box, 's1', JSON.stringify([entry('one')]));
  await save(box, 's1', '@entries.json');
  await save(box, 's1', '-', JSON.stringify([entry('three')]));
  const filled = { session_id: 's1', timestamp: expect.stringMatching(/^\d{4}-.*Z$/) };
  expect((await box.conclave(['transcript', 's1', '--json'])).json.entries).toEqual([
    { ...filled, ...entry('one') },
    { ...filled, ...dated },
    { ...filled, ...entry('three') },
  ]);
  expect((await box.conclave(['transcript', 's1'])).stdout).toMatch(
    /^Codex · round 1 · council_response · .*\n\n {4}one\n/,
  );
  expect(box.git('status', '--porcelain')).toBe('');
});

test('forty concurrent calls lose nothing', { timeout: 180_000 }, async () => {
  const box = sandbox();
  const given = Array.from({ length: 40 }, (_, at) => `answer ${at}`);
  const results = await Promise.all(given.map((text) => save(box, 'busy', JSON.stringify([entry(text)]))));
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  expect(texts(readTranscript(findProject(box.root), 'busy')).sort()).toEqual(given.sort());
});

test('a key is saved once, and calls keep their order', () => {
  const project = findProject(sandbox({ git: false }).root);
  for (const [at, key] of ['z', 'round-1/a', 'z', 'b'].entries()) saveTranscript(project, 'run', [entry(`${at}`)], key);
  expect(texts(readTranscript(project, 'run'))).toEqual(['0', '1', '3']);
});

test.each(['..', '../x', 'a/b', 'a\\b', '/tmp/x', 'C:x', '', '.', 'a\0', 'x'.repeat(300)])(
  'refuses the id %j',
  (id) => {
    const box = sandbox({ git: false });
    expect(() => saveTranscript(findProject(box.root), id, [entry('x')])).toThrow(/cannot be a session id/);
    expect(() => readTranscript(findProject(box.root), id)).toThrow(/cannot be a session id/);
    expect(box.exists('.conclave')).toBe(false);
  },
);

test('refuses a session whose folder is a link', () => {
  const box = sandbox({ git: false, files: { '.conclave/runs/other': '' } });
  symlinkSync(box.home, box.path('.conclave/runs/linked'));
  expect(() => saveTranscript(findProject(box.root), 'linked', [entry('x')])).toThrow(/is a link/);
});

test('one bad entry saves none', async () => {
  const box = sandbox();
  const refused = await save(box, 's1', JSON.stringify([entry('fine'), { round: 1 }]));
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/item 2.*persona_name/) });
  expect(await box.conclave(['transcript', 's1'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no run or session s1/),
  });
});

test('damage is reported, never skipped', () => {
  const box = sandbox({ git: false });
  saveTranscript(findProject(box.root), 's1', [entry('x')]);
  const [name] = readdirSync(box.path('.conclave/runs/s1/transcript'));
  box.write({ [`.conclave/runs/s1/transcript/${name}`]: '{"format": 2}' });
  expect(() => readTranscript(findProject(box.root), 's1')).toThrow(name);
});
