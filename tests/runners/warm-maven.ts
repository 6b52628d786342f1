// The tests have no network, so .ci/run has Maven download beforehand what the sample project needs.
import { execFileSync } from 'node:child_process';
import { removeSandboxes, sandbox } from '../support/sandbox.ts';
import { SAMPLES } from './samples.ts';

try {
  execFileSync('mvn', ['-B', '-q', 'test'], { cwd: sandbox({ files: SAMPLES.maven.files }).root, stdio: 'inherit' });
} finally {
  await removeSandboxes();
}
