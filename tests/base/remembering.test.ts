import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { listPaths } from '../../scripts/lib/base/files.ts';
import { together } from '../../scripts/lib/base/once.ts';
import { cacheFolder, installRoot } from '../../scripts/lib/base/places.mjs';
import { readShipped } from '../../scripts/lib/base/shipped.ts';
import { parseYaml } from '../../scripts/lib/base/yaml.ts';

test('callers of one turn share a look, which sees all that happened before the last of them asked', async () => {
  let state = 'old';
  const look = vi.fn(() => state);
  const current = together(look);

  const first = current('key');
  state = 'new';
  expect(await Promise.all([first, current('key')])).toEqual(['new', 'new']);
  expect(look).toHaveBeenCalledTimes(1);

  state = 'newer';
  expect(await current('key')).toBe('newer');
});

test('a shipped file is parsed once, and again if its copy is of another text or damaged', () => {
  const path = join(installRoot, 'registry/runners/go.yaml');
  const parse = vi.fn(parseYaml);
  const data = readShipped(path, parse);
  expect(readShipped(path, parse)).toEqual(data);
  expect(parse).toHaveBeenCalledTimes(1);

  const [copy] = listPaths(join(cacheFolder(), 'parsed/registry/runners'));
  for (const content of [JSON.stringify({ text: 'manifests: []', data: { manifests: [] } }), '{']) {
    writeFileSync(copy, content);
    expect(readShipped(path, parse)).toEqual(data);
  }
  expect(parse).toHaveBeenCalledTimes(3);
});
