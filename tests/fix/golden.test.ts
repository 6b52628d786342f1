import { expect, test } from 'vitest';
import { steadyText } from '../support/report.ts';
import { EDITS, fixWith, invoice, OUT_OF_QUOTA, REPRO } from './support.ts';

test('the report of a fix', async () => {
  const box = invoice({}, { sandboxed: false });
  const seats = { q: OUT_OF_QUOTA, a: { fix: EDITS.breaking, again: EDITS.right } };
  const { json } = await fixWith(box, seats, ['--repro', REPRO, '--no-sandbox']);
  // The appendices hold what Node printed, which differs between its versions.
  const [report] = box.read(json.report).split('\n## Try ');
  await expect(steadyText(report)).toMatchFileSnapshot('golden/fix.md');
});
