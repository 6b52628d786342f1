import { distinct } from '../../base/lists.ts';
import { action, budget, type Flow, note } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { approveAll, labelled, recall, usersTree } from '../../run/steps.ts';
import type { PlanFile } from '../planning/plan/file.ts';
import { buildTasks, rework } from './build.ts';
import { conclude, taskOf } from './conclude.ts';
import { inspect, UNINSPECTED } from './inspect.ts';
import { findingsIn } from './rules.ts';
import { settleExclusions } from './settle.ts';
import { holdToScope } from './strays.ts';
import { planTerms } from './terms.ts';
import type { Work, WorkSettings } from './work.ts';

const MAX_REWORKS = 2;

interface ImplementInput {
  /** Its lock was verified before the run was made. */
  file: PlanFile;
  /** What that verification could and could not check. */
  verification: string;
  settings: WorkSettings;
}

export const implement: Protocol<ImplementInput> = {
  name: 'implement',
  version: 1,
  phases: ['lock', 'build', 'check', 'review', 'arbitration', 'rework', 'report'],

  *flow(input): Flow<Conclusion> {
    const work = yield* prepare(input);
    yield* buildTasks(work);

    for (let round = 1; !work.kill; round++) {
      yield* holdToScope(`check-${round}`, work);
      if (!work.tasks.some(({ status }) => status === 'built')) break;
      const inspected = yield* inspect(round, work);
      work.kill = inspected.review?.kill;
      const inspection = yield* settleExclusions(work, inspected);

      const findings = findingsIn(work, inspection);
      const callsLeft = yield* action(`review-${round}/calls-left`, ({ spending }) => spending.callsLeft);
      const over = work.kill || findings.length === 0 || round > MAX_REWORKS || callsLeft <= 0;
      if (over) return yield* conclude(work, inspection);
      yield* rework(work, findings);
    }
    return yield* conclude(work, UNINSPECTED);
  },
};

function* prepare({ file, verification, settings }: ImplementInput): Flow<Work> {
  const { tasks, criteria } = file.plan;
  yield* note('lock/verified', verification);
  const { constraints } = yield* recall('lock/memory', { skill: 'implement', task: taskOf(file) });
  const players = yield* findPlayers('lock/cast', { seats: settings.seats });
  // A builder for each task, a review, and a builder and a review for each rework.
  yield* budget('lock/calls', tasks.length + 1 + 2 * MAX_REWORKS);

  const wanted = [
    ...labelled('setup', settings.setup),
    ...criteria.flatMap(({ id, command }) => labelled(`criterion ${id}`, command)),
    ...labelled('suite', settings.suite),
  ];
  const why = "Run the plan's commands to check the work, in a throwaway copy? Without them nothing is verified.";
  const approved = (yield* approveAll('lock/commands', why, wanted))
    ? distinct(wanted.map(({ command }) => command))
    : [];
  const base = yield* usersTree('lock/base');
  const progress = { tasks: [], settlements: [], strays: [], reworks: 0 };
  return { file, terms: planTerms(file), settings, players, constraints, approved, base, ...progress };
}
