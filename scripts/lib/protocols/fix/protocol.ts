// The short path: code sees the bug fail, one model fixes it, and code proves the fix. More models come only on failure.
import { all, type Flow, within } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall } from '../../run/steps.ts';
import { compare } from './compare.ts';
import { conclude } from './conclude.ts';
import { makeFix } from './fix.ts';
import { failuresIn, isOutOfCalls, nextTries, type Try } from './ladder.ts';
import { checksAtOnce, prepareProof, proveFix } from './prove.ts';
import { haveItWritten, runGiven } from './reproduce.ts';
import { type FixInput, type Setting, start, withSeats } from './start.ts';

export const fix: Protocol<FixInput> = {
  name: 'fix',
  version: 1,
  phases: ['start', 'reproduce', 'fix', 'prove', 'compare', 'report'],

  *flow(input): Flow<Conclusion> {
    let setting = yield* within('start', start(input));
    const [given, memory] = yield* all([
      within('reproduce', runGiven(setting)),
      within('start', recall('recall', { skill: 'fix', task: input.problem, type: 'bug' })),
    ]);
    const { task, miss, failed } = given ?? (yield* within('reproduce', haveItWritten({ ...setting, memory })));
    const tries: Try[] = [...failed];

    while (task) {
      if (needsSeats(tries, setting)) setting = yield* within('start/escalation', withSeats(setting));
      const due = nextTries(tries, setting);
      if (due.length === 0) break;
      const fixes = due.map((each) => within(`fix-${each.number}`, makeFix({ ...task, memory }, each)));
      const [edits] = yield* all([all(fixes), within('prove', prepareProof(task, tries.length === failed.length))]);
      const proofs = edits.map((each) => within(`prove-${each.number}`, proveFix(task, each)));
      tries.push(...(yield* all(proofs, checksAtOnce(task))));
    }

    const disagreements = task && input.candidates > 1 ? yield* within('compare', compare(task, tries)) : [];
    return yield* within('report', conclude({ setting, task, miss, tries, disagreements }));
  },
};

/** Whether the host's subagent has had its try, and another fixer is due. */
const needsSeats = (tries: readonly Try[], setting: Setting): boolean =>
  setting.seatsLater &&
  tries.length > 0 &&
  (failuresIn(tries).length > 0 ? !isOutOfCalls(tries) : nextTries(tries, setting).some(({ reworks }) => !reworks));
