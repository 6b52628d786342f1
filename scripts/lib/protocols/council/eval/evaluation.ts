// Measures the user's own council on questions with known answers. It leaves the project's memory and verdicts alone.
import { budget, type Flow, Halt, note, within } from '../../../run/flow.ts';
import type { Conclusion, Protocol } from '../../../run/protocol.ts';
import { seedFrom } from '../briefs.ts';
import { convene } from '../frame.ts';
import { type Council, lastOf, type Round, type Settings } from '../record.ts';
import { takeVote } from '../round.ts';
import { goesOn, plannedCalls } from '../rules.ts';
import type { KnownQuestion } from './questions.ts';
import { scoresOf, scoresReport, type Trial } from './scores.ts';

const NO_FRAME = { question: '', options: [], entryPoints: [], symptoms: [], criteria: [], constraints: [] };

export const evaluation: Protocol<{ source: string; questions: KnownQuestion[]; settings: Settings }> = {
  name: 'eval',
  version: 1,
  phases: ['frame', 'question'],

  *flow({ source, questions, settings }): Flow<Conclusion> {
    const { council, notice, obstacle } = yield* convene(NO_FRAME, settings);
    if (obstacle) throw new Halt('No council can sit.', obstacle);
    yield* note('frame/notice', notice);
    const { most, likely } = plannedCalls(council.members.length, settings, false);
    yield* budget('frame/calls', questions.length * most, questions.length * likely);

    const trials: Trial[] = [];
    for (const [at, known] of questions.entries()) {
      const trial = yield* within(`question-${at + 1}`, tryQuestion(council, known));
      if (!trial) break;
      trials.push(trial);
    }
    if (trials.length === 0) throw new Halt('--max-calls allowed no whole question.', 'Raise it.');
    const scores = scoresOf(trials);
    return { result: scores, report: scoresReport(scores, source), outcome: 'measured' };
  },
};

/** Nothing, if the limit on calls cut the council short: that would measure the limit. */
function* tryQuestion(convened: Council, { question, options, gold }: KnownQuestion): Flow<Trial | undefined> {
  const council = { ...convened, frame: { ...convened.frame, question, options }, seed: seedFrom(question) };
  const blind = yield* takeVote(council, []);
  const rounds: Round[] = [blind];
  while (goesOn(rounds, council.settings)) rounds.push(yield* takeVote(council, rounds));
  if (lastOf(rounds).votes.some(({ failure }) => failure?.kind === 'no-calls-left')) return undefined;
  const choices = Object.fromEntries(
    blind.votes.map(({ member, choice, counted }) => [member, counted ? choice : null]),
  );
  return { gold, choices, blind: blind.count, final: lastOf(rounds).count };
}
