// A small shop, and debaters, builders and a reviewer who all do well unless a test says otherwise.
import { sandbox } from '../support/sandbox.ts';
import { playHost } from '../support/scripted.ts';

export const PLAN = '.claude/plans/coupons.md';

export const shop = (options = {}) =>
  sandbox({
    files: {
      'src/cart.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
      'tests/cart.test.js':
        "require('node:test')('adds up', () => require('node:assert').equal(require('../src/cart.js').total([1, 2]), 3));\n",
      'README.md': '# Shop\n',
    },
    ...options,
  });

export const cited = [{ path: 'src/cart.js', line: 1, quote: 'exports.total = (prices) =>' }];
export const stance = (id, taken = 'keep') => ({ id, stance: taken, reason: `Reason to ${taken} ${id}.`, size: 'S' });
export const stances = (first = 'keep', second = 'keep') => ({
  items: [stance('M1', first), stance('M2', second)].map((item) => ({ ...item, creep_risk: 'low' })),
});

export const proposal = {
  problem: 'Shoppers cannot use the codes that we mail them.',
  users: 'Returning shoppers.',
  must_haves: [
    { requirement: 'A valid code takes a tenth off the total', because: 'that is the offer', evidence: cited },
    { requirement: 'The cart shows the saving', because: 'shoppers must see that it worked' },
  ],
  nice_to_haves: [{ requirement: 'Codes expire', cut_if: 'it needs a scheduler' }],
  exclusions: ['No stacking of codes'],
  success_metrics: ['One order in ten uses a code'],
};

export const task = (id, layer, serves, paths, after = []) => ({
  ...{ id, layer, serves, paths, after },
  title: `Build part ${id}`,
  size: 'M',
  confidence: 'high',
});

export const design = {
  decision: 'A pure function beside the cart.',
  why: 'The total is computed in one place.',
  evidence: cited,
  api: ['`discount(total)`'],
  tasks: [task('T1', 'backend', ['M1'], ['src/coupon.js', 'tests/']), task('T2', 'frontend', ['M2'], ['web/**'])],
  criteria: [
    {
      must_have: 'M1',
      text: '100 becomes 90',
      command: `node -e "process.exit(require('./src/coupon.js')(100) - 90)"`,
    },
    { must_have: 'M2', text: 'The page names the saving', command: 'grep -q saved web/cart.html' },
  ],
  suite: 'node --test --test-reporter=tap',
  risks: ['Codes can be guessed.'],
  confidence: 'high',
};

const RISKS = ['R1', 'R2', 'R3', 'R4', 'R5', 'R6'];
const claim = (text) => ({ claim: text });
export const defence = (taken = {}, confidence = 'high') => ({
  replies: RISKS.map((id) => stance(id, taken[id] ?? 'accept')),
  confidence,
});
export const judgement = (unsatisfied = [], rest = {}) => ({
  replies: RISKS.map((id) => ({ id, satisfied: !unsatisfied.includes(id), reason: 'I have weighed it.' })),
  kill_criteria: ['Prices turn out to be computed in the browser'],
  ...{ recommendation: 'build', reason: 'It is small.', confidence: 'medium', ...rest },
});
export const review = (rest = {}) => ({ confidence: 'high', recommendation: 'build', reason: 'It is small.', ...rest });

/** By step, each with words of its task by which a seat can tell it. */
export const DEBATE = {
  'scout/survey': [
    'about to be planned',
    {
      stack: 'Node',
      stage: 'prototype',
      auth: 'none',
      findings: [{ kind: 'model', what: 'Sums the cart.', evidence: cited }],
    },
  ],
  'round-1/proposal': ['Propose at most', proposal],
  'round-1/architect': ['counter-scope', { ...stances(), exclusions: ['No gift cards', 'no stacking of codes.'] }],
  'round-1/advocate': ['your cut list', stances()],
  'round-1/moderator': ['verdict of round 1', { verdict: 'Both are locked.', items: ['No gift cards'] }],
  'advice/design-thinker': ['the design thinker', { user_needs: ['To trust the price'], ux_goals: ['One field'] }],
  'advice/design-critic': ['the design critic', { critique: ['It forgets mistyped codes'] }],
  'advice/go-to-market': [
    'go-to-market expert',
    { positioning: 'Thanks for returning', discovery: ['Mail'], launch_order: ['Staff'] },
  ],
  'round-2/design': ['Code checks these', design],
  'round-2/manager': ['against its users', review()],
  'round-2/advocate': ['Look for hidden', review()],
  'round-2/moderator': ['verdict of round 2', { verdict: 'The design stands.' }],
  'round-3/attack': [
    'Give three ways',
    {
      failures: ['Codes leak.', 'Rounding is off.', 'Nobody finds the field.'].map(claim),
      ...{
        creep: claim('Expiry will follow.'),
        cost: claim('It is low.'),
        against_building: claim('Cut prices instead.'),
      },
    },
  ],
  'round-3/manager': ["the advocate's challenges", defence()],
  'round-3/architect': ["the advocate's challenges", defence()],
  'round-3/judgement': ['ends with your word', judgement()],
  'round-3/moderator': ['verdict of round 3', { verdict: 'The risks are bearable.' }],
};

/** A seat's script, with `Object.values(DEBATE)` as its data. */
export const debater = ({ brief, data }) => data.find(([sign]) => brief.split('## Material')[0].includes(sign))[1];

/** Plays `script[step.id]` where there is one: an answer, or a function of the step. */
export const scripted = (script, usual) => (step) => {
  const given = step.id in script ? script[step.id] : usual(step);
  return typeof given === 'function' ? given(step) : given;
};

export const debating = (script = {}) =>
  scripted(script, ({ id }) => (id === 'decision/user' ? 'approve' : DEBATE[id]?.[1]));

export const plan = (box, args, script = {}, flags = []) =>
  playHost(box, ['planning', args, '--host', ...flags], debating(script));

export const stepOf = ({ steps }, id) => steps.findLast((step) => step.id === id);

/** The blocks of a finished run's verdict, with its facts by label. */
export async function verdictOf(box, run) {
  const { blocks } = (await box.conclave(['report', run, '--json'])).json.report.verdict;
  const all = (type, key) => blocks.flatMap((block) => (block.type === type ? block[key] : []));
  return { facts: Object.fromEntries(all('facts', 'facts')), rows: all('table', 'rows'), items: all('list', 'items') };
}

export const events = (box, prefix) =>
  box
    .read('.conclave/events.log')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type.startsWith(prefix));

export const COUPON = 'module.exports = (total) => total * 0.9;\n';
export const PAGE = '<p>You saved a tenth.</p>\n';
export const done = { status: 'done', summary: 'Built it.' };

export const inspection = (rest = {}) => ({
  must_haves: ['M1', 'M2'].map((id) => ({ id, verdict: 'met', reason: 'It is there.', evidence: cited })),
  exclusions: ['X1', 'X2'].map((id) => ({ id, verdict: 'kept', reason: 'No sign of it.' })),
  ...rest,
});

/** A builder's step that writes these files. */
export const writes =
  (box, files, answer = done) =>
  () => {
    box.write(files);
    return answer;
  };

export const building = (box, script = {}) =>
  scripted(script, ({ id, role }) => {
    if (role === 'inspector') return inspection();
    if (id.includes('/code/')) return { findings: [], opinions: [] };
    const usual = {
      'build/T1': writes(box, { 'src/coupon.js': COUPON }),
      'build/T2': writes(box, { 'web/cart.html': PAGE }),
    };
    return id === 'lock/commands' ? true : usual[id];
  });

export const build = (box, script = {}, flags = []) =>
  playHost(box, ['implement', 'coupons', '--host', ...flags], building(box, script));
