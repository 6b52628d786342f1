import { action, budget, type Flow, note, within } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { ownRepository } from '../../workspace/repository.ts';
import { ATTEMPT_CALLS, type Attempt, attempt, failureNotice } from '../debugging/attempt.ts';
import { type Bug, type Case, listen, openCase } from '../debugging/case.ts';
import { conclude } from '../debugging/conclude.ts';
import type { Diagnosis } from '../debugging/diagnosis.ts';
import { establishGate, GATE_CALLS, type Gate } from '../debugging/gate.ts';
import { interruption, type Stop, stopFor } from '../debugging/stops.ts';
import { openWorktree, strayEdits, strayNotice } from '../debugging/worktree.ts';
import { crossCheck, teamSection } from './cross-check.ts';
import { scout, showPlan } from './intake.ts';
import { heldToMethod, keepScreenshot, notSeenToRun, type Review, reviewer } from './review.ts';
import { type Room, sendTeam, TEAM_CALLS, type Team } from './team.ts';

interface WarRoomInput extends Bug {
  /** Who joins the hypothesizer: the named seats, any usable ones if the list is empty, or none. */
  seats: string[] | null;
}

interface Solution {
  attempts: Attempt<Review>[];
  commits?: string[];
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
    const team = yield* within('investigate', sendTeam(room));
    const strays = yield* strayEdits('investigate/strays', bug.base);
    const gate = yield* within('investigate/gate', establishGate(bug, team.offer));

    const heard = yield* listen('cross-check/signals', bug);
    const checked = yield* within('cross-check', crossCheck(heard, gate, team.findings));
    const solution: Solution = checked.ok
      ? yield* solve(room, gate, checked.value)
      : { attempts: [], stop: stopFor(checked) };

    const diagnosis = checked.ok ? checked.value : undefined;
    const remarks = yield* within('present', remarksOn(bug, team, solution, strays));
    const userCheck = solution.attempts.at(-1)?.critique?.user_check;
    const sections = teamSection(team.findings, diagnosis);
    const incident = { kind: 'War room', bug, gate, diagnosis, ...solution, remarks, userCheck, sections };
    return yield* within('present', conclude(incident));
  },
};

function* intake({ seats: wanted, ...given }: WarRoomInput): Flow<Room> {
  const opened = yield* openCase('war-room', given, { inPlace: false });
  const { seats } = yield* findPlayers('cast', { seats: wanted ?? [], outsiders: wanted !== null });
  yield* budget('budget', CALLS + seats.length);
  const scouting = yield* scout(opened);
  return { bug: yield* showPlan(opened, scouting, seats), scouting, seats };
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
    const order = { bug, gate, diagnosis, earlier: [...attempts], folder, steps, continues };
    const made = heldToMethod(yield* attempt({ ...order, critic: reviewer(room.scouting) }));
    attempts.push(made);
    if (made.verdict !== 'failed') break;
    yield* note(`review-${number}/notice`, failureNotice(number, made));
    stop = interruption(made.failure) ?? (number === MAX_TRIES ? 'three_tries' : undefined);
  }
  const log = yield* action('solve/commits', async () => {
    return (await ownRepository(folder).attempt(['log', '--reverse', '--format=%h %s', `${start}..HEAD`])).stdout;
  });
  return { attempts, stop, commits: log.split('\n').filter(Boolean) };
}

function* remarksOn(bug: Case, { instrumentation }: Team, solution: Solution, reported: string[]): Flow<string[]> {
  const { attempts, commits = [] } = solution;
  const last = attempts.at(-1);
  const strays = yield* strayEdits('strays', bug.base, reported);
  const screenshot = yield* keepScreenshot('screenshot', last);
  return [
    strays.length > 0 && strayNotice(strays),
    last?.verdict === 'unproven' && notSeenToRun(last.critique),
    commits.length > 0 && `The solver's commits: ${commits.join('; ')}`,
    screenshot && `The reviewer's screenshot: \`${screenshot}\``,
    last?.verdict !== 'fixed' && instrumentation && `Logging that \`git apply\` can add: \`${instrumentation}\``,
  ].flatMap((remark) => remark || []);
}
