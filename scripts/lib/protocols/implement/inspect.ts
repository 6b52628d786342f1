// One round of checks on one pinned tree: the commands by code, then the must-haves and exclusions by a fresh model.

import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled, oneOf } from '../../base/schemas.ts';
import { clip } from '../../base/text.ts';
import { passingWithout, runOn, suiteBeforeAndAfter } from '../../change/commands.ts';
import type { CommandResult, SuiteComparison } from '../../proof/types.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { action, agent, type Flow, note } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { emit, snapshot as takeSnapshot } from '../../run/steps.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { changedPaths, diffTrees } from '../../workspace/trees.ts';
import { sortChanges } from '../planning/plan/check.ts';
import { unescaped } from '../planning/plan/file.ts';
import type { PlanItem } from '../planning/plan/read.ts';
import { type Build, killFaults, killSchema } from './state.ts';

const MAX_SHOWN_DIFF = 100_000;

const reviewSchema = z.object({
  must_haves: z.array(z.object({ id, verdict: oneOf(['met', 'not_met', 'unsure']), reason: filled, evidence })),
  exclusions: z.array(z.object({ id, verdict: oneOf(['kept', 'broken']), reason: filled, evidence })).default([]),
  kill: killSchema.optional().describe("only if one of the plan's kill criteria has come true"),
});

export interface Inspection {
  /** Those that were run. */
  commands: CommandResult[];
  /** Those of them that pass without the change too. */
  idle: string[];
  suite: SuiteComparison | null;
  review: Checked<z.infer<typeof reviewSchema>> | null;
}

export const UNINSPECTED: Inspection = { commands: [], idle: [], suite: null, review: null };

type Checks = Omit<Inspection, 'review'> & { snapshot: Snapshot };

export function* check(name: string, { file, settings, approved, base }: Build): Flow<Checks> {
  const snapshot = yield* takeSnapshot(`${name}/snapshot`);
  const trees = { base, tree: snapshot.tree };
  const how = { ...approved, timeout: settings.timeout };
  const isWanted = (command: string): boolean => file.plan.criteria.some((each) => each.command === command);
  const wanted = distinct(Object.values(approved?.acceptance ?? {}).flatMap((each) => each ?? [])).filter(isWanted);
  const commands = yield* action(`${name}/acceptance`, (context) => runOn(context, how, trees.tree, wanted));
  const passing = wanted.filter((_, at) => commands[at]?.passed);
  const idle = yield* action(`${name}/idle`, (context) => passingWithout(context, how, trees, passing));
  const suite = yield* action(`${name}/suite`, (context) => suiteBeforeAndAfter(context, how, trees));

  const failures = commands.length - passing.length;
  const event = { skill: 'implement', check: 'acceptance', tests: commands.length, failures };
  if (commands.length > 0) yield* emit(`${name}/event`, failures > 0 ? 'test_failed' : 'test_passed', event);
  return { snapshot, commands, idle, suite };
}

export function* review(name: string, build: Build, { snapshot, ...checks }: Checks): Flow<Inspection['review']> {
  const { plan } = build.file;
  const diff = yield* action(`${name}/diff`, async ({ project }) => {
    const { changed } = sortChanges(build.file, await changedPaths(project, build.base, snapshot.tree));
    return clip(await diffTrees(project, build.base, snapshot.tree, { paths: changed }), MAX_SHOWN_DIFF);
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
      'The plan': build.planText,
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
