import { defineConfig } from 'vitest/config';

/** `npm run test:quick`: the rules, the readers, and one stored run of each protocol. None needs an agent CLI. */
const QUICK = [
  'tests/architecture.test.ts',
  'tests/**/*{rules,golden}.test.ts',
  'tests/{base,evidence,council/ballot}/*.test.ts',
  'tests/run/{journal,replay,stored-journals}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? QUICK : ['tests/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'tests/samples/**'],
    setupFiles: ['tests/support/setup.ts'],
    reporters: ['default', './tests/support/totals.ts'],
    // Tests mostly wait for the programs that they start, so every core gets a worker.
    maxWorkers: '100%',
    // Tests start real programs, so the limit only catches a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
