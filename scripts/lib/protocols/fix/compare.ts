// The Compare phase: each proven candidate's tests run on the others.
import { crossTest, type Disagreement } from '../../change/rank.ts';
import { permit } from '../../change/trust.ts';
import { action, all, type Flow, note, within } from '../../run/flow.ts';
import { findCommands } from '../../runners/find-commands.ts';
import { type Candidate, candidatesIn, isClean, isProven, type Try } from './ladder.ts';
import { checksAtOnce } from './prove.ts';
import type { Task } from './reproduce.ts';

export function* compare(task: Task, tries: readonly Try[]): Flow<Disagreement[]> {
  const proven = candidatesIn(tries).filter(isProven);
  if (proven.length < 2 || !proven.some(isClean)) return [];
  const runs = proven.map((author) => within(`try-${author.number}`, runTestsOf(task, author, proven)));
  return (yield* all(runs, checksAtOnce(task))).flat();
}

function* runTestsOf(task: Task, author: Candidate, proven: Candidate[]): Flow<Disagreement[]> {
  const base = task.reproducer.frozen.tree;
  const { repro } = yield* action('tests', ({ project }) => findCommands(project, { base, tree: author.change.tree }));
  // The suite is approved already, and spares the user another question.
  const wanted = task.trust === 'approval' && task.checks.suite ? null : repro;
  const why = `Run the tests that ${author.name} wrote on the other fixes?`;
  const command = (yield* permit('approval', task.trust, why, { tests: wanted }))?.tests ?? task.checks.suite;
  if (command)
    return yield* action('run', (context) =>
      crossTest(context, task.checks, { base, command, author, rivals: proven }),
    );
  yield* note('notice', `No command is known that runs the tests of ${author.name}, so they count for nothing.`);
  return [];
}
