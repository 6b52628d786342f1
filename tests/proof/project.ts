import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/sandbox.ts';

export const BUGGY = 'exports.add = (a, b) => a - b;\nexports.double = (a) => a * 2;\n';
export const FIXED = BUGGY.replace('a - b', 'a + b');
/** A change that mends nothing. */
export const IDLE = `${BUGGY}// Looked at.\n`;

export const check = (from = '../src/math.js') =>
  `const { add } = require('${from}');\nif (add(2, 3) !== 5) throw new Error('wrong sum: ' + add(2, 3));\n`;

export const REPRO = 'node tests/add.js';

/** A committed project whose `add` subtracts, with a reproducer for it. */
export const buggyProject = (files = {}, options = {}) =>
  provable(sandbox({ files: { 'src/math.js': BUGGY, 'tests/add.js': check(), ...files }, ...options }));

/** The same, with the fix in the working tree. */
export function fixedProject(files = {}, options = {}) {
  const box = buggyProject(files, options);
  box.write({ 'src/math.js': FIXED });
  return box;
}

export function provable(box) {
  const projects = join(box.home, '.local/state/conclave/projects');
  const inside = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
  return Object.assign(box, {
    async prove(repro = REPRO, flags = [], options = {}) {
      const { json, code } = await box.conclave(['prove', '--json', '--repro', repro, ...flags], options);
      return { ...json, code };
    },
    worktrees: () => inside(projects).flatMap((project) => inside(join(projects, project, 'worktrees'))),
  });
}

/** A shell condition that holds on the runs of it with these numbers, counted across worktrees. */
export function onRuns(box, name, numbers) {
  const log = join(box.top, name);
  return `{ echo >> ${log}; case $(($(wc -l < ${log}))) in ${numbers.join('|')}) true;; *) false;; esac; }`;
}

/** A node:test file that has `add` and `double` at hand. */
export const nodeTests = (...lines) =>
  [
    "const test = require('node:test'), { add, double } = require('../src/math.js');",
    "const { equal, throws } = require('node:assert');",
    ...lines,
  ].join('\n');
