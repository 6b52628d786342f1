import { sumOf } from '../scripts/lib/base/lists.ts';
import { digits } from '../scripts/lib/base/text.ts';
import { payments } from '../tests/review/support.ts';
import type { Row } from './measure.ts';

const AT_MOST = 0.2;

export default async function* (): AsyncGenerator<Row> {
  const { review, push } = payments();
  const sent = async (): Promise<number> =>
    sumOf(Object.values<string[]>((await review()).briefs).flat(), (brief) => brief.length);
  // One file is the hard case: to send only the files that changed would save nothing.
  const file = Array.from({ length: 2000 }, (_, at) => `exports.value${at} = ${at};\n`).join('');
  push({ 'values.js': file });
  const first = await sent();
  push({ 'values.js': file.replace('= 900;', '= 901;') });
  const later = await sent();
  yield {
    work: "the briefs after a one-line push to a 2,000-line pull request, beside the first review's",
    measured: `${(later / first).toFixed(2)} (${digits(later)} / ${digits(first)} characters)`,
    target: `at most ${AT_MOST}`,
    holds: later / first <= AT_MOST,
  };
}
