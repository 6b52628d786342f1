// A test that needs a database or a key fails on both sides in the sandbox, whatever the fix does.
import { quoted } from '../../report/gist.ts';
import { sandboxSymptom } from '../../sandbox/symptom.ts';
import type { Proof } from '../types.ts';

type Findings = Pick<Proof, 'verdict' | 'reason' | 'next' | 'output' | 'suite' | 'notes'>;

const WAY_OUT = 'Once you have read the commands and the code that they run, run them outside it.';

/** The findings of a proof in the sandbox, saying so where the sandbox may be what failed. */
export function allowingForSandbox<Found extends Findings>(found: Found, expect: string | undefined): Found {
  const { verdict, output, suite, notes } = found;
  const symptom = sandboxSymptom(output.base?.output) && sandboxSymptom(output.fix?.output);
  // With --expect, the user has said which failure is the bug.
  if (verdict === 'not_fixed' && symptom && !expect) {
    const reason = `Both sides seem to fail only because the sandbox has no network, service or key: ${quoted(symptom)}.`;
    const next = `${WAY_OUT} That is prove without --sandbox. If this failure is the bug, name it with --expect.`;
    return { ...found, verdict: 'inconclusive', reason, next };
  }
  const failed = [verdict !== 'proven' && verdict !== 'regressed' && output.base, suite?.base].filter(
    (run) => run && !run.passed,
  );
  if (failed.length === 0) return found;
  const errorLine = failed.map((run) => run && sandboxSymptom(run.output)).find(Boolean);
  const note = errorLine
    ? `Some tests may fail on the base only because the sandbox has no network, service or key: ${quoted(errorLine)}.`
    : 'The tests ran in the sandbox, where any that need the network, a service or a key fail on both sides.';
  return { ...found, notes: [...notes, `${note} ${WAY_OUT}`] };
}
