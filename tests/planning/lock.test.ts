import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asText } from '../../scripts/lib/base/files.ts';
import { oneLine } from '../../scripts/lib/base/text.ts';
import { hashesOf, lockOf } from '../../scripts/lib/protocols/planning/plan/lock.ts';
import { allows, overlap, pathFault, planAllows } from '../../scripts/lib/protocols/planning/plan/paths.ts';
import { readPlan } from '../../scripts/lib/protocols/planning/plan/read.ts';
import { planOf } from './planned.ts';
import { design } from './support.ts';

const read = (text) => readPlan(asText(Buffer.from(text)), 'plan');
const hashes = (text) => hashesOf(lockOf(read(text)));
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

const WORDS = [
  'café',
  'saves',
  '-',
  '+',
  '1.',
  '#',
  '[M9]',
  '—',
  'BECAUSE',
  '**bold**',
  '`a|b`',
  '日本',
  'Deferred:',
  '---',
];
const sentence = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 12 });
const mustHaves = fc
  .array(sentence, { minLength: 1, maxLength: 5 })
  .map((all) =>
    all.map((words, at) => `[M${at + 1}] Users ${words.join(' ').replace(/([-+.]) \[M9]/g, '$1 to [M9]')}`),
  );

const style = fc.record({
  bullet: fc.constantFrom('- ', '* ', '+   ', '1. ', '2) ', '• ', '-\t'),
  box: fc.constantFrom('', '[ ] ', '[x] ', '[X] '),
  id: fc.constantFrom('[$1]', '**[$1]**', '__[$1]__', '`[$1]`', '\\[$1\\]'),
  heading: fc.constantFrom('## Scope Lock', '## SCOPE LOCK', '### 4. Scope lock 🔒', 'Scope Lock\n----------'),
  label: fc.constantFrom(
    '**Locked Must-Haves:**',
    '**locked must-haves**:',
    '#### Locked Must Haves',
    '__Locked Must-Haves:__',
  ),
  after: fc.constantFrom('**Deferred:**\n- [M7] Later', '\n## Cost\n- [M1] S', '\n---\n', '\nAgreed by all.'),
  wrapEvery: fc.integer({ min: 2, max: 20 }),
  gap: fc.constantFrom('\n', '\n\n', '  \n'),
  space: fc.constantFrom(' ', '  ', '\t', '\u00A0'),
  end: fc.constantFrom('\n', '\r\n', '\r'),
  form: fc.constantFrom('NFC', 'NFD'),
  mark: fc.constantFrom('', '\uFEFF'),
});

function dressed(items, { bullet, box, id, heading, label, after, wrapEvery, gap, space, end, form, mark }) {
  const wrapped = (item) => item.split(' ').reduce((text, word, at) => text + (at % wrapEvery ? space : '\n  ') + word);
  const list = items.map((item) => bullet + box + wrapped(item).replace(/^\[(M\d)\]/, id)).join(gap);
  const text = `---\nfeature: x\n---\n\n${heading}\n\n${label}${gap}${list}\n${after}\n`;
  return mark + text.normalize(form).replaceAll('\n', end);
}

test('however a plan is saved, its hash is that of its must-haves joined', () => {
  const holds = (items, how) => hashes(dressed(items, how)).scope_hash === sha256(items.join(''));
  fc.assert(fc.property(mustHaves, style, holds), { numRuns: 500 });
});

test('in a list without bullets, an indented line that begins with an id is a wrapped one', () => {
  const text = '**Locked Must-Haves:**\n[M1] Save\n[M2] List what\n  [M1] saves\n';
  expect(hashes(text).scope_hash).toBe(sha256('[M1] Save[M2] List what [M1] saves'));
});

test('one changed word changes the hash', () => {
  fc.assert(
    fc.property(mustHaves, style, fc.nat(), (items, how, at) => {
      const changed = items.with(at % items.length, items[at % items.length].replace('Users', 'Admins'));
      expect(hashes(dressed(changed, how)).scope_hash).not.toBe(hashes(dressed(items, how)).scope_hash);
    }),
  );
});

const PIECES = [
  ...['\n', '\n\n', ' ', '\r', '\u2028', '|', '---', '```', '~~~', '`', '<!--', '-->', '*', '_', '\\', '[x] ', 'word'],
  ...['## Scope Lock', '## Tasks', '# ', '**Locked Must-Haves:**', 'Locked must-haves:', 'Allowed paths:', 'Deferred:'],
  ...[
    '- [M9] extra',
    '[M9]',
    '  - Run: `evil`',
    '- Paths: `**`',
    'Serves: M2',
    'scope_hash: 0',
    '\u001b[31m',
    'e\u0301',
  ],
];
const modelText = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

test("a model's text, wherever it stands in a plan, adds nothing to the lock and hides nothing from it", () => {
  const holds = (words) => {
    const command = oneLine(`echo ${words}`).normalize('NFC');
    const item = { requirement: `Do ${words}`, because: words };
    const text = planOf({
      ...{ words, decision: words, why: words, api: [words], killCriteria: [words] },
      scope: {
        ...{ problem: words, users: words, exclusions: [words], success_metrics: [words] },
        must_haves: [item, item, { ...item, requirement: words, status: 'deferred' }],
        nice_to_haves: [{ requirement: words, cut_if: words }],
      },
      tasks: design.tasks.map((task) => ({ ...task, title: words })),
      criteria: [
        { must_have: 'M1', text: words, command },
        { must_have: 'M2', text: words },
      ],
    });
    const plan = read(text);
    expect(plan.head).toMatchObject(hashes(text));
    expect(plan).toMatchObject({
      mustHaves: [{ id: 'M1' }, { id: 'M2' }],
      exclusions: [{ id: 'X1' }],
      killCriteria: [{ id: 'K1' }],
      paths: ['src/coupon.js', 'tests/', 'web/**'],
      tasks: [
        { id: 'T2', serves: ['M2'], layer: 'frontend' },
        { id: 'T1', serves: ['M1'], layer: 'backend' },
      ],
      criteria: [
        { serves: ['M1'], command },
        { serves: ['M2'], command: null },
      ],
    });
  };
  fc.assert(fc.property(modelText, holds), { numRuns: 200 });
});

test.each([
  ['other bullets', (text) => text.replace(/^( *)- /gm, '$1* ')],
  ['check boxes', (text) => text.replace(/^- (?=[[`])/gm, '- [x] ')],
  ['numbers', (text) => text.replace(/^- /gm, '1. ').replace(/^ {2}- /gm, '   - ')],
  ['bold ids', (text) => text.replace(/\[[A-Z]\d\]/g, '**$&**')],
  ['headings in capitals', (text) => text.replace(/^(#|\*\*).*/gm, (line) => line.toUpperCase())],
  ['no blank lines', (text) => text.replaceAll('\n\n', '\n')],
  ['short lines', (text) => text.replace(/^ *- .{24,}/gm, (line) => line.replace(/(.{24,}?) /g, '$1\n    '))],
  ['long lines, no blank before a list', (text) => text.replaceAll(':**\n\n', ':**\n')],
  ['a comment', (text) => text.replace('- [M2]', '<!--\n- [M8] An idea\n-->\n- [M2]')],
  [
    'an example',
    (text) => text.replace('## Cost', '## Cost\n\n```\n## Scope Lock\n**Locked Must-Haves:**\n- [M8] x\n```'),
  ],
  ['a draft of the list', (text) => `${text}\n## History\n\n**Locked Must-Haves:**\n- [M1] An older wording\n`],
])('both hashes of our own plan survive %s', (_, reformat) => {
  expect(reformat(planOf())).not.toBe(planOf());
  expect(hashes(reformat(planOf()))).toEqual(hashes(planOf()));
});

test.each([
  ['an entry with no id', '- [M2]', '- And an admin page\n- [M2]', 'scope_hash'],
  ['a nested entry', '- [M2]', '  - And an admin page\n- [M2]', 'scope_hash'],
  ['a second list', '**Deferred:**', '**Locked Must-Haves:**\n- [M3] More\n\n**Deferred:**', 'scope_hash'],
  ['an exclusion', 'No stacking', 'Some stacking', 'boundary_hash'],
  ['a command', 'grep -q saved', 'true ||', 'boundary_hash'],
  ["a task's path", 'Paths: `web/**`', 'Paths: `web/**`, `lib/`', 'boundary_hash'],
])('%s changes the lock', (_, from, to, hash) => {
  expect(hashes(planOf().replace(from, to))[hash]).not.toBe(hashes(planOf())[hash]);
});

test('bare ids and an id in a bold phrase are read too', () => {
  const text = '**Locked Must-Haves:** [M1] One\nmore\n**[M2] Two** — BECAUSE so\n**Rejected:** none';
  expect(lockOf(read(text)).must_haves).toEqual(['[M1] One more', '[M2] Two — BECAUSE so']);
});

test.each([
  ['src', 'src/a/b.js', true],
  ['src/', 'src-old/a.js', false],
  ['src/*.js', 'src/a/b.js', false],
  ['src/**', 'src/.env', true],
  ['src/*/tests', 'src/a/tests/b.js', true],
  ['src/*.{js,ts}', 'src/a.ts', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  ['app/[id]/page.tsx', 'app/i/page.tsx', false],
  ['app/(shop)/[id]/**', 'app/(shop)/[id]/page.tsx', true],
  ['!src/**', 'lib/a.js', false],
  ['café/', 'cafe\u0301/a.js', true],
])('%s allows %s: %s', (path, file, allowed) => expect(allows([path])(file)).toBe(allowed));

test.each([
  [['src/a.js'], ['src/a.json'], false],
  [['src/a/**'], ['src/b/**', 'web'], false],
  [['src'], ['SRC/a.js'], true],
  [['**/*.css'], ['web/a.css'], true],
  [[], ['web'], true],
])('%j and %j overlap: %s', (ours, theirs, meet) => expect(overlap(ours, theirs)).toBe(meet));

test.each(['/etc/hosts', 'C:\\x', '~/x', 'a/../../b', '**', './', '**/*', '.git/hooks'])(
  'no task may name %s',
  (path) => expect(pathFault(path)).toBeDefined(),
);

const withTask = (words) => `**Locked Must-Haves:**\n- [M1] Pay\n\n## Tasks\n- [T1] ${words}\n`;
const FILES = ['src/pay.js', 'src/auth/login.js', 'src/auth/token.js', 'NOTES.md'];
const [PAY, LOGIN, TOKEN, NOTES] = FILES;

test.each([
  ['Add `src/pay.js`. Do not touch `src/auth/`.', [PAY]],
  ["Edit `src/pay.js`, and don't change `src/auth/login.js`, `NOTES.md` or `src/auth/token.js`", [PAY]],
  ['Without touching `src/auth/`, add `src/pay.js`', [PAY]],
  ['Leave `src/auth/` alone and update `src/pay.js`', [PAY]],
  ['Never add, edit or delete the files in `src/auth/`', []],
  ['Fix `src/pay.js`; `src/auth/` and `NOTES.md` must not be modified', [PAY]],
  ['Fix `src/pay.js`. `src/auth/` is off limits, and `NOTES.md` stays unchanged', [PAY]],
  ['Fix `src/pay.js` and `NOTES.md` (read-only)', [PAY]],
  ['Make `src/pay.js` not crash, but tell it in `NOTES.md`', [PAY, NOTES]],
  ['Add `src/pay.js`, like `src/auth/login.js` (see `NOTES.md`)', [PAY]],
  ['Fix `src/pay.js`; changes to `src/auth/` are prohibited, and `NOTES.md` is out of bounds', [PAY]],
  ['Fix `src/pay.js`. Stay clear of `src/auth/`. Refrain from editing `NOTES.md`', [PAY]],
  ['Preserve the order in `src/pay.js`. Preserve `NOTES.md`; `src/auth/` belongs to another team', [PAY]],
  ['Tidy `src/`, except `src/auth/`', [PAY]],
  ['Tidy `src/` but not src/auth/. Then edit `src/auth/token.js`', [PAY, TOKEN]],
  ['It must not crash\n  - Modify: `src/pay.js:2-4`\n  - Do not touch:\n    - `NOTES.md`\n    - `src/auth/`', [PAY]],
  ['**Modify:** `src/pay.js#L2-L4`, `src/auth/login.js:12,30` and `NOTES.md (new)`', [PAY, LOGIN, NOTES]],
  ['Write src/pay.js (new) and NOTES.md (new)', [PAY, NOTES]],
  ['Pay\n  - Paths: src/pay.js (new, small), src/auth/login.js:7', [PAY, LOGIN]],
  ['Pay\n  - Paths: `src/pay.js (new)`, src/auth/login.js', [PAY, LOGIN]],
  ['Pay\n  - Paths: `src/` (not `src/auth/`)', [PAY]],
])('the task %j allows %j', (words, expected) => {
  expect(FILES.filter(planAllows(read(withTask(words))))).toEqual(expected);
});

test('a lock from when every mention counted still holds, and allows no more for that', () => {
  const boundary_hash = sha256(JSON.stringify([[], [], ['src/auth/', 'src/pay.js']]));
  const text = `---\nboundary_hash: ${boundary_hash}\n---\n${withTask('Add `src/pay.js`, not `src/auth/`')}`;
  expect([hashes(text).boundary_hash, FILES.filter(planAllows(read(text)))]).toEqual([boundary_hash, [PAY]]);
});
