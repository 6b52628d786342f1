// With an empty cache, Go first compiles its standard library, on each side. The user's cache holds their other
// projects, and a shared one could be poisoned, so each sandbox gets a copy of one that only our own test has filled.
import { cpSync, existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { writeText } from '../base/files.ts';
import { cacheFolder, folderKey, stateFolder } from '../base/places.mjs';
import { exclusively } from '../process/lock.ts';
import { runProcess } from '../process/run.ts';

const TIMEOUT_MS = 600_000;
const SOURCES = {
  'go.mod': 'module warm\n',
  'warm_test.go': 'package warm\n\nimport "testing"\n\nfunc TestWarm(*testing.T) {}\n',
};

export async function copyGoCache(target: string, signal?: AbortSignal): Promise<void> {
  const go = which.sync('go', { nothrow: true });
  if (!go) return;
  const folder = join(cacheFolder(), 'go', folderKey(`${realpathSync(go)}-${statSync(go).mtimeMs}`));
  const [cache, receipt] = [join(folder, 'cache'), join(folder, 'filled')];
  await exclusively(join(stateFolder(), 'go-cache.lock'), async () => {
    if (existsSync(receipt)) return;
    for (const [name, text] of Object.entries(SOURCES)) writeText(join(folder, 'source', name), text);
    const { PATH, GOROOT, CGO_ENABLED } = process.env;
    const env = { PATH, GOROOT, CGO_ENABLED, HOME: folder, GOCACHE: cache, GOTOOLCHAIN: 'local', GOWORK: 'off' };
    const options = { cwd: join(folder, 'source'), env, timeoutMs: TIMEOUT_MS, signal };
    if ((await runProcess(go, ['test'], options)).code === 0) writeText(receipt, '');
  });
  if (existsSync(receipt)) cpSync(cache, target, { recursive: true });
}
