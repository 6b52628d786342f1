import { approveCommands } from '../../change/approve.ts';
import { action, budget, type Flow, note } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall, usersTree } from '../../run/steps.ts';
import { type PlanFile, planForModels } from '../planning/plan/file.ts';
import { arbitrateExclusions } from './arbitration.ts';
import { buildTasks, rework } from './build.ts';
import { conclude, taskOf } from './conclude.ts';
import { check, review, UNINSPECTED } from './inspect.ts';
import { findingsIn } from './rules.ts';
import type { Build, BuildSettings } from './state.ts';
import { handleStrays } from './strays.ts';

const MAX_REWORKS = 2;

interface ImplementInput {
  /** Its lock was verified before the run was made. */
  file: PlanFile;
  /** What that verification could and could not check. */
  verification: string;
  settings: BuildSettings;
}

export const implement: Protocol<ImplementInput> = {
  name: 'implement',
  version: 1,
  phases: ['lock', 'build', 'check', 'review', 'arbitration', 'rework', 'report'],

  *flow(input): Flow<Conclusion> {
    const build = yield* lock(input);
    yield* buildTasks(build);

    for (let round = 1; !build.kill; round++) {
      yield* handleStrays(`check-${round}`, build);
      if (!build.tasks.some(({ status }) => status === 'built')) break;
      const checks = yield* check(`check-${round}`, build);
      const reviewed = yield* review(`review-${round}`, build, checks);
      build.kill = reviewed?.kill;
      const inspection = yield* arbitrateExclusions(build, { ...checks, review: reviewed });

      const findings = findingsIn(build, inspection);
      const callsLeft = yield* action(`review-${round}/calls-left`, ({ spending }) => spending.callsLeft);
      const over = build.kill || findings.length === 0 || round > MAX_REWORKS || callsLeft <= 0;
      if (over) return yield* conclude(build, inspection);
      yield* rework(build, findings);
    }
    return yield* conclude(build, UNINSPECTED);
  },
};

function* lock({ file, verification, settings }: ImplementInput): Flow<Build> {
  const { tasks, criteria } = file.plan;
  yield* note('lock/verified', verification);
  const { constraints } = yield* recall('lock/memory', { skill: 'implement', task: taskOf(file) });
  const players = yield* findPlayers('lock/cast', { seats: settings.seats });
  // A builder for each task, a review, and a builder and a review for each rework.
  yield* budget('lock/calls', tasks.length + 1 + 2 * MAX_REWORKS);

  const acceptance = Object.fromEntries(criteria.map(({ id, command }) => [`criterion ${id}`, command]));
  const why = "Run the plan's commands to check the work, in a throwaway copy? Without them nothing is verified.";
  const approved = yield* approveCommands('lock/commands', why, {
    setup: settings.setup,
    acceptance,
    suite: settings.suite,
  });
  const base = yield* usersTree('lock/base');
  const progress = { tasks: [], arbitrations: [], strays: [], reworks: 0 };
  return { file, planText: planForModels(file), settings, players, constraints, approved, base, ...progress };
}
