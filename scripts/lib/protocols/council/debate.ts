import { action, budget, type Flow, note } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { takeMinutes } from './clerk.ts';
import { runExperiments } from './experiments.ts';
import { type CouncilRecord, lastOf, nameOf, type Round, type Sitting } from './record.ts';
import { news } from './report/news.ts';
import { holdRound } from './round.ts';
import { goesOn, mayGoOn, plannedCalls } from './rules.ts';
import { answerEntry, saveTranscript } from './transcript.ts';

export const declareCalls = ({ members, settings, frame }: Sitting): Flow<void> =>
  budget('frame/calls', plannedCalls(members.length, settings, frame.options.length === 0));

/** The blind round, rebuttals for as long as they can matter, and the clerk's minutes. */
export function* debate(sitting: Sitting, opening = 'council/blind'): Flow<CouncilRecord> {
  const { settings } = sitting;
  const rounds: Round[] = [];
  do {
    const round = yield* holdRound(sitting, rounds, rounds.length === 0 ? opening : 'council/rebut');
    rounds.push(round);
    yield* publish(sitting, rounds);
    if (settings.experiments && mayGoOn(rounds, settings)) {
      round.experiments = yield* runExperiments(
        sitting,
        round,
        rounds.flatMap(({ experiments }) => experiments),
      );
    }
  } while (goesOn(rounds, settings));
  return { sitting, rounds, minutes: yield* takeMinutes(sitting, rounds) };
}

/** Puts the last round into the transcript and the events, and tells the user what changed. */
function* publish(sitting: Sitting, rounds: readonly Round[]): Flow<void> {
  const { number, votes, count } = lastOf(rounds);
  const entries = votes
    .filter(({ carried }) => !carried)
    .flatMap(({ member, sentBack, text }) =>
      [...sentBack.map((answer) => answer.text), text]
        .filter(Boolean)
        .map((said) => answerEntry(number, nameOf(sitting, member), said)),
    );
  yield* action(
    `round-${number}/count/transcript`,
    ({ project, run, key }) => void saveTranscript(project, run, entries, key),
  );
  const { outcome, agreement_ratio } = count;
  const models_count = sitting.members.length + sitting.missing.length;
  yield* emit(`round-${number}/count/event`, 'council_voted', {
    models_count,
    agreement_ratio,
    outcome,
    round: number,
  });
  yield* note(`round-${number}/count/news`, news(sitting, rounds));
}
