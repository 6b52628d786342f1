import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findProject } from '../../scripts/lib/base/places.mjs';
import { sandbox } from '../support/sandbox.ts';

export const EXPERIENCES = '.conclave/blackboard/experiences';

export const TRACE = `TypeError: Cannot read properties of undefined (reading 'total')
    at applyCoupon (/home/ana/shop/src/cart.js:41:17)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)`;

export const bug = (fields = {}) => ({
  task_type: 'bug',
  task_description: 'Checkout crashes with a coupon',
  symptom: TRACE,
  root_cause: 'An empty cart has no summary.',
  fix: {
    summary: 'Give every cart a summary',
    files: ['src/cart.js'],
    patch: '--- a/src/cart.js\n+++ b/src/cart.js\n',
    reproducer: { command: 'node --test' },
    proof: { verdict: 'proven' },
  },
  ...fields,
});

export const council = (fields = {}) => ({
  task_type: 'council',
  task_description: 'SQLite or Postgres for the job queue?',
  domain: 'architecture',
  verdict: 'sqlite',
  votes: { claude: 'sqlite', codex: 'sqlite', gemini: 'postgres', local: null },
  ...fields,
});

/** A sandbox with the blackboard's commands at hand. */
export function board(options = {}) {
  const box = sandbox(options);
  const run = (args, more) => box.conclave(['blackboard', '--json', ...args], more);
  const json = async (...args) => (await run(args)).json;
  return {
    ...box,
    run,
    json,
    project: { ...findProject(box.root), state: join(box.home, 'state') },
    text: async (...args) => (await box.conclave(['blackboard', ...args])).stdout,
    record: (...experiences) => run(['record', '-'], { input: JSON.stringify(experiences) }),
    ids: async (...args) => (await json('list', '--limit', '5000', ...args)).experiences.map(({ id }) => id).sort(),
    files: () => readdirSync(box.path(EXPERIENCES)),
  };
}
