import { all, type Flow, load, within } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { conclude } from './final/conclude.ts';
import { type Draft, draftEarly } from './final/write.ts';
import { askForProblem, type CdoInput, frameProblem, gauge, setUp } from './frame.ts';
import { openEpic } from './modifiers/beads.ts';
import { preview } from './preview.ts';
import { uses } from './record.ts';
import { pause } from './turn/check-in.ts';
import { closeTurn, openTurn } from './turn/turn.ts';

export const cdo: Protocol<CdoInput> = {
  name: 'cdo',
  version: 1,
  phases: ['frame', 'preview', 'turn', 'final', 'debug'],
  signals: true,

  *flow(typed): Flow<Conclusion> {
    const problem = typed.problem || (yield* within('frame', askForProblem()));
    const input = { ...typed, problem };
    if (input.preset === 'debug') return yield* debug(input);

    const framing = yield* within('frame', frameProblem(input));
    const preset = input.preset ?? (yield* within('frame', gauge(framing, input)));
    if (preset === 'debug') return yield* debug(input);

    let state = yield* preview(yield* within('frame', setUp(input, framing, preset)));
    const epic = uses(state, 'bd') && !state.stopReason ? yield* within('preview/bd', openEpic(problem)) : null;

    let draft: Draft | undefined;
    for (let pauses = 0; !state.stopReason; ) {
      const turn = `turn-${state.turns.length + 1}`;
      if (state.paused) {
        state = yield* pause(`${turn}/pause-${++pauses}`, state, 'You asked the run to wait.');
        continue;
      }
      const opened = yield* within(turn, openTurn(state));
      [state, draft] = yield* all([
        within(turn, closeTurn(state, opened)),
        within('final', draftEarly(state, opened.dispatched)),
      ]);
    }
    return yield* within('final', conclude(state, epic, draft));
  },
};

function* debug({ problem, headless }: CdoInput): Flow<Conclusion> {
  const { debugTurns } = yield* load(() => import('../cdo-debug/protocol.ts'));
  return yield* within('debug', debugTurns({ problem, headless }));
}
