import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'tests/samples/**'],
    setupFiles: ['tests/support/setup.ts'],
    reporters: ['default', './tests/support/totals.ts'],
    // Tests mostly wait for the programs that they start, so every core gets a worker.
    maxWorkers: '100%',
    // Tests start real programs, so the limit only catches a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
