// One round on one pinned tree: the commands by code, then the plan by a fresh model, and the code by a review.

import { clip } from '../../base/text.ts';
import { passingWithout, runOn, suiteBeforeAndAfter } from '../../change/commands.ts';
import { pathsBetween } from '../../change/worktree.ts';
import type { CommandResult, SuiteComparison } from '../../proof/types.ts';
import { someOf } from '../../report/gist.ts';
import { action, all, budget, type Flow, note, within } from '../../run/flow.ts';
import { type Players, playerFor } from '../../run/players.ts';
import { emit, snapshot as takeSnapshot } from '../../run/steps.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { diffTrees } from '../../workspace/trees.ts';
import { isWorkflowFile, unescaped } from '../planning/plan/file.ts';
import { allows, planAllows } from '../planning/plan/paths.ts';
import { CALLS_A_REVIEWER, holdReview, openReview, type TreeReview } from '../review/review-trees.ts';
import type { Review } from '../review/round.ts';
import { acceptanceCommands, settingsFor } from './commands.ts';
import { look } from './edits.ts';
import { askInspector, type Judgement } from './inspector.ts';
import { RUNS_OWN_FOLDERS } from './other-runs.ts';
import { breaksSuite } from './rules.ts';
import type { Build } from './state.ts';

const MAX_SHOWN_DIFF = 100_000;

export interface Checks {
  snapshot: Snapshot;
  /** The files that this plan's builders changed, in this run or an earlier one. */
  paths: string[];
  /** The approved setup, if it may run on this tree. */
  setup?: string;
  /** Those that were run. */
  commands: CommandResult[];
  /** Those of them that pass without the change too. */
  idle: string[];
  suite: SuiteComparison | null;
}

export interface Inspection extends Pick<Checks, 'commands' | 'idle' | 'suite'> {
  /** Null if nothing was checked. */
  tree: string | null;
  /** The inspector's, if it gave one. */
  judgement: Judgement | null;
  /** Null if none was held on this tree. */
  review: TreeReview | null;
  /** Tells the builders' steps and the plan that those two were of. */
  subject: string;
  /** The files that no longer are as they were checked. */
  changedSince: string[];
}

export const UNINSPECTED: Inspection = {
  ...{ tree: null, commands: [], idle: [], suite: null },
  ...{ judgement: null, review: null, subject: '', changedSince: [] },
};

export function* check(name: string, build: Build): Flow<Checks> {
  const snapshot = yield* takeSnapshot(`${name}/snapshot`);
  const trees = { base: build.edits.unbuilt, tree: snapshot.tree };
  const paths = yield* changesBetween(`${name}/changes`, build, trees.base, trees.tree);
  const settings = yield* settingsFor(name, build, paths);
  const wanted = acceptanceCommands(build, build.file.plan.criteria);
  const commands = yield* action(`${name}/acceptance`, (context) => runOn(context, settings, trees.tree, wanted));
  const passing = wanted.filter((_, at) => commands[at]?.passed);
  const idle = yield* action(`${name}/idle`, (context) => passingWithout(context, settings, trees, passing));
  const suite = yield* action(`${name}/suite`, (context) => suiteBeforeAndAfter(context, settings, trees));

  const failures = commands.length - passing.length;
  const event = { skill: 'implement', check: 'acceptance', tests: commands.length, failures };
  if (commands.length > 0) yield* emit(`${name}/event`, failures > 0 ? 'test_failed' : 'test_passed', event);
  return { snapshot, paths, setup: settings.setup, commands, idle, suite };
}

/** If only files outside the plan have changed since the last round, what the models said then stands. */
export function* review(name: string, build: Build, checks: Checks, last: Inspection): Flow<Inspection> {
  const { plan } = build.file;
  const { snapshot, paths, commands, idle, suite } = checks;
  const subject = `${build.steps.length} ${plan.head.run} ${plan.amendments}`;
  const checked = { tree: snapshot.tree, commands, idle, suite, subject, changedSince: [] };
  // Code that is known to need rework is not worth a review yet.
  const passes = commands.every(({ passed }) => passed) && !breaksSuite(checks);
  if (last.tree && last.subject === subject) {
    const changed = yield* changesBetween(`${name}/since`, build, last.tree, snapshot.tree);
    if (last.judgement && (last.review || !passes) && !changed.some(planAllows(plan))) return { ...last, ...checked };
    yield* budget(`${name}/calls`, ...callsARound(build));
  }

  const { unbuilt } = build.edits;
  const diff = yield* action(`${name}/diff`, async ({ project }) =>
    clip(await diffTrees(project, unbuilt, snapshot.tree, { paths }), MAX_SHOWN_DIFF),
  );
  const opened = passes && paths.length > 0 && (yield* within(`${name}/code`, openCodeReview(build, checks)));
  const inspector = askInspector(name, build, checks, diff);
  const [judgement, review = null] = yield* all(
    opened ? [inspector, within(`${name}/code`, holdReview(opened))] : [inspector],
  );
  build.kill = judgement?.kill;
  build.ledger = review?.ledger ?? build.ledger;
  return { ...checked, judgement, review };
}

/** The inspector's and the reviewers'. */
export function callsARound(build: Pick<Build, 'players' | 'settings'>): [most: number, likely: number] {
  const reviewers = reviewersOf(build).seats.length || 1;
  return [1 + reviewers * CALLS_A_REVIEWER, 1 + reviewers];
}

/** Every seat that the user named, or else the one player that judges. */
function reviewersOf({ players, settings }: Pick<Build, 'players' | 'settings'>): Players {
  const { seat } = playerFor(players, 'outsider');
  if (!seat) return { subagents: true, seats: [] };
  return { subagents: false, seats: settings.seats ? players.seats : [seat] };
}

function openCodeReview(build: Build, { snapshot, paths, setup }: Checks): Flow<Review> {
  const { file, edits, settings, constraints, trust, ledger } = build;
  const { mustHaves, exclusions, criteria } = file.plan;
  const terms = { 'It must': mustHaves, 'It rules out': exclusions, 'It is accepted by': criteria };
  const intent = Object.entries(terms).flatMap(([lead, items]) =>
    items.length > 0 ? [`${lead}:`, ...items.map(({ text }) => `- ${unescaped(file, text)}`)] : [],
  );
  const tests = { sandbox: trust !== 'waived', ask: settings.headless === 'approval', mayAsk: true, feature: true };
  return openReview({
    ...{ base: edits.unbuilt, snapshot, paths, earlier: ledger, setup, timeout: settings.timeout, tests },
    ...{ players: reviewersOf(build), intent: intent.join('\n'), constraints },
  });
}

export function* withChangesSince(name: string, build: Build, inspection: Inspection): Flow<Inspection> {
  yield* look(`${name}/look`, build);
  if (!inspection.tree) return inspection;
  const changedSince = yield* changesBetween(`${name}/changed`, build, inspection.tree, build.edits.tree);
  if (changedSince.length > 0)
    yield* note(`${name}/outdated`, `Changed while it was checked: ${someOf(changedSince)}.`);
  return { ...inspection, changedSince };
}

/** Plans and memories aside, which no check reads. */
const changesBetween = (name: string, { file }: Build, from: string, to: string): Flow<string[]> =>
  action(name, async ({ project }) => {
    const isRunsOwn = allows(RUNS_OWN_FOLDERS);
    return (await pathsBetween(project, from, to)).filter((path) => !isWorkflowFile(file, path) && !isRunsOwn(path));
  });
