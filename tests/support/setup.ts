import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeSandboxes, sandbox } from './sandbox.ts';

fc.configureGlobal({ seed: 20_261_225, numRuns: 200 });

// Code that a test calls in its own process must not reach the developer's folders or git settings either.
const { env } = sandbox({ git: false });
for (const name of Object.keys(process.env).filter((each) => /^(XDG_|GIT_|CONCLAVE_|CLAUDE)/.test(each))) {
  delete process.env[name];
}
process.env.REAL_HOME ??= process.env.HOME;
process.env.HOME = env.HOME;

afterAll(removeSandboxes);
