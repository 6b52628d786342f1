import { expect, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { addSeat } from '../support/scripted.ts';
import { plannedShop } from './planned.ts';
import { COUPON, done, inspection, PAGE } from './support.ts';

/** Runs in the seat's own process and folder. */
function player({ brief, role, data }) {
  const fs = require('node:fs');
  if (role !== 'builder') return role === 'inspector' ? data.inspection : { findings: [] };
  const files = brief.includes('You are the backend builder') ? data.backend : { 'web/cart.html': data.page };
  for (const [path, content] of Object.entries(files)) {
    try {
      fs.mkdirSync(require('node:path').dirname(path), { recursive: true });
      fs.writeFileSync(path, content);
    } catch {}
  }
  return data.done;
}

function seated(box, backend = {}) {
  const data = { inspection: inspection(), done, page: PAGE, backend: { 'src/coupon.js': COUPON, ...backend } };
  return [addSeat(box, 'a', player, { data, edit_args: [] }), addSeat(box, 'b', player, { data })];
}

const headless = (box, ...flags) => box.conclave(['implement', 'coupons', '--headless', '--json', ...flags]);
const roles = (seat) =>
  seat
    .briefs()
    .map((brief) => /brief: (.*)/.exec(brief)[1])
    .sort();

test.skipIf(lacks('bwrap'))('seats build in the sandbox, another vendor judges, and nothing waits', async () => {
  const box = plannedShop({}, { programs: ['bwrap'] });
  const [a, b] = seated(box, { 'extra.js': 'stray', [box.path('README.md')]: 'Astray.' });
  const { code, json } = await headless(box);
  expect([code, json]).toMatchObject([
    0,
    { outcome: 'verified', suite: 'held', strays: [{ path: 'extra.js', fate: 'reverted' }] },
  ]);
  expect([roles(a), roles(b)]).toEqual([
    ['builder', 'builder'],
    ['councillor', 'inspector'],
  ]);
  expect(['src/coupon.js', 'web/cart.html', 'README.md'].map(box.read)).toEqual([COUPON, PAGE, '# Shop\n']);
});

test('with no sandbox it exits 3, unless the user waives that', async () => {
  const box = plannedShop({ suite: undefined });
  const [a] = seated(box);
  expect(await headless(box)).toMatchObject({ code: 3, stderr: expect.stringContaining('--no-sandbox') });
  expect(a.briefs()).toEqual([]);
  expect((await headless(box, '--no-sandbox')).json.outcome).toBe('verified');
  expect((await box.conclave(['implement', '--no-sandbox'])).code).toBe(2);
});

test("work that clashes with the user's edit is kept as a patch, and their file stays", async () => {
  const box = plannedShop({ suite: undefined });
  seated(box, { [box.path('src/coupon.js')]: '// Mine, meanwhile.\n' });
  const { code, json } = await headless(box, '--no-sandbox');
  const { status, summary } = json.tasks.find(({ id }) => id === 'T1');
  expect([code, status, box.read('src/coupon.js')]).toEqual([1, 'blocked', '// Mine, meanwhile.\n']);
  expect(box.read(/kept in (.*)\.$/.exec(summary)[1])).toContain(COUPON);
});
