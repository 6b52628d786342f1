// The Fix phase: a fixer edits in a worktree of its own. What it leaves there is its patch, and its words are a summary.
import { clip } from '../../base/text.ts';
import { type Change, edit } from '../../change/edit.ts';
import { openWorktree, withoutRoot } from '../../change/worktree.ts';
import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import { gist } from '../../report/gist.ts';
import { type AgentFailure, type AgentStep, failureOf } from '../../run/agent.ts';
import type { Flow } from '../../run/flow.ts';
import { voter } from '../../run/players.ts';
import type { Assignment, Candidate, Fixer } from './ladder.ts';
import { lessonsFrom, type WithMemory } from './memory.ts';
import type { Task } from './reproduce.ts';
import type { Setting } from './start.ts';

const MAX_SUMMARY = 600;
const MAX_QUOTED_PATCH = 3000;
/** Of a long log, its head and its end are quoted, each to this length, and its first failure. */
const LOG_PART = 6000;

export interface Edit extends Assignment {
  folder: string;
  change: Change;
  summary: string;
  failure?: AgentFailure;
}

export function* makeFix(task: WithMemory<Task>, assignment: Assignment): Flow<Edit> {
  const { number, fixer, reworks, told } = assignment;
  const { repro, frozen } = task.reproducer;
  const { suite, lint, build } = task.checks;
  const kept = number === 1 ? task.ready : reworks?.folder;
  const folder = kept ?? (yield* openWorktree('worktree', `try-${number}`, frozen.tree, linkFor([fixer])));

  const editTask = { base: task.base, folder, frozen, start: frozen.tree };
  const { change, outcome } = yield* edit('fixer', editTask, () =>
    stepFor(task, fixer, {
      role: 'fixer',
      task: 'fix/fix',
      values: { again: Boolean(reworks), rivals: task.candidates > 1 },
      material: {
        'How the reproducer fails': !reworks && task.assertion,
        "What the reproducer's author saw": !reworks && task.notes,
        'What failed on your fix': reworks && whatFailed(task, reworks),
        'Commands that you may run': { reproducer: repro, suite, lint, build },
        'Frozen files': frozen.paths.slice(0, 20),
        'What did not work': told.map((each) => ({ ...whatFailed(task, each), diff: quotedPatch(each, told) })),
        'Similar bugs in memory': !reworks && lessonsFrom([...task.similar, ...task.memory.matches]),
      },
      answer: { read: (text) => ({ value: text }) },
      continues: reworks && `fix-${reworks.number}/fixer`,
    }),
  );
  const failure = outcome.ok ? undefined : failureOf(outcome);
  return { ...assignment, folder, change, summary: gist(outcome.text, MAX_SUMMARY), failure };
}

/** A step for this very fixer, with what each is told. The ladder replaces one that fails, so nobody stands in. */
export const stepFor = <T>(
  setting: WithMemory<Omit<Setting, 'checks'>>,
  fixer: Fixer,
  step: AgentStep<T>,
): AgentStep<T> => ({
  ...step,
  player: voter(fixer),
  // It has no diagnosis to lean on, and a weaker model's failed try costs more than it saves.
  tier: 'planning',
  timeout: setting.seatTimeout,
  material: {
    'The problem': shortened(withoutRoot(setting.root, setting.problem)),
    "The project's constraints": setting.memory.constraints,
    ...step.material,
  },
});

/** Packages are copied, unless all who will work there are kept from changing them. */
export const linkFor = (fixers: readonly Fixer[]): { link: boolean } => ({
  link: fixers.every((fixer) => fixer?.edits === 'sandboxed'),
});

export const forBrief = ({ root }: Pick<Setting, 'root'>, output?: string): string | undefined =>
  output && withoutRoot(root, failingAssertion(output));

const whatFailed = (task: Task, { summary, reason, failing }: Candidate): object => ({
  tried: summary,
  failed_because: reason,
  output: forBrief(task, failing?.output),
});

/** A reworked try's diff is part of the next one's. */
const quotedPatch = (tried: Candidate, told: Candidate[]): string | undefined =>
  told.some(({ reworks }) => reworks === tried) ? undefined : clip(tried.diff, MAX_QUOTED_PATCH) || undefined;

const shortened = (problem: string): string =>
  problem.length <= 3 * LOG_PART
    ? problem
    : [problem.slice(0, LOG_PART), failingAssertion(problem), problem.slice(-LOG_PART)].join('\n[lines left out]\n');
