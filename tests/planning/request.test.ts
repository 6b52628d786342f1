import { expect, test } from 'vitest';
import { autoMode } from '../../scripts/lib/protocols/planning/mode.ts';
import { parseRequest } from '../../scripts/lib/protocols/planning/request.ts';
import { sandbox } from '../support/sandbox.ts';

const words = (count) => 'word '.repeat(count);

test.each([
  [words(49), 'lite'],
  [words(50), 'fast'],
  [words(150), 'fast'],
  [words(151), 'full'],
  ['Add AUTHENTICATION', 'fast'],
  ['auth, and more authorisation', 'fast'],
  ['Sign in with OAuth2', 'fast'],
  ['Call requireAuth before payment_id is read', 'full'],
  ['Migrate the databases', 'full'],
  ['A breaking change to permissions', 'full'],
  ['Show the author, an authority on authentic, groundbreaking work by Bill', 'lite'],
  ['Dark mode. Be thorough.', 'full'],
  ['I want thorough\nplanning', 'full'],
  ['Do full planning for this', 'full'],
  ['Plan this thoroughly', 'full'],
  ['Dark mode. Do it thoroughly', 'full'],
  ['Dark mode, and use full mode', 'full'],
  ['Full-text search on the full name, with thorough validation', 'lite'],
])('auto reads %j as %s', (brief, mode) => expect(autoMode(brief).mode).toBe(mode));

test.each([
  ['cart --full -- the brief', { feature: 'cart', mode: 'full', brief: 'the brief' }],
  ['--GTM --design cart', { feature: 'cart', mode: null, brief: null, design: true, gtm: true }],
  ['cart -- add --full and -- more\nlines', { mode: null, brief: 'add --full and -- more\nlines' }],
  ['-- only a brief', { feature: null, brief: 'only a brief' }],
  ['-- cart --lite -- the brief', { feature: 'cart', mode: 'lite', brief: 'the brief' }],
  ['User Profile -- x', { feature: 'user-profile' }],
  ['dark-mode for the settings', { feature: 'dark-mode', brief: 'for the settings' }],
  ['add dark mode', { feature: null, brief: 'add dark mode' }],
  ['', { feature: null, brief: null, mode: null }],
])('reads %j', (typed, request) => expect(parseRequest(typed)).toMatchObject(request));

test.each([
  ['cart --fast --full', '--fast and --full conflict'],
  ['cart --ful', 'no flag --ful'],
  ['../../cart -- x', 'cannot name a feature'],
  [`cart -- ${words(30_000)}`, 'over the limit'],
])('refuses bad request %#', (typed, problem) => expect(() => parseRequest(typed)).toThrow(problem));

test.each([
  [['cart --full -- the brief', '--dry-run', '--json']],
  [['--json', '--dry-run', '--full cart -- the brief']],
  [['--full cart -- the brief', '--dry-run', '--json']],
  [['--dry-run', '--json', 'cart', '--full', '--', 'the', 'brief']],
  [['--full', 'cart', '--', 'the', 'brief', '--dry-run', '--json']],
  [['--dry-run', '--json', '--', '--full cart -- the brief']],
  [['-', '--json'], '\uFEFFcart --full --dry-run -- the brief\r\n'],
])('a dry run takes %j, and writes nothing', async (args, input) => {
  const box = sandbox({ git: false });
  const { json } = await box.conclave(['planning', ...args], { input });
  expect(json).toMatchObject({ feature: 'cart', mode: 'full', brief: 'the brief', calls: 16 });
  expect(box.exists('.conclave')).toBe(false);
});
