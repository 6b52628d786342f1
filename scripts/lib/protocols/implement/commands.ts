// The commands that check a build, and the user's leave to run them.
import { distinct } from '../../base/lists.ts';
import { type ApprovedCommand, approveCommands } from '../../change/approve.ts';
import type { Settings } from '../../change/commands.ts';
import { permit, setupRefusal } from '../../change/trust.ts';
import { action, type Flow, note, within } from '../../run/flow.ts';
import { findCommands } from '../../runners/find-commands.ts';
import type { AcceptanceCriterion } from '../planning/plan/read.ts';
import type { Build } from './state.ts';

const WHY = "Run the plan's commands to check the work, in a throwaway copy? Without them nothing is verified.";

/** After an amendment only its new commands are shown. If they are declined, the old ones still run. */
export function* approvePlanCommands(name: string, build: Build): Flow<void> {
  const { criteria, head } = build.file.plan;
  const { setup, suite: named = head.suite } = build.settings;
  const { tree } = build.edits;
  const suite =
    named ??
    (yield* action(`${name}/suite`, async ({ project }) => (await findCommands(project, { tree })).suite ?? undefined));
  const acceptance = Object.fromEntries(criteria.map(({ id, command }) => [`criterion ${id}`, command]));
  const [step, wanted] = [`${name}/commands`, { setup, acceptance, suite }];
  const { trust } = build;
  const approved = yield* trust === 'approval' ? approveCommands(step, WHY, wanted) : permit(step, trust, WHY, wanted);
  build.approved = approved ?? build.approved;
}

/** How commands run on a tree in which builders changed these files. */
export function* settingsFor(
  name: string,
  build: Build,
  paths: string[],
): Flow<Settings & { suite?: ApprovedCommand }> {
  const { approved, settings, trust, file } = build;
  const usual = { ...approved, timeout: settings.timeout };
  if (trust !== 'sandbox') return usual;
  const refusal = yield* within(`${name}/setup`, setupRefusal(trust, approved?.setup, paths, file.project.root));
  if (!refusal) return usual;
  yield* note(`${name}/no-setup`, `The change is checked without the setup. ${refusal}`);
  return { ...usual, setup: undefined };
}

/** The approved commands of these criteria, each once. */
export const acceptanceCommands = ({ approved }: Build, criteria: readonly AcceptanceCriterion[]): ApprovedCommand[] =>
  distinct(Object.values(approved?.acceptance ?? {}).flatMap((each) => each ?? [])).filter((each) =>
    criteria.some(({ command }) => command === each),
  );
