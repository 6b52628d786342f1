import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { installRoot } from '../../scripts/lib/base/places.mjs';

/** For `test.skipIf(lacks('cargo'))`. CI installs every such program, so there a missing one is an error. */
export function lacks(...programs) {
  const missing = programs.filter((program) => !which.sync(program, { nothrow: true }));
  if (missing.length > 0 && process.env.CI) throw new Error(`CI must install ${missing.join(', ')}: see .ci/run.`);
  return missing.length > 0;
}

/** A public data set, which the repository does not hold: under BENCH_DATA, or `../shared/data`. */
export function dataSet(name) {
  const path = join(process.env.BENCH_DATA ?? join(installRoot, '../shared/data'), name);
  return existsSync(path) ? path : undefined;
}
