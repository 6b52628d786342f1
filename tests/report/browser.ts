import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { afterAll, expect } from 'vitest';
import which from 'which';
import { installRoot } from '../../scripts/lib/base/places.mjs';

const tools = createRequire(`${installRoot}/tests/tools/`);
const PHONE = { width: 320, height: 700 };
const DESK = { width: 1200, height: 800 };

let launched = null;
afterAll(async () => (await launched)?.close());

/** Opens a file in Chromium. `incidents` gathers every request but the page's own, every dialog and every complaint. */
export async function open(file) {
  launched ??= tools('playwright-core').chromium.launch({ executablePath: which.sync('chromium') });
  const page = await (await launched).newPage({ viewport: DESK });
  const address = pathToFileURL(file).href;
  const incidents = [];
  page.on('request', (request) => request.url() === address || incidents.push(request.url()));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('dialog', (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  await page.goto(address);
  return { page, incidents };
}

/** With everything unfolded: nothing is loaded or refused, nothing scrolls sideways, and axe finds no fault. */
export async function expectSound({ page, incidents }) {
  await page.$$eval('details', (all) => all.map((details) => details.setAttribute('open', '')));
  expect(incidents).toEqual([]);
  await page.evaluate(tools('axe-core').source);
  for (const [colorScheme, viewport] of [
    ['light', DESK],
    ['dark', PHONE],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    const { violations } = await page.evaluate(() => axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => `${colorScheme}, ${id}: ${nodes[0].html}`)).toEqual([]);
  }
}
