import { settleTrust } from '../../change/trust.ts';
import { action, budget, type Flow, note } from '../../run/flow.ts';
import { findPlayers, ledBy, playerFor } from '../../run/players.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall } from '../../run/steps.ts';
import type { PlanFile } from '../planning/plan/file.ts';
import { arbitrateExclusions } from './arbitration.ts';
import { buildTasks, rework } from './build.ts';
import { approvePlanCommands } from './commands.ts';
import { conclude, taskOf } from './conclude.ts';
import { firstLook } from './edits.ts';
import { callsARound, check, type Inspection, review, UNINSPECTED, withChangesSince } from './inspect.ts';
import { findEarlierWork, takeOverEarlierWork } from './progress.ts';
import { takeUpRevisions } from './revisions.ts';
import { findingsIn } from './rules.ts';
import { type Build, type BuildSettings, isBuilt } from './state.ts';
import { handleStrays } from './strays.ts';

const MAX_REWORKS = 2;

/** A tree that never stands still would otherwise keep the run going for ever. */
const MAX_RECHECKS = 3;

interface ImplementInput {
  /** Its lock was verified before the run was made. */
  file: PlanFile;
  /** What that verification could and could not check. */
  verification: string;
  settings: BuildSettings;
}

export const implement: Protocol<ImplementInput> = {
  name: 'implement',
  version: 2,
  phases: ['lock', 'build', 'check', 'review', 'arbitration', 'rework', 'revision', 'report'],
  signals: true,

  *flow(input): Flow<Conclusion> {
    const build = yield* lock(input);
    let last: Inspection = UNINSPECTED;
    let rechecks = 0;

    for (let round = 1; ; round++) {
      yield* buildTasks(build);
      if (!build.kill) yield* handleStrays(`check-${round}`, build);
      if (build.kill || !build.tasks.some(({ status }) => status === 'built')) last = UNINSPECTED;
      else {
        const checks = yield* check(`check-${round}`, build);
        last = yield* arbitrateExclusions(build, yield* review(`review-${round}`, build, checks, last));
      }

      // A verdict belongs to the plan and the tree that were checked.
      if (yield* takeUpRevisions(`review-${round}`, build)) continue;
      last = yield* withChangesSince(`review-${round}`, build, last);
      if (last.changedSince.length > 0 && rechecks++ < MAX_RECHECKS) continue;

      const findings = findingsIn(build, last);
      if (findings.length === 0 || !(yield* mayRework(`review-${round}`, build))) return yield* conclude(build, last);
      yield* rework(build, findings);
    }
  },
};

function* lock({ file, verification, settings }: ImplementInput): Flow<Build> {
  yield* note('lock/verified', verification);
  const { constraints } = yield* recall('lock/memory', { skill: 'implement', task: taskOf(file) });
  const { headless, setup } = settings;
  const trust = headless ? yield* settleTrust('lock/trust', headless, setup) : 'approval';
  const { builder, players } = yield* findBuilderAndJudges(settings);

  const build: Build = {
    ...{
      file,
      onDisk: file,
      settings,
      builder,
      players,
      trust,
      constraints,
      approved: null,
      edits: yield* firstLook(),
    },
    ...{ tasks: [], files: {}, steps: [], removals: [], warnings: [], arbitrations: [], strays: [] },
    ...{ reworks: [], amended: false, stopped: false, signalsRead: 0, counts: { waves: 0, revisions: 0 } },
  };
  const earlier = yield* findEarlierWork(build);
  const { tasks } = file.plan;
  const missing = tasks.filter(({ id }) => !earlier || !isBuilt(earlier, id));
  const [most, likely] = callsARound(build);
  yield* budget('lock/calls', tasks.length + most + MAX_REWORKS * (1 + most), missing.length + likely);
  yield* approvePlanCommands('lock', build);
  if (earlier) yield* takeOverEarlierWork(build, earlier);
  return build;
}

/** A seat need not be able to edit to judge. The builder comes first among the players, so that an outsider judges. */
function* findBuilderAndJudges({ seats, headless }: BuildSettings): Flow<Pick<Build, 'builder' | 'players'>> {
  const players = yield* findPlayers('lock/cast', { seats });
  if (!headless) return { builder: { seat: null }, players };
  const builder = playerFor(
    yield* findPlayers('lock/builders', { seats, edit: { unconfined: headless === 'waived', only: true } }),
  );
  return { builder, players: ledBy(players, builder.seat?.key) };
}

function* mayRework(name: string, { kill, stopped, reworks }: Build): Flow<boolean> {
  if (kill || stopped || reworks.length >= MAX_REWORKS) return false;
  return (yield* action(`${name}/calls-left`, ({ spending }) => spending.callsLeft)) > 0;
}
