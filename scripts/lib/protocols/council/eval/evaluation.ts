// Measures the user's own council on questions with known answers. It leaves the project's memory and verdicts alone.
import { budget, type Flow, Halt, note, within } from '../../../run/flow.ts';
import type { Conclusion, Protocol } from '../../../run/protocol.ts';
import { convene } from '../convene.ts';
import { lastOf, type Round, type Settings, type Sitting } from '../record.ts';
import { holdRound } from '../round.ts';
import { goesOn, plannedCalls } from '../rules.ts';
import { seedFrom } from '../shuffle.ts';
import type { KnownQuestion } from './questions.ts';
import { scoresOf, scoresReport, type Trial } from './scores.ts';

const NO_FRAME = { question: '', options: [], entryPoints: [], symptoms: [], criteria: [], constraints: [] };

export const evaluation: Protocol<{ source: string; questions: KnownQuestion[]; settings: Settings }> = {
  name: 'eval',
  version: 1,
  phases: ['frame', 'question'],

  *flow({ source, questions, settings }): Flow<Conclusion> {
    const { sitting, notice, obstacle } = yield* convene(NO_FRAME, settings);
    if (obstacle) throw new Halt('No council can sit.', obstacle);
    yield* note('frame/notice', notice);
    yield* budget('frame/calls', questions.length * plannedCalls(sitting.members.length, settings, false));

    const trials: Trial[] = [];
    for (const [at, known] of questions.entries()) {
      const trial = yield* within(`question-${at + 1}`, tryQuestion(sitting, known));
      if (!trial) break;
      trials.push(trial);
    }
    if (trials.length === 0) throw new Halt('--max-calls allowed no whole question.', 'Raise it.');
    const scores = scoresOf(trials);
    return { result: scores, report: scoresReport(scores, source), outcome: 'measured' };
  },
};

/** Nothing, if the limit on calls cut the council short: that would measure the limit. */
function* tryQuestion(table: Sitting, { question, options, gold }: KnownQuestion): Flow<Trial | undefined> {
  const sitting = { ...table, frame: { ...table.frame, question, options }, seed: seedFrom(question) };
  const blind = yield* holdRound(sitting, [], 'council/blind');
  const rounds: Round[] = [blind];
  while (goesOn(rounds, sitting.settings)) rounds.push(yield* holdRound(sitting, rounds, 'council/rebut'));
  if (lastOf(rounds).votes.some(({ failure }) => failure?.kind === 'no-calls-left')) return undefined;
  const choices = Object.fromEntries(
    blind.votes.map(({ member, choice, counted }) => [member, counted ? choice : null]),
  );
  return { gold, choices, blind: blind.count, final: lastOf(rounds).count };
}
