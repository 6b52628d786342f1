import { gatherCast } from '../../run/cast.ts';
import { action, budget, type Flow, note, within } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { snapshot } from '../../run/steps.ts';
import { ownRepository } from '../../workspace/repository.ts';
import { ATTEMPT_CALLS, type Attempt, attempt, shortcomings } from '../attempt.ts';
import { type Bug, listen, openCase } from '../case.ts';
import { conclude } from '../conclude.ts';
import type { Diagnosis } from '../diagnosis.ts';
import { establishGate, GATE_CALLS, type Gate } from '../gate.ts';
import type { Incident } from '../incident.ts';
import { interruption, type Stop, stopFor } from '../stops.ts';
import { openWorktree, strayEdits, strayNotice } from '../worktree.ts';
import { crossCheck, teamSection } from './cross-check.ts';
import { scout, showPlan } from './intake.ts';
import { heldToMethod, keepScreenshot, type Review, reviewer } from './review.ts';
import { type Room, sendTeam, TEAM_CALLS } from './team.ts';

export interface WarRoomInput extends Bug {
  /** Who joins the hypothesizer: the named seats, any usable ones if the list is empty, or none. */
  seats: string[] | null;
}

interface Solution {
  attempts: Attempt<Review>[];
  commits: string[];
  stop?: Stop;
}

const MAX_TRIES = 3;
/** The scout, the team, the cross-check and the tries. */
const CALLS = 1 + TEAM_CALLS + GATE_CALLS + 1 + MAX_TRIES * ATTEMPT_CALLS;

export const warRoom: Protocol<WarRoomInput> = {
  name: 'war-room',
  version: 1,
  phases: ['intake', 'investigate', 'cross-check', 'solve', 'review', 'present'],
  signals: true,

  *flow(input): Flow<Conclusion> {
    const room = yield* within('intake', intake(input));
    const { bug } = room;
    const { findings, offer, instrumentation } = yield* within('investigate', sendTeam(room));
    const early = yield* strayEdits('investigate/strays', bug.base);
    const gate = yield* within('investigate/gate', establishGate(bug, offer));

    const heard = { ...room, bug: yield* listen('cross-check/signals', bug) };
    const checked = yield* within('cross-check', crossCheck(heard, gate, findings));
    const diagnosis = checked.ok
      ? { ...checked.value, research: findings.flatMap(({ research }) => research) }
      : undefined;
    const solution: Solution = diagnosis
      ? yield* solve(room, gate, diagnosis)
      : { attempts: [], commits: [], stop: checked.ok ? undefined : stopFor(checked) };

    const last = solution.attempts.at(-1);
    const strays = yield* strayEdits('present/strays', bug.base, early);
    const screenshot = yield* keepScreenshot('present/screenshot', last);
    const remarks = [
      strays.length > 0 && strayNotice(strays),
      solution.commits.length > 0 && `The solver's commits: ${solution.commits.join('; ')}`,
      screenshot && `The reviewer's screenshot: \`${screenshot}\``,
      last?.verdict !== 'fixed' && instrumentation && `Logging that \`git apply\` can add: \`${instrumentation}\``,
    ].flatMap((remark) => remark || []);
    const incident: Incident = {
      ...{ kind: 'War room', bug, gate, diagnosis, ...solution, awaitsApply: true, remarks },
      userCheck: last?.critique?.user_check,
      sections: teamSection(findings, diagnosis),
    };
    return yield* within('present', conclude(incident));
  },
};

function* intake({ seats: wanted, ...given }: WarRoomInput): Flow<Room> {
  const opened = yield* openCase('war-room', given);
  const pinned = yield* snapshot('snapshot');
  const { seats } = yield* gatherCast('cast', { seats: wanted ?? [], outsiders: wanted !== null });
  yield* budget('budget', CALLS + seats.length);
  const scouting = yield* scout(opened, pinned);
  return { bug: yield* showPlan(opened, scouting, seats), scouting, snapshot: pinned, seats };
}

/** The solver starts from the bug and its reproducer alone, so no instrumentation can get into the fix. */
function* solve(room: Room, gate: Gate, diagnosis: Diagnosis): Flow<Solution> {
  const folder = yield* openWorktree('solve/worktree', 'solver', gate.reproducer?.frozen.tree ?? room.bug.base);
  const start = yield* action('solve/start', () => ownRepository(folder).text(['rev-parse', 'HEAD']));
  const attempts: Attempt<Review>[] = [];
  let stop: Stop | undefined;
  for (let number = 1; !stop; number++) {
    const bug = yield* listen(`solve-${number}/signals`, room.bug);
    const steps = { fix: `solve-${number}`, verify: `review-${number}/gate`, critique: `review-${number}` };
    const continues = number > 1 ? `solve-${number - 1}/fixer` : undefined;
    const plan = { bug, gate, diagnosis, earlier: [...attempts], folder, steps, continues };
    const made = heldToMethod(yield* attempt({ ...plan, critic: reviewer(room.scouting) }));
    attempts.push(made);
    if (made.verdict !== 'failed') break;
    yield* note(`review-${number}/notice`, `Try ${number} failed. ${shortcomings(made).join(' ')}`);
    stop = interruption(made.failure) ?? (number === MAX_TRIES ? 'three_tries' : undefined);
  }
  const log = yield* action('solve/commits', async () => {
    return (await ownRepository(folder).attempt(['log', '--reverse', '--format=%h %s', `${start}..HEAD`])).stdout;
  });
  return { attempts, stop, commits: log.split('\n').filter(Boolean) };
}
