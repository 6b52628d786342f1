import { expect, test } from 'vitest';
import { inOrder } from '../support/model-server.ts';
import { installCli, REAL_CLIS, readFile } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';
import { serve } from './support.ts';

/** The model quotes the line that its tool returned, so a verified citation shows that it read the snapshot. */
function vote({ results }) {
  const [quote] = /export const store = [^;]+;/.exec(results[0]);
  const ballot = { choice: 'sqlite', evidence: [{ path: 'src/db.ts', line: 1, quote }] };
  return `\`\`\`json\n${JSON.stringify(ballot)}\n\`\`\``;
}

test('all six real CLIs vote in one council', async () => {
  const box = sandbox({ files: { 'src/db.ts': 'export const store = openQueueFile(path);\n' } });
  const server = await serve(inOrder((turn) => readFile(turn, 'src/db.ts'), vote));
  for (const cli of REAL_CLIS) installCli(box, cli, server);

  const frame = ['Which store suits the queue?', '--option', 'SQLite', '--option', 'Postgres'];
  const { json } = await box.conclave(['council', ...frame, '--seats', REAL_CLIS.join(), '--no-clerk', '--json']);

  expect(json).toMatchObject({ failed: [], synthesized: { outcome: 'unanimous', tally: { sqlite: 6 } } });
  expect(json.raw_votes).toMatchObject(REAL_CLIS.map((model) => ({ model, evidence: [{ status: 'verified' }] })));
  expect(box.git('status', '--porcelain')).toBe('');
}, 400_000);
