// `npm run bench [-- NAME...]` runs each NAME.bench.ts, whose default export yields rows.
import { readdirSync } from 'node:fs';
import { removeSandboxes } from '../tests/support/sandbox.ts';
import type { Row } from './measure.ts';

const wanted = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url)).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

for (const name of names.filter((each) => wanted.length === 0 || wanted.includes(each))) {
  console.log(`\n${name}`);
  const rows: AsyncIterable<Row> = (await import(`./${name}.bench.ts`)).default();
  try {
    for await (const row of rows) {
      console.log(`  ${row.holds ? 'ok  ' : 'MISS'}  ${row.work}: ${row.measured}${row.target && `; ${row.target}`}`);
      if (!row.holds) process.exitCode = 1;
    }
  } finally {
    await removeSandboxes();
  }
}
