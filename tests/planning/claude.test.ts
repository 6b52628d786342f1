import { expect, test } from 'vitest';
import { claudeHost } from '../support/claude-host.ts';
import { building, COUPON, debating, done, PAGE, PLAN, shop } from './support.ts';

test('a feature is planned and then built in the real Claude Code', async () => {
  const box = shop();
  const planned = await claudeHost(box, {
    prompt: '/planning coupons -- Discount codes, like "$(SAVE10)"',
    start: `planning - --host <<'EOF'\ncoupons -- Discount codes, like "$(SAVE10)"\nEOF`,
    play: debating({ 'frame/mode': 'fast' }),
  });
  expect(planned.text).toContain('`/implement coupons` builds it');
  expect(planned.steps.at(-2).text).toContain('like "$(SAVE10)"');
  expect(planned.prompts).toEqual([]);

  const write = (path, content) => async (step) => {
    await step.use('Write', { file_path: box.path(path), content });
    return done;
  };
  const built = await claudeHost(box, {
    prompt: '/implement coupons',
    start: "implement 'coupons' --host",
    play: building(box, { 'build/T1': write('src/coupon.js', COUPON), 'build/T2': write('web/cart.html', PAGE) }),
  });
  expect(built.text).toContain('Built and verified: coupons, 2 of 2 must-haves verified');
  expect(built.prompts.map(({ name }) => name)).toEqual(['Bash', 'Write', 'Write']);
  expect((await box.conclave(['scope-hash', 'check', PLAN])).code).toBe(0);
});
