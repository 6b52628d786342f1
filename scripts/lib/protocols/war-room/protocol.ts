import { openWorktree, strayEdits, strayNotice } from '../../change/worktree.ts';
import { action, type Flow, note, within } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { ownRepository } from '../../workspace/repository.ts';
import { ATTEMPT_CALLS, type Attempt, failureNotice } from '../debugging/attempt.ts';
import { withSignals } from '../debugging/case.ts';
import { conclude } from '../debugging/conclude.ts';
import { critiqueFix } from '../debugging/critique.ts';
import { makeFix } from '../debugging/fix.ts';
import { establishGate, GATE_CALLS } from '../debugging/gate.ts';
import type { Incident } from '../debugging/incident.ts';
import { interruption, type Stop, stopFor } from '../debugging/stops.ts';
import { verifyFix } from '../debugging/verify.ts';
import { crossCheck, type Synthesis, teamSection } from './cross-check.ts';
import { intake, type WarRoomInput } from './intake.ts';
import { keepScreenshot, notSeenToRun, type Review, reviewer, unprovenUnlessRun } from './review.ts';
import { investigate, TEAM_CALLS, type Team } from './team.ts';

interface Results extends Pick<Incident, 'bug' | 'gate' | 'stop'> {
  team: Team;
  /** The stray edits that the user has been told of. */
  strays: string[];
  diagnosis?: Synthesis;
  attempts: Attempt<Review>[];
  commits?: string[];
}

const MAX_TRIES = 3;
/** The scout, the team, the cross-check and the tries. */
const CALLS = 1 + TEAM_CALLS + GATE_CALLS + 1 + MAX_TRIES * ATTEMPT_CALLS;
const LIKELY_CALLS = 1 + TEAM_CALLS + 1 + ATTEMPT_CALLS;

export const warRoom: Protocol<WarRoomInput> = {
  name: 'war-room',
  version: 1,
  phases: ['intake', 'investigate', 'cross-check', 'solve', 'review', 'present'],
  signals: true,

  *flow(input): Flow<Conclusion> {
    const { bug, scouting, seats } = yield* within('intake', intake(input, CALLS, LIKELY_CALLS));

    const team = yield* within('investigate', investigate({ bug, scouting, seats }));
    const strays = yield* strayEdits('investigate/strays', bug.base);
    const gate = yield* within('investigate/gate', establishGate(bug, team.gate));
    const results: Results = { bug, team, strays, gate, attempts: [] };

    const checked = yield* within('cross-check', crossCheck(bug, gate, team.findings));
    if (!checked.ok) return yield* within('present', present({ ...results, stop: stopFor(checked) }));
    const diagnosis = checked.value;

    // The solver starts from the bug and its reproducer alone, so no instrumentation can get into the fix.
    const folder = yield* openWorktree('solve/worktree', 'solver', gate.reproducer?.frozen.tree ?? bug.base);
    const start = yield* action('solve/start', () => ownRepository(folder).text(['rev-parse', 'HEAD']));
    const attempts: Attempt<Review>[] = [];
    let stop: Stop | undefined;
    for (let n = 1; !stop; n++) {
      const heard = yield* withSignals(`solve-${n}/signals`, bug);
      const continues = n > 1 ? `solve-${n - 1}/fixer` : undefined;
      const task = { bug: heard, gate, diagnosis, earlier: [...attempts], folder, continues };
      const solved = yield* within(`solve-${n}`, makeFix(task));
      const verified = yield* within(`review-${n}/gate`, verifyFix(task, solved));
      const reviewed = yield* within(`review-${n}`, critiqueFix(task, verified, reviewer(scouting)));
      attempts.push(unprovenUnlessRun(reviewed));
      if (reviewed.verdict !== 'failed') break;
      yield* note(`review-${n}/notice`, failureNotice(n, reviewed));
      stop = interruption(reviewed.failure) ?? (n === MAX_TRIES ? 'three_tries' : undefined);
    }
    const commits = (yield* logSince('solve/commits', folder, start)).split('\n').filter(Boolean);
    return yield* within('present', present({ ...results, diagnosis, attempts, stop, commits }));
  },
};

const logSince = (name: string, folder: string, start: string): Flow<string> =>
  action(name, async () => {
    return (await ownRepository(folder).attempt(['log', '--reverse', '--format=%h %s', `${start}..HEAD`])).stdout;
  });

function* present({ team, commits = [], ...results }: Results): Flow<Conclusion> {
  const { instrumentation } = team;
  const last = results.attempts.at(-1);
  const strays = yield* strayEdits('strays', results.bug.base, results.strays);
  const screenshot = yield* keepScreenshot('screenshot', last);
  const remarks = [
    strays.length > 0 && strayNotice(strays),
    last?.verdict === 'unproven' && notSeenToRun(last.critique),
    commits.length > 0 && `The solver's commits: ${commits.join('; ')}`,
    screenshot && `The reviewer's screenshot: \`${screenshot}\``,
    last?.verdict !== 'fixed' && instrumentation && `Logging that \`git apply\` can add: \`${instrumentation}\``,
  ].flatMap((remark) => remark || []);
  const sections = teamSection(team.findings, results.diagnosis);
  return yield* conclude({ ...results, kind: 'War room', remarks, userCheck: last?.critique?.user_check, sections });
}
