// How much real source the gate for secrets masks: `npx tsx bench/false-masks.ts FOLDER... [--show]`.
import { readFileSync } from 'node:fs';
import glob from 'fast-glob';
import { maskShapes } from '../scripts/lib/secrets/mask.ts';

const SOURCE = '**/*.{js,mjs,cjs,ts,tsx,py,go,rs,rb,java,c,h,php,sh}';
const TEST = /(?:^|\/)(?:tests?|spec|testdata|fixtures?)\/|[._](?:test|spec)\.\w+$/;
/** Longer lines are minified or generated. */
const MAX_LINE = 300;

const show = process.argv.includes('--show');
for (const cwd of process.argv.slice(2).filter((word) => word !== '--show')) {
  const counts = { source: { lines: 0, masked: 0 }, tests: { lines: 0, masked: 0 } };
  for (const path of glob.sync(SOURCE, { cwd, followSymbolicLinks: false })) {
    const kind = TEST.test(path) ? 'tests' : 'source';
    const text = readFileSync(`${cwd}/${path}`, 'utf8');
    const kept = new Set(maskShapes(text).split('\n'));
    const lines = text.split('\n').filter((line) => line.trim() && line.length <= MAX_LINE);
    const masked = lines.filter((line) => !kept.has(line));
    counts[kind].lines += lines.length;
    counts[kind].masked += masked.length;
    if (show) for (const line of masked) console.log(`${kind} ${path}: ${line.trim()}`);
  }
  console.log(cwd, JSON.stringify(counts));
}
