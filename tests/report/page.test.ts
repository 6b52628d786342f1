import { describe, expect, test } from 'vitest';
import { toHtml } from '../../scripts/lib/report/html/page.ts';
import { deliberate } from '../cdo/team.ts';
import { debugLoop, example } from '../debug/support.ts';
import { plan, shop } from '../planning/support.ts';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectSound, open } from './browser.ts';
import { movedCouncil } from './runs.ts';

async function pageOf(box, ...command) {
  expect(await box.conclave([...command, '--html', 'out/page.html'])).toMatchObject({ code: 0 });
  return open(box.path('out/page.html'));
}

function pageWith(blocks, words = 'Words') {
  const box = sandbox({ git: false });
  const verdict = { headline: words, tone: 'warn', blocks };
  box.write({
    'page.html': toHtml({ kind: 'Council', subject: words, verdict, sections: [{ heading: words, blocks }] }, words),
  });
  return open(box.path('page.html'));
}

describe.skipIf(lacks('chromium'))('in Chromium', () => {
  test("a council's page gives the verdict, shows the move, and opens a citation by keyboard", async () => {
    const { box, run } = await movedCouncil();
    const opened = await pageOf(box, 'report', run);
    const { page } = opened;
    expect(await page.innerText('h1')).toBe('SQLite: majority, 3 of 4 (2–2 blind)');
    expect(await page.locator('tr:has(.moved)').allInnerTexts()).toEqual([
      expect.stringMatching(/^CY\s+P\s+Postgres\s+S\s+moved to SQLite/),
    ]);
    expect(await page.innerText('.votes tfoot')).toMatch(/S 2 P 2\s+S 3 P 1/);

    const cited = page.locator('mark', { hasText: 'journal_mode' }).first();
    expect(await cited.isVisible()).toBe(false);
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let presses = 0; presses < 30 && !(await focused()).startsWith('src/db.ts:4'); presses++) {
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
    expect([await cited.isVisible(), await cited.getAttribute('data-number')]).toEqual([true, '4']);

    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await expectSound(opened);
    expect(await paper()).not.toBe(light);
    await expectSound(await pageOf(box, 'dashboard'));
  });

  test("a bug's page has its causal tree, its diff and its proof", async () => {
    const box = example();
    const opened = await pageOf(box, 'report', (await debugLoop(box)).run);
    const { page } = opened;
    expect(await page.innerText('.tree li li')).toContain('19.99 * 100 is below 1999');
    expect(await page.innerText('del')).toContain('Math.trunc');
    expect(await page.innerText('section:has(h2:text-is("Proof"))')).toMatch(/Base.*failed \d[\s\S]*Fix.*failed 0/);
    await expectSound(opened);
  });

  test("a plan's page has its scope and its debate", async () => {
    const box = shop();
    const opened = await pageOf(box, 'report', (await plan(box, 'coupons --full -- Discount codes')).run);
    expect(await opened.page.textContent('main')).toMatch(/A valid code takes a tenth[\s\S]*Codes leak/);
    await expectSound(opened);
  });

  test("a deliberation's page has its turns, and its answer makes a record", async () => {
    const { box, run } = await deliberate('quick Do jobs survive a restart?');
    const opened = await pageOf(box, 'report', run);
    expect(await opened.page.locator('section:has(h2:text-is("Turns")) tbody tr').count()).toBe(1);
    await expectSound(opened);
    const { adr } = (await box.conclave(['report', run, '--adr', '--json'])).json;
    expect(box.read(adr)).toMatch(
      /# Do jobs survive a restart\? \(Move the queue to SQLite\)[\s\S]*Keep the array[\s\S]*Jobs can be replayed/,
    );
  });

  test("a model's words stay text in every block", async () => {
    const words = `</title></style></pre>"'><script>alert(1)</script><img src=http://127.0.0.1/a onerror=alert(2)> \u202E${'w'.repeat(200)}`;
    const markdown = `# Top\n\n${words}\n\n![a](http://127.0.0.1/b) [b](javascript:alert(3)) [c](data:text/html,x) [d](//127.0.0.1)
      <file:///x> [docs](https://docs.example@127.0.0.1/ "t")\n\n| a | b |\n|--:|:-:|\n| ${words} | 2 |\n\n\`\`\`"><b>\n${words}\n\`\`\``;
    const exhibit = { path: words, line: 1, status: 'verified', quote: words, note: words };
    const opened = await pageWith(
      [
        { type: 'text', text: `\`${words}\`` },
        { type: 'facts', facts: [[words, { text: words, tone: 'bad' }]] },
        { type: 'list', items: [words] },
        { type: 'table', columns: ['One', words], rows: [[words, words]] },
        { type: 'table', columns: [...'abcdefghijkl'], rows: [Array(12).fill('sixteen-letters!')] },
        { type: 'tree', nodes: [{ text: words, status: words, children: [{ text: words }] }] },
        { type: 'exhibits', exhibits: [exhibit, { ...exhibit, excerpt: { firstLine: 1, text: words } }] },
        { type: 'votes', rounds: [words, '2', '3'], seats: [{ name: words, choices: [words, null, 'Other'] }] },
        { type: 'verbatim', title: words, text: `@@\n+${words}`, language: 'diff' },
        { type: 'prose', markdown },
      ],
      words,
    );
    const { page } = opened;
    expect(await page.locator('script, img, body style, [onerror], [style]').count()).toBe(0);
    expect(
      await page.$$eval('a', (links) => [...new Set(links.map((link) => `${link.protocol}${link.dataset.host}`))]),
    ).toEqual(['https:127.0.0.1']);
    expect(await page.textContent('h1')).toBe(words.replace('\u202E', ''));
    await expectSound(opened);
  });

  test('every line of a quote is marked, and a removed `--` comment is no file header', async () => {
    const excerpt = { firstLine: 8, text: 'a\nb\nc\nd' };
    const { page } = await pageWith([
      { type: 'exhibits', exhibits: [{ path: 'a.sql', line: 9, status: 'moved', quote: 'b\nc\n', excerpt }] },
      {
        type: 'verbatim',
        title: 'Diff',
        language: 'diff',
        text: '--- a/a.sql\n+++ b/a.sql\n@@ -1 +1 @@\n--- old\n+new\n',
      },
    ]);
    expect(await page.locator('header :is(mark, del, ins)').allTextContents()).toEqual([
      'b\n',
      'c\n',
      '--- old\n',
      '+new\n',
    ]);
  });
});
