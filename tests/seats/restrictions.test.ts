import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../scripts/lib/base/config.ts';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { chooseSeats } from '../../scripts/lib/seats/choose.ts';
import { loadCatalog } from '../../scripts/lib/seats/registry.ts';
import { exclusionOf } from '../../scripts/lib/seats/restrictions.ts';
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';
import { defineSeat, enter, fakeCli, prompts } from './support.ts';

const USER = '../home/.config/conclave/config.yaml';
const PROJECT = '.conclave/config.yaml';
const SEATS = [
  { key: 'high', extends: 'codex', effort: 'high' },
  { key: 'open-sonnet', extends: 'opencode', model: 'anthropic/claude-sonnet-4.6' },
  { key: 'routed', base_url: 'https://openrouter.ai/api/v1', model: 'openai/gpt-5.5' },
  { key: 'direct', base_url: 'https://api.x.ai/v1', model: 'latest' },
  { key: 'house', binary: '/opt/house-llm', vendor: 'Acme Inc' },
];
const ALL = ['claude', 'codex', 'opencode', ...SEATS.map(({ key }) => key)];

function withFiles(files, options = { git: false }) {
  const box = sandbox(options);
  box.write(files);
  enter(box);
  return Object.assign(box, { config: (folder = '.') => loadConfig(findProject(box.path(folder))) });
}

function keptOut(files) {
  const box = withFiles(files);
  for (const seat of SEATS) defineSeat(box, seat);
  return ALL.filter((key) =>
    exclusionOf(
      loadCatalog([key]).records.find((each) => each.key === key),
      box.config(),
      true,
    ),
  );
}

test.each([
  ['[codex]', ['codex', 'high']],
  ['" CODEX "', ['codex', 'high']],
  ['[high]', ['high']],
  ['[Claude Code]', ['claude']],
  ['[house-llm]', ['house']],
  ['[acme-inc]', ['house']],
  ['[OpenRouter]', ['routed']],
  ['[Open AI]', ['codex', 'opencode', 'high', 'routed']],
  ['[anthropic]', ['claude', 'opencode', 'open-sonnet']],
  ['[x.ai]', ['opencode', 'direct']],
  ['[kiro, aws]', []],
])('deny_seats: %s keeps out %j', (list, keys) => {
  for (const file of [USER, PROJECT]) expect(keptOut({ [file]: `deny_seats: ${list}` })).toEqual(keys);
});

test.each([
  ['allow_seats: [codex, House]', '', ['codex', 'high', 'house']],
  ['allow_seats: [openai]', '', ['codex', 'high']],
  ['', 'Allow-Seats: openai, openrouter', ['codex', 'high', 'routed']],
  ['allow_seats: [openai]', 'allow_seats: [high, claude]', ['high']],
  ['allow_seats: [codex]', 'deny_seats: high\nteam:', ['codex']],
  ['deny_seats: [openai]', 'allow_seats: [codex]\ndeny_seats: []', []],
  ['allow_seats: [cladue]', '', []],
  ['', 'allow_seats: []', []],
])("the user's %j and the project's %j let in %j", (user, project, keys) => {
  const out = keptOut({ [USER]: user, [PROJECT]: project });
  expect(ALL.filter((key) => !out.includes(key))).toEqual(keys);
});

test.each([
  ['deny_seats: [codxe]', /"codxe", which is no seat or vendor/],
  ['deny_seats: codex gemini', /"codex gemini"/],
  ['deny_seats: ["gpt-*"]', /"gpt-\*"/],
  ['deny_seat: [codex]', /deny_seat/],
  ['seats:\n  deny: [codex]', /seats/],
  ['deny_seats: [codex]\ndenySeats: [gemini]', /sets deny_seats twice/],
  ['deny_seats: [codex]\ndeny_seats: [gemini]', /not valid YAML/],
  ['profile: budget\n---\ndeny_seats: [codex]', /not valid YAML/],
  ['roles:\n  clerk: haiku\n  deny_seats: codex', /indented/],
  ['allow_seats:\n  # - claude', /has no value/],
])('%j stops the choice of seats', async (text, problem) => {
  for (const file of [USER, PROJECT]) {
    const box = withFiles({ [file]: text });
    for (const wanted of [[], ['claude']]) {
      const choice = async () => chooseSeats(box.config(), wanted);
      await expect(choice()).rejects.toMatchObject({ exitCode: 2, problem: expect.stringMatching(problem) });
    }
  }
});

test.each([
  ['.conclave/config.yml', PROJECT],
  ['.conclave/config.json', PROJECT, '{"profile": "budget", "denySeats": ["codex"]}'],
  ['.conclave/config.toml', PROJECT, 'allow_seats = ["claude"]'],
  ['.conclave/config.yml', PROJECT, 'seats:\n  deny: [codex]'],
  ['.cnclave/config.yaml', PROJECT],
  ['.conclave/config.yaml.txt', PROJECT],
  ['.conclave/config.local.yaml', PROJECT],
  ['.conclave/settings.yaml', PROJECT],
  ['.conclave/config', PROJECT],
  ['.concalve/config.yaml', PROJECT],
  ['conclave/config.yaml', PROJECT],
  ['.conclave.yaml', PROJECT],
  ['.conclaverc', PROJECT],
  ['config.yaml', PROJECT],
  ['.claude/conclave/config.yaml', PROJECT],
  ['.config/conclave/config.yaml', PROJECT],
  ['../home/.config/conclave/config.yml', USER],
  ['../home/.config/conclave/seats/config.yaml', USER],
  ['../home/.config/conclave.yaml', USER],
  ['../home/.conclave/config.yaml', USER],
  ['../home/Library/Application Support/conclave/config.yaml', USER],
])('%s is named, with the place where it belongs', (file, place, text = 'deny_seats: [codex]') => {
  const box = withFiles({ [file]: text });
  expect(box.config).toThrow(box.path(file));
  expect(box.config).toThrow(box.path(place));
  box.write({ [place]: 'profile: budget' });
  expect(box.config).toThrow(box.path(file));
});

test("other programs' files, copies set aside and talk of the setting stop nothing", () => {
  const denial = 'deny_seats: [codex]';
  const box = withFiles({
    'config.yaml': 'seats: 40\n',
    'conclave/README.md': denial,
    '../home/conclave/.conclave/config.yaml': denial,
    'conclave.json': JSON.stringify({ reason: 'deny_seats names codex.', quote: '{"deny_seats": []}' }),
    '.conclave/config.yaml.bak': denial,
    '.conclave/config.example.yaml': denial,
    '.conclave/config.yml': `# ${denial}`,
  });
  expect(box.config().seatLists).toEqual([]);
});

test('a config in the usual place is not lost to XDG_CONFIG_HOME, nor one behind a broken link', () => {
  const box = withFiles({ [USER]: 'deny_seats: [codex]' });
  process.env.XDG_CONFIG_HOME = box.path('../elsewhere');
  expect(box.config).toThrow(box.path(USER));
  box.write({ '../elsewhere/conclave/config.yaml': '' });
  expect(box.config().seatLists).toHaveLength(1);
  mkdirSync(box.path('.conclave'));
  symlinkSync(box.path('../gone.yaml'), box.path(PROJECT));
  expect(box.config).toThrow('There is no file');
});

test("the lists of a linked worktree and of a folder above count, and only the user's file widens", () => {
  const box = withFiles(
    { [PROJECT]: 'deny_seats: a\nProfile: Budget', '../.conclave/config.yaml': 'deny_seats: c' },
    {},
  );
  box.git('worktree', 'add', '-q', '../linked');
  box.write({ '../linked/.conclave/config.yaml': 'deny_seats: b\nprofile: quality' });
  const seatLists = [{ deny: ['a'] }, { deny: ['b'] }, { deny: ['c'] }];
  expect(box.config('../linked')).toMatchObject({ profile: 'budget', seatLists });
  box.write({ [PROJECT]: 'unconfined_seats: [crush]' });
  expect(box.config).toThrow(/unconfined_seats[\s\S]*It takes these settings/);
});

test.each([
  [{}, [], false],
  [{}, ['all'], false],
  [{ [PROJECT]: 'allow_seats: [kiro]' }, [], false],
  [{ [USER]: 'allow_seats: [amazon]' }, [], false],
  [{}, ['kiro'], true],
  [{ [USER]: 'allow_seats: [kiro]' }, [], true],
  [{ '../home/.config/conclave/seats/kiro.json': '{}' }, [], true],
])('with %j and --seats %j, a recipe that was never run sits: %s', async (files, wanted, sits) => {
  const box = withFiles(files);
  fakeCli(box, 'kiro-cli', 'kiro-cli 2.0.0');
  const { seats, absent } = await chooseSeats(box.config(), wanted);
  expect([seats.length, absent.length]).toEqual(sits ? [1, 0] : [0, 1]);
  if (!sits) expect(prompts(box)).toEqual([]);
});

const COUNCIL = ['council', 'Which store?', '--option', 'SQLite', '--option', 'Postgres', '--no-clerk', '--json'];

test("doctor shows who would see the code, and a package's config stops a council that starts in it", async () => {
  const box = sandbox();
  const seats = ['a', 'b'].map((key) => addSeat(box, key, { choice: 'sqlite' }));
  const doctor = async () => (await box.conclave(['doctor', '--json', '-C', 'web'])).json;
  box.write({ 'web/.conclave/config.yaml': 'deny_seats: [B-Inc]' });
  const details = (await doctor()).checks.filter(({ check }) => check === 'seats').map(({ detail }) => detail);
  expect(details).toEqual([expect.stringMatching(/\n {2}a: a-inc$/), expect.stringContaining('b is left out')]);

  box.write({ 'web/.conclave/config.yaml': 'deny_seats: [bee]' });
  expect(await doctor()).toMatchObject({ ok: false });
  const { code, stdout } = await box.conclave([...COUNCIL, '-C', 'web']);
  expect([code, stdout]).toEqual([2, expect.stringContaining('bee')]);
  expect(seats.flatMap((seat) => seat.briefs())).toEqual([]);
});

test('a seat that is denied while its run goes on gets no further brief', async () => {
  const box = sandbox();
  const denier = ({ data }) => {
    require('node:fs').writeFileSync(`${data}.new`, 'deny_seats: [b]');
    require('node:fs').renameSync(`${data}.new`, data);
    return { choice: 'sqlite' };
  };
  addSeat(box, 'a', denier, { data: join(box.root, PROJECT) });
  const denied = addSeat(box, 'b', { choice: 'postgres' });
  const { json } = await box.conclave([...COUNCIL, '--seats', 'a,b', '--rounds', '2']);
  expect(denied.briefs()).toHaveLength(1);
  expect(json.failed).toMatchObject([{ seat: 'b', reason: 'deny_seats names b.' }]);
});
