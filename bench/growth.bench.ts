// Ten times the input must not cost more than ten times the time or the memory.
import { ASK, table, WAL } from '../tests/council/table.ts';
import { block } from '../tests/support/scripted.ts';
import { peakMegabytes, type Row, ratio } from './measure.ts';

const lines = (count: number, line: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');

const poll = (at: number): string =>
  JSON.stringify({
    options: ['SQLite', 'Postgres'],
    responses: [...'abcde'].map((model) => ({
      model,
      text: `${'It depends. '.repeat(100)}Case ${at}: the answer is SQLite.`,
    })),
  });

export default async function* (): AsyncGenerator<Row> {
  const ballot = block({ choice: 'sqlite', evidence: [WAL] });
  const { box, flags } = table({ a: ballot, b: ballot });
  let batch = 0;
  const experience = (at: number): string =>
    JSON.stringify({
      id: `${batch}-${at}`,
      task_type: 'bug',
      task_description: `Worker ${at} fails with code E${at % 97}`,
    });
  const council = ['council', '-', ...ASK.slice(2), ...flags];

  const cases: [name: string, args: string[], usual: number, input: (size: number) => string][] = [
    [
      'a question of 1 MB',
      council,
      2000,
      (size) => lines(size, () => 'Which store suits a queue of this particular kind?'),
    ],
    ['consensus on 2,000 questions', ['consensus', '-'], 200, (size) => lines(size, poll)],
    ['recording 3,000 experiences', ['blackboard', 'record', '-'], 300, (size) => lines(size, experience)],
    [
      'hashing a plan of 4,000 lines',
      ['scope-hash', 'compute', '-'],
      400,
      (size) =>
        `## Scope Lock\n\n**Locked Must-Haves:**\n\n- [M1] A queue\n\n## Notes\n\n${lines(size, (at) => `- Note ${at}`)}`,
    ],
  ];
  for (const [name, args, usual, input] of cases) {
    const run = (size: number) => async (env?: NodeJS.ProcessEnv) => {
      batch++;
      const { code, stderr } = await box.conclave(args, { input: input(size), env });
      if (code !== 0) throw new Error(stderr);
    };
    const [large, small] = [run(usual * 10), run(usual)];
    yield await ratio({ name, work: large, beside: { name: 'a tenth of it', work: small }, atMost: 10, pairs: 3 });
    const [more, less] = [await peakMegabytes(large), await peakMegabytes(small)];
    yield {
      work: 'its peak memory',
      measured: `${(more / less).toFixed(2)} (${more} MB / ${less} MB)`,
      target: 'at most 10',
      holds: more / less <= 10,
    };
  }
}
