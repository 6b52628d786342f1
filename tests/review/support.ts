// A small project on a branch that breaks it, and reviewers whose answers a test can change between reviews.
import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';

const pay = (factor) => `exports.pay = function pay(euros) {
  if (euros <= 0) throw new Error('no amount');
  return Math.round(euros * ${factor});
};
`;
export const PAY = { base: pay('10 * 10'), broken: pay(10), fixed: pay(100) };

export const testOf = (name, body, module = 'pay') => ({
  path: `test/${name}.test.js`,
  content: `const assert = require('node:assert');\nconst it = require('../src/${module}.js');\n${body}\n`,
  command: `node test/${name}.test.js`,
});

export const IDLE_TEST = testOf('idle', 'assert.ok(it.pay);');
export const FACTOR = {
  path: 'src/pay.js',
  line: 3,
  quote: 'return Math.round(euros * 10);',
  severity: 'high',
  title: 'Euros become cents by the wrong factor',
  test: testOf('cents', 'assert.strictEqual(it.pay(2), 200);'),
};
export const UNTESTED = { ...FACTOR, test: undefined };
export const ZERO = {
  path: 'src/pay.js',
  line: 2,
  quote: "if (euros < 0) throw new Error('no amount');",
  severity: 'medium',
  title: 'Zero is accepted',
  test: testOf('zero', 'assert.throws(() => it.pay(0));'),
};

/** Gives `findings` for a diff, `retest` for tests that came back, and `verdict` on whatever it is asked about. */
function reviewer({ brief, data }) {
  const { findings = [], retest = [], verdict = 'confirmed', raw, fails } = data;
  if (fails) throw new Error(fails);
  if (brief.includes('### Diff')) return raw ?? { findings };
  if (brief.includes('### Your findings')) return { findings: retest };
  const ids = verdict ? brief.match(/(?<=- id: )F\d+/g) : [];
  return { opinions: ids.map((id) => ({ id, verdict, reason: 'Traced.' })) };
}

export function payments({ files = {}, sandboxed = false, programs = [], keys = ['a', 'b'] } = {}) {
  const box = sandbox({
    files: { 'src/pay.js': PAY.base, ...files },
    programs: [...programs, ...(sandboxed ? ['bwrap'] : [])],
  });
  box.git('checkout', '-qb', 'euros');
  box.write({ 'src/pay.js': PAY.broken });
  box.commit('Simplify the amount');
  const seats = {};
  const script = (answers) => {
    for (const key of keys) seats[key] = addSeat(box, key, reviewer, { data: answers[key] ?? {} });
  };
  script({});
  const args = ['review', 'main', '--seats', keys.join()];
  return {
    box,
    seats,
    args,
    script,
    /** With `briefs`, those that this review sent, by seat. */
    async review(...more) {
      const before = keys.map((key) => seats[key].briefs().length);
      const { code, json, stderr } = await box.conclave([...args, '--json', ...more]);
      const briefs = Object.fromEntries(keys.map((key, at) => [key, seats[key].briefs().slice(before[at])]));
      return { ...json, code, stderr, briefs };
    },
    push(entries) {
      box.write(entries);
      box.commit();
    },
  };
}
