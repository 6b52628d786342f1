// The one place where whole sentences are pinned. `vitest -u` takes up a change that is meant.
import { expect, test } from 'vitest';
import { build, defence, plan, shop } from './support.ts';

test('the reports of a plan and of its build', async () => {
  const box = shop();
  const reportOf = ({ run }) =>
    box
      .read(`.conclave/runs/${run}/report.md`)
      .replace(/[\d.]+ s\)/g, 'TIME)')
      .replace(/(?<=Suite:\*\* ).*/, 'AS THE PROOF WORDS IT');
  const planned = await plan(box, 'coupons --full -- Discount codes', {
    'round-3/architect': defence({ R2: 'mitigate' }),
  });
  await expect(reportOf(planned)).toMatchFileSnapshot('../samples/planning/golden-planning.md');
  await expect(reportOf(await build(box))).toMatchFileSnapshot('../samples/planning/golden-implement.md');
});
