// One round of checks on one pinned tree: the commands by code, then the must-haves and exclusions by a fresh model.

import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { clip } from '../../base/text.ts';
import { passingWithout, runOn, suiteBeforeAndAfter } from '../../change/commands.ts';
import { pathsBetween } from '../../change/worktree.ts';
import type { CommandResult, SuiteComparison } from '../../proof/types.ts';
import { someOf } from '../../report/gist.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { action, agent, budget, type Flow, note } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { emit, snapshot as takeSnapshot } from '../../run/steps.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { diffTrees } from '../../workspace/trees.ts';
import { isWorkflowFile, planForModels, unescaped } from '../planning/plan/file.ts';
import { allows, planAllows } from '../planning/plan/paths.ts';
import type { PlanItem } from '../planning/plan/read.ts';
import { acceptanceCommands, settingsOf } from './commands.ts';
import { look } from './edits.ts';
import { RUNS_OWN_FOLDERS } from './other-runs.ts';
import { type Build, killFaults, killSchema } from './state.ts';

const MAX_SHOWN_DIFF = 100_000;

const reviewSchema = z.object({
  must_haves: z.array(z.object({ id, verdict: oneOf(['met', 'not_met', 'unsure']), reason: filled, evidence })),
  exclusions: z.array(z.object({ id, verdict: oneOf(['kept', 'broken']), reason: filled, evidence })).default([]),
  kill: killSchema.optional().describe("only if one of the plan's kill criteria has come true"),
});

type Judgement = Checked<z.infer<typeof reviewSchema>>;

interface Checks {
  /** Null if nothing was checked. */
  snapshot: Snapshot | null;
  /** Those that were run. */
  commands: CommandResult[];
  /** Those of them that pass without the change too. */
  idle: string[];
  suite: SuiteComparison | null;
}

export interface Inspection extends Checks {
  review: Judgement | null;
  /** Tells the builders' steps and the plan that the review was of. */
  subject: string;
  /** The files that no longer are as they were checked. */
  changedSince: string[];
}

export const UNINSPECTED: Inspection = {
  ...{ snapshot: null, commands: [], idle: [], suite: null },
  ...{ review: null, subject: '', changedSince: [] },
};

type PinnedChecks = Checks & { snapshot: Snapshot };

export function* check(name: string, build: Build): Flow<PinnedChecks> {
  const snapshot = yield* takeSnapshot(`${name}/snapshot`);
  const trees = { base: build.edits.unbuilt, tree: snapshot.tree };
  const settings = settingsOf(build);
  const wanted = acceptanceCommands(build, build.file.plan.criteria);
  const commands = yield* action(`${name}/acceptance`, (context) => runOn(context, settings, trees.tree, wanted));
  const passing = wanted.filter((_, at) => commands[at]?.passed);
  const idle = yield* action(`${name}/idle`, (context) => passingWithout(context, settings, trees, passing));
  const suite = yield* action(`${name}/suite`, (context) => suiteBeforeAndAfter(context, settings, trees));

  const failures = commands.length - passing.length;
  const event = { skill: 'implement', check: 'acceptance', tests: commands.length, failures };
  if (commands.length > 0) yield* emit(`${name}/event`, failures > 0 ? 'test_failed' : 'test_passed', event);
  return { snapshot, commands, idle, suite };
}

/** If only files outside the plan have changed since the last round, its review stands, and no model is asked. */
export function* review(name: string, build: Build, checks: PinnedChecks, last: Inspection): Flow<Inspection> {
  const { plan } = build.file;
  const subject = `${build.steps.length} ${plan.head.run} ${plan.amendments}`;
  const inspection = { ...checks, subject, changedSince: [] };
  if (last.review && last.subject === subject) {
    const changed = yield* changesSince(`${name}/since`, build, last, checks.snapshot.tree);
    if (!changed.some(planAllows(plan))) return { ...last, ...inspection };
    yield* budget(`${name}/calls`, 1);
  }
  const judgement = yield* askInspector(name, build, checks);
  build.kill = judgement?.kill;
  return { ...inspection, review: judgement };
}

export function* withChangesSince(name: string, build: Build, inspection: Inspection): Flow<Inspection> {
  yield* look(`${name}/look`, build);
  const changedSince = yield* changesSince(`${name}/changed`, build, inspection, build.edits.tree);
  if (changedSince.length > 0)
    yield* note(`${name}/outdated`, `Changed while it was checked: ${someOf(changedSince)}.`);
  return { ...inspection, changedSince };
}

const changesSince = (name: string, { file }: Build, { snapshot }: Inspection, tree: string): Flow<string[]> =>
  action(name, async ({ project }) => {
    const isRunsOwn = allows(RUNS_OWN_FOLDERS);
    const paths = snapshot ? await pathsBetween(project, snapshot.tree, tree) : [];
    return paths.filter((path) => !isWorkflowFile(file, path) && !isRunsOwn(path));
  });

function* askInspector(name: string, build: Build, { snapshot, ...checks }: PinnedChecks): Flow<Judgement | null> {
  const { plan } = build.file;
  const diff = yield* action(`${name}/diff`, async ({ project }) => {
    const { unbuilt } = build.edits;
    const paths = (await pathsBetween(project, unbuilt, snapshot.tree)).filter(
      (path) => !isWorkflowFile(build.file, path),
    );
    return clip(await diffTrees(project, unbuilt, snapshot.tree, { paths }), MAX_SHOWN_DIFF);
  });
  const listing = (entries: PlanItem[]) => entries.map(({ id, text }) => ({ id, text: unescaped(build.file, text) }));
  const outcome = yield* agent(`${name}/inspector`, {
    role: 'inspector',
    task: 'planning/review',
    material: {
      'Must-haves': listing(plan.mustHaves),
      Exclusions: listing(plan.exclusions),
      'Acceptance commands': checks.commands.map(({ command, passed }) => ({ command, passed })),
      Suite: checks.suite?.reason,
      'Tests that the change rewrote, and fails as they were': checks.suite?.old_form_failures,
      'Refused changes': build.arbitrations.flatMap(({ kept, change }) => (kept ? [] : change)),
      'The plan': planForModels(build.file),
      'The change': diff || 'No file was changed.',
    },
    answer: json(reviewSchema, ({ must_haves, exclusions, kill }) => [
      ...answeredOnce(plan.mustHaves, must_haves),
      ...answeredOnce(plan.exclusions, exclusions),
      ...killFaults(plan, kill),
    ]),
    player: playerFor(build.players, 'outsider'),
    workspace: { access: 'read', snapshot },
  });
  if (outcome.ok) return outcome.value;
  yield* note(`${name}/failed`, `The reviewer gave no answer (${outcome.reason}), so nothing counts as verified.`);
  return null;
}
