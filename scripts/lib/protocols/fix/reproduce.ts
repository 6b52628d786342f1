// The Reproduce phase: code sees the bug fail. With no reproducer, one call writes it. Either way it is then frozen.
import type { Match } from '../../blackboard/search/search.ts';
import { approveCommands } from '../../change/approve.ts';
import type { Trees } from '../../change/commands.ts';
import { type FrozenReproducer, seeItFail } from '../../change/reproducer.ts';
import { permit, sandboxObstacle, setupRefusal, type Trust } from '../../change/trust.ts';
import { type ApprovedChecks, brokenTool, runTools } from '../../change/verify.ts';
import { openWorktree } from '../../change/worktree.ts';
import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import { quoted, someOf } from '../../report/gist.ts';
import { action, all, type Flow, within } from '../../run/flow.ts';
import { writeFiles } from '../../workspace/trees.ts';
import { linkFor } from './fix.ts';
import { type FailedCall, type Fixer, isOutOfCalls, nameOf, type Outcome } from './ladder.ts';
import type { WithMemory } from './memory.ts';
import type { Setting } from './start.ts';
import { type Draft, type Fault, writeTest } from './write-test.ts';

const OUTSIDE =
  'Run these outside any sandbox, in throwaway worktrees? They will run the code that models write for this fix.';

/** What every fix is held to, and what its fixer is told. */
export interface Task extends Omit<Setting, 'checks'> {
  checks: ApprovedChecks;
  reproducer: FrozenReproducer;
  assertion: string;
  /** Bugs in memory with this failure, or in the code that it touches. */
  similar: Match[];
  /** From the reproducer's author: what it saw, and a suite in case the project's own cannot run. */
  notes?: string;
  spareSuite?: string;
  brokenLint?: Fault;
  /** A worktree that stands ready for the first try. */
  ready?: string;
}

/** Why there is nothing to fix against. */
export interface Miss extends Fault {
  outcome: Exclude<Outcome, 'fixed' | 'disputed'>;
  next?: string;
}

type Seen = { task: Task; miss?: undefined } | { task?: undefined; miss: Miss };

/** Nothing if no reproducer was given. */
export function* runGiven(setting: Setting): Flow<(Seen & { failed: FailedCall[] }) | undefined> {
  const { base, repro, files } = setting;
  if (!repro) return undefined;
  const tree = files ? yield* action('files', ({ project }) => writeFiles(project, base, files)) : base;
  const [seen, ready] = yield* all([
    see(setting, { repro, tree, files: Object.keys(files ?? {}) }),
    openWorktree('worktree', 'try-1', tree, linkFor(setting.fixers)),
  ]);
  if (!seen.task || seen.task.reproducer.frozen.tree !== tree) return { ...seen, failed: [] };
  return { task: { ...seen.task, ready }, failed: [] };
}

/** A seat that fails is passed over. A test that does not show the bug, or breaks the lint, goes back to its author once. */
export function* haveItWritten(setting: WithMemory<Setting>): Flow<Seen & { failed: FailedCall[] }> {
  const folder = yield* openWorktree('worktree', 'try-1', setting.base, linkFor(setting.fixers));
  const failed: FailedCall[] = [];
  let first: Seen | undefined;
  for (let number = 1; !isOutOfCalls(failed) && failed.length < setting.fixers.length; number++) {
    const fixer = setting.fixers[failed.length] ?? null;
    const last = first?.task?.brokenLint ?? first?.miss;
    const tried = yield* within(`try-${number}`, writeAndSee(setting, fixer, folder, last));
    if ('failure' in tried) failed.push(tried);
    else if (first || tried.isFinal || (tried.task && !tried.task.brokenLint)) return { ...tried, failed };
    else first = tried;
  }
  return { failed, miss: { outcome: 'unresolved', reason: 'No model wrote a reproducer.' } };
}

function* writeAndSee(
  setting: WithMemory<Setting>,
  fixer: Fixer,
  folder: string,
  last?: Fault,
): Flow<FailedCall | (Seen & { isFinal?: boolean })> {
  const written = yield* writeTest(setting, fixer, folder, last);
  if ('failure' in written) return { fixer, name: nameOf(fixer), ...written };
  const { draft, touched, words } = written;
  if (!draft) {
    const lack = touched.length > 0 ? 'wrote no test that code knows how to run' : 'wrote no test';
    const reason = `${nameOf(fixer)} ${lack}, and says: ${words}`;
    return { miss: { outcome: 'not_reproduced', reason }, isFinal: touched.length === 0 };
  }
  const refusal = yield* within('setup', setupRefusal(setting.trust, setting.checks.setup, touched, folder));
  if (refusal) return unproven(refusal);
  return yield* see({ ...setting, checks: { ...setting.checks, suite: setting.checks.suite ?? draft.suite } }, draft);
}

function* see(setting: Setting, draft: Draft, trust: Trust = setting.trust): Flow<Seen & { isFinal?: boolean }> {
  const { base, timeout, expect = draft.expect ?? '' } = setting;
  const where = draft.folder ? `, in ${draft.folder}` : ', as its review shows it';
  const why = draft.files.length > 0 ? `${OUTSIDE} A model wrote ${someOf(draft.files)}${where}.` : OUTSIDE;
  const permitted = yield* permit('approval', trust, why, { repro: draft.repro, ...setting.checks });
  if (!permitted)
    return { ...unproven('The commands were not approved.', 'Start again to be asked again.'), isFinal: true };

  const { repro, ...approved } = permitted;
  const checks = { ...approved, timeout, reuse: true };
  const flaky = Boolean(setting.flaky || draft.flaky);
  const seen = yield* seeItFail('run', checks, { ...draft, base, repro, expect, flaky, glance: true });
  const { reproducer, reason, obstacle, output = '', similar = [] } = seen;

  const lack = trust === 'sandbox' && !(reproducer && setting.expect) && sandboxObstacle(output);
  if (lack) {
    if (!setting.attended) return { ...unproven(lack.problem, lack.cure), isFinal: true };
    // A user who declines is saying that this failure is the bug.
    const leave = yield* approveCommands(
      'leave',
      `${lack.problem} ${why}`,
      { repro, ...setting.checks },
      { afresh: true, optional: true },
    );
    if (leave) return yield* within('outside', see(setting, draft, 'approval'));
  }
  if (!reproducer)
    return { miss: { outcome: obstacle ? 'unproven' : 'not_reproduced', reason, next: obstacle, output } };

  const brokenLint = yield* lintOn(checks, { base, tree: reproducer.frozen.tree });
  const learned = { assertion: failingAssertion(output), similar, notes: draft.notes, spareSuite: draft.suite };
  return { task: { ...setting, ...learned, trust, checks, reproducer, brokenLint } };
}

/** A frozen file that breaks the lint is beyond any fixer's reach, so its author must hear of it. */
function* lintOn(checks: ApprovedChecks, trees: Trees): Flow<Fault | undefined> {
  if (!checks.lint || trees.tree === trees.base) return undefined;
  const tools = yield* action('lint', (context) => runTools(context, { ...checks, build: undefined }, trees));
  const broken = brokenTool({ tools });
  return broken && { reason: `The reproducer's own files break ${quoted(broken.command)}.`, output: broken.output };
}

const unproven = (reason: string, next?: string): Seen => ({ miss: { outcome: 'unproven', reason, next } });
