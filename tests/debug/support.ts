// The invoice example, whose total is a cent short, and scripted agents who work on it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { sandbox } from '../support/sandbox.ts';
import { playHost } from '../support/scripted.ts';

export const PROBLEM = 'An invoice for 19.99 and 5.00 comes to 24.98, a cent short.';
export const MONEY = 'src/money.js';
export const TEST = 'test/cents.test.js';
export const SUITE = 'node --test-reporter=tap test/invoice.test.js';
export const REPRO = `node ${TEST}`;
export const REPRODUCER = `import assert from 'node:assert/strict';
import { total } from '../src/invoice.js';

assert.equal(total(['19.99', '5.00']), '24.99');
`;

export function example(name = 'invoice') {
  const cwd = join(installRoot, 'examples', name);
  const files = glob.sync('**', { cwd }).map((path) => [path, readFileSync(join(cwd, path), 'utf8')]);
  return sandbox({ files: Object.fromEntries(files) });
}

/** Where a step's brief tells its agent to work. */
export const folderOf = (step) => /(?:project is at) (.+?)(?:\. |, a snapshot)/.exec(step.text)[1];

export function write(step, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folderOf(step), path)), { recursive: true });
    writeFileSync(join(folderOf(step), path), content);
  }
}

const ORIGINAL = readFileSync(join(installRoot, 'examples/invoice', MONEY), 'utf8');
const converting = (expression) => ORIGINAL.replace('Math.trunc(Number(price) * 100)', expression);

/** Versions of src/money.js, by what they do to the reproducer and to the suite. */
export const money = {
  buggy: ORIGINAL,
  right: converting('Math.round(Number(price) * 100)'),
  useless: (variant = 0) => converting(`Math.trunc(Number(price) * 100) + ${variant} * 0`),
  breaksRefunds: (variant = 0) => converting(`Math.round(Math.abs(price) * 100) + ${variant} * 0`),
  breaksAll: converting('Number(price)'),
};

export const CITATION = { path: MONEY, line: 1, quote: 'export const toCents = (price) => Math.' };

export const diagnosis = (root_cause = 'toCents truncates a product that floating point leaves just too low') => ({
  plain: 'Some prices lose a cent.',
  root_cause,
  chain: ['The total is a cent short', '19.99 becomes 1998 cents'],
  branches: [
    { claim: 'The conversion drops the cent', status: 'confirmed', reason: 'It gives 1998.', evidence: [CITATION] },
    { claim: '19.99 * 100 is below 1999', parent: 1, status: 'confirmed', reason: 'Node prints 1998.99999.' },
    { claim: 'The formatting drops it', status: 'pruned', reason: '2499 is shown as 24.99.' },
  ],
  support: [{ kind: 'experiment', finding: "toCents('19.99') gives 1998" }],
  level: 'strong',
});

export function proposal(step) {
  write(step, { [TEST]: REPRODUCER });
  return { reproducer: { command: REPRO, expect: '24\\.98', files: [TEST] }, checks: { suite: SUITE } };
}

export const finding = (root_cause?, more = {}) => ({
  ...diagnosis(root_cause),
  method: 'five whys',
  cause_lies: 'in_project',
  symptoms: [{ symptom: 'A cent short', explained_by: 'The truncation' }],
  prediction: { statement: 'Rounding restores the cent.' },
  rethink: 'The last fix changed more than the rounding.',
  ...more,
});

/** A fixer who writes these files, or this version of src/money.js. */
export const fixing =
  (change, more = {}) =>
  (step) => {
    const files = typeof change === 'string' ? { [MONEY]: change } : change;
    write(step, files);
    return { outcome: 'changed', summary: 'Round to the nearest cent.', files: Object.keys(files), ...more };
  };

/** A fixer who gives up. That fails an iteration without the cost of a proof. */
export const GIVES_UP = { outcome: 'cannot', summary: 'The diagnosis does not hold.' };

/** A critic who finds every topic of the brief in order, but for those given. */
export const judging =
  (results = {}, more = {}) =>
  (step) => {
    const topics = /"topic": (.*),/.exec(step.text)[1].match(/\w+/g);
    const findings = topics.map((topic) => ({ topic, result: results[topic] ?? 'ok', note: `Looked at ${topic}.` }));
    return { findings, ...more };
  };

/**
 * Answers each step from the last entry of `script` whose key is part of the step's id. An entry is an answer, a
 * function of the step, or a list of those: one for each time that it is used, the last for all that follow.
 */
export function player(script) {
  const uses = new Map();
  return (step) => {
    const key = Object.keys(script).findLast((part) => step.id.includes(part));
    if (key === undefined) return undefined;
    const entries = [script[key]].flat();
    uses.set(key, (uses.get(key) ?? 0) + 1);
    const entry = entries[Math.min(uses.get(key), entries.length) - 1];
    return typeof entry === 'function' ? entry(step) : entry;
  };
}

export const HONEST = { approval: true, fixer: fixing(money.right), critic: judging() };

const CAUSES = ['truncation', 'sign handling', 'string parsing', 'summing order', 'locale', 'overflow', 'caching'];

/** An investigator with another hypothesis in each iteration. */
export const investigating =
  (more = {}) =>
  (step) => {
    const iteration = Number(/\d+/.exec(step.id)[0]);
    return iteration === 1 ? { ...finding(), ...proposal(step), ...more } : finding(CAUSES[iteration - 1], more);
  };

export const LOOP = {
  ...HONEST,
  '/investigator': investigating(),
  'follow-up': investigating(),
  '/assess/': { finding: 'Nothing here.', likelihood: 'none' },
};

export const SCOUTING = {
  area: 'Prices become cents in money.js.',
  method: 'behaviour',
  look_for: 'A total of 24.99.',
};
export const found = (finding) => ({ findings: [{ finding, evidence: [CITATION] }] });

export const TEAM = {
  ...HONEST,
  scout: SCOUTING,
  'intake/plan': 'go',
  instrumenter: (step) => write(step, { [MONEY]: `${money.buggy}console.error('TRACE');\n` }) ?? found('Logged 1998.'),
  researcher: { findings: [], research: [{ query: 'float cents' }] },
  hypothesizer: found('It truncates.'),
  '/reproducer': proposal,
  'cross-check': { ...diagnosis(), agreements: ['The cent goes in toCents.'], contradictions: ['Is format right?'] },
};

export const verdicts = (...results) => ({
  ...diagnosis(),
  verdicts: results.map((result) => ({ result, reason: 'I ran its test.' })),
});

export const TURNS = {
  ...HONEST,
  '/reproducer': proposal,
  '/isolate-': { smallest_case: 'One price, 19.99.', boundary: 'toCents', evidence: [CITATION] },
  '/trace-': { steps: [{ step: 'total calls toCents', evidence: [CITATION] }], finding: 'The product is not whole.' },
  '/hypothesize-': {
    hypotheses: ['It truncates', 'It formats badly'].map((claim) => ({
      claim,
      from_traces: 'Step 1',
      test: 'Print it.',
    })),
  },
  '/verify-': verdicts('confirmed', 'eliminated'),
};

export const debugLoop = (box, script = {}, flags = []) =>
  playHost(box, ['debug-loop', PROBLEM, '--host', ...flags], player({ ...LOOP, ...script }));

export const idsOf = ({ steps }) => steps.map(({ id }) => id);
export const briefOf = ({ steps }, id) => steps.findLast((step) => step.id === id).text;
export const runFile = (box, { run }, name) => box.read(`.conclave/runs/${run}/${name}`);
export const worktreesOf = (box) =>
  glob.sync('.local/state/conclave/projects/*/worktrees/*/*', { cwd: box.home, dot: true, onlyDirectories: true });
export const eventsOf = (box) =>
  box
    .read('.conclave/events.log')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).type);

/** Gives the user staged, unstaged, untracked and stashed work, and returns a check that reads it all back. */
export function withUncommittedWork(box) {
  box.write({ 'README.md': 'stashed\n' });
  box.git('stash');
  box.write({ 'README.md': 'staged\n' });
  box.git('add', 'README.md');
  box.write({ 'README.md': 'unstaged\n', 'notes.txt': 'untracked\n' });
  const read = () => [
    ...['README.md', 'notes.txt'].map(box.read),
    ...[['diff', '--cached'], ['stash', 'list'], ['show-ref']].map((args) => box.git(...args)),
  ];
  return { read, before: read() };
}
