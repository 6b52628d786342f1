import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readText, writeText } from './files.ts';
import { cacheFolder, installRoot } from './places.mjs';

/**
 * Parses one of Conclave's own files into plain data. A YAML parser that has just started is far slower
 * than JSON's, so the data is kept in the cache beside the text that gave it.
 */
export function readShipped<Data>(path: string, parse: (text: string, source: string) => Data): Data {
  const text = readText(path);
  const copy = join(cacheFolder(), 'parsed', `${relative(installRoot, path)}.json`);
  try {
    const kept = JSON.parse(readFileSync(copy, 'utf8'));
    if (kept.text === text) return kept.data;
  } catch {
    // There is no copy yet, or it is damaged.
  }
  const data = parse(text, path);
  try {
    writeText(copy, JSON.stringify({ text, data }));
  } catch {
    // A full or read-only cache costs speed alone.
  }
  return data;
}
