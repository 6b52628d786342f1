import { likelyMatches } from '../../blackboard/likely-matches.ts';
import { all, type Flow } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall } from '../../run/steps.ts';
import type { Output } from './ballot/envelope.ts';
import { takeMinutes } from './clerk.ts';
import { runExperiments } from './experiments.ts';
import { announce, confirmSending, convene, frameText } from './frame.ts';
import type { Frame, Round, Settings } from './record.ts';
import { earlierLine } from './report/report.ts';
import { holdRound } from './round.ts';
import { goesOn, mayGoOn } from './rules.ts';
import { concludeWithoutCouncil, giveVerdict } from './verdict.ts';

interface CouncilInput {
  frame: Frame;
  settings: Settings;
  output: Output;
  /** Whether the user sees the frame before it is sent: a host wrote it, so they have not yet. */
  confirm: boolean;
}

export const PHASES = ['frame', 'round', 'experiment', 'clerk', 'verdict'];

export const councilVote: Protocol<CouncilInput> = {
  name: 'council',
  version: 1,
  phases: PHASES,

  *flow({ frame: given, settings, output, confirm }): Flow<Conclusion> {
    // Frame. Constraints go to the seats. Earlier verdicts go to the user alone, so that the blind round stays blind.
    const [{ council: convened, notice, obstacle }, memory] = yield* all([
      convene(given, settings),
      recall('frame/memory', { skill: 'council', task: given.question, type: 'council' }),
    ]);
    const frame = { ...given, constraints: [...given.constraints, ...memory.constraints] };
    const council = { ...convened, frame };
    if (obstacle) return yield* concludeWithoutCouncil(council, obstacle, output);
    const earlier = likelyMatches(memory);
    yield* announce(council, [notice, ...earlier.map(earlierLine), ...adviceOn(frame)].join('\n'));
    if (confirm) yield* confirmSending(frameText(frame));

    const rounds: Round[] = [];
    while (goesOn(rounds, settings)) {
      // Round
      const round = yield* holdRound(council, rounds);
      rounds.push(round);
      // Experiment
      if (settings.experiments && mayGoOn(rounds, settings)) round.experiments = yield* runExperiments(council, rounds);
    }
    // Clerk
    const minutes = yield* takeMinutes(council, rounds);
    // Verdict
    return yield* giveVerdict({ council, rounds, minutes }, { output, earlier });
  },
};

const adviceOn = ({ options }: Frame): string[] =>
  options.length > 0 ? [] : ['No options were given. Two to four (--option) make a sharper vote; going on without.'];
