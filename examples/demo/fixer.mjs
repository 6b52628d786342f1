// A scripted seat that edits. Its first fix passes the reproducer and breaks refunds; when that comes back, it mends it.
import { readFileSync, writeFileSync } from 'node:fs';

const FILE = 'src/money.js';
const sentBack = readFileSync(0, 'utf8').includes('subtracts a refund');
const [conversion, summary] = sentBack
  ? ['Math.round(Number(price) * 100)', 'Adding half a cent was wrong below zero, so toCents now rounds.']
  : ['Math.trunc(Number(price) * 100 + 0.5)', '19.99 * 100 is just under 1999, so toCents now adds half a cent.'];

writeFileSync(FILE, readFileSync(FILE, 'utf8').replace(/Math\..*(?=;)/, conversion));
console.log(summary);
