import { expect, test } from 'vitest';
import { deliberate } from './team.ts';

test('the report of a deliberation', async () => {
  const { file, run } = await deliberate('think Which store?');
  const report = file('report.md')
    .replaceAll(run, 'RUN')
    .replace(/[\d.]+ (s|min)\b/g, 'TIME');
  await expect(report).toMatchFileSnapshot('golden/cdo.md');
});
