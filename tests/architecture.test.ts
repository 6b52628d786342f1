import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { installRoot } from '../scripts/lib/base/places.mjs';

/** From the top down. A folder may import from itself and from those after it. */
const LAYERS = `doctor cli upkeep dashboard
  protocols/cdo protocols/cdo-debug protocols/implement protocols/planning protocols/war-room protocols/debug-loop
  protocols/debugging protocols/fix protocols/review protocols/council
  change run proof runners blackboard seats sandbox evidence report secrets workspace process base`.split(/\s+/);

const sources = glob.sync(['scripts/**/*.{ts,mjs}', 'hooks/**/*.mjs'], { cwd: installRoot }).map((path) => {
  const text = readFileSync(`${installRoot}/${path}`, 'utf8');
  const imports = [
    ...text.matchAll(/(?:^(?:import|export|})[^'\n]*from |await import\(|requireBuiltin\()'([^']+)'/gm),
  ].map((match) => match[1]);
  return { path, imports: imports.map((name) => (name.startsWith('.') ? posix.join(path, '..', name) : name)) };
});

const layerOf = (path) => /^scripts\/lib\/((?:protocols\/)?[^/]+)\//.exec(path)?.[1];
const importers = (pattern) =>
  sources.filter(({ imports }) => imports.some((name) => pattern.test(name))).map(({ path }) => path);

test('imports point one way', () => {
  const upward = sources.flatMap(({ path, imports }) => {
    const rank = LAYERS.indexOf(layerOf(path));
    if (layerOf(path) && rank < 0) return `${path} is in no layer`;
    return imports
      .filter((name) => layerOf(name) && LAYERS.indexOf(layerOf(name)) < rank)
      .map((name) => `${path} > ${name}`);
  });
  expect(upward).toEqual([]);
});

test('no library file imports a command', () => {
  expect(importers(/^scripts\/[^/]+\.ts$/)).toEqual([]);
});

test('one module starts processes, beside the launcher that must work before it is built', () => {
  const outside = importers(/^(execa|node:child_process)$/).filter(
    (path) => !/^scripts\/(lib\/process|launcher)\//.test(path),
  );
  expect(outside).toEqual([]);
});

test('gray-matter has one wrapper', () => {
  expect(importers(/^gray-matter$/)).toEqual(['scripts/lib/base/yaml.ts']);
});

test('plain JavaScript needs no build and no dependency', () => {
  const plain = sources.filter(({ path }) => path.endsWith('.mjs'));
  expect(plain.flatMap(({ imports }) => imports.filter((name) => !/^node:|\.mjs$/.test(name)))).toEqual([]);
});
