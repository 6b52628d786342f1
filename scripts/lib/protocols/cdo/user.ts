// What the user says, as a signal or as an answer.
import { type Flow, type Question, question, quickAction } from '../../run/flow.ts';
import { endsTurns, meaningOf } from '../../run/signals.ts';
import type { Deliberation } from './record.ts';

/** Acts on the signals that have come since last time, and reads how many calls are left. */
export function* applySignals(name: string, state: Deliberation): Flow<Deliberation> {
  const { said, callsLeft } = yield* quickAction(name, ({ signals, spending }) => ({
    said: signals.slice(state.heard),
    callsLeft: spending.callsLeft,
  }));
  return said.reduce(obey, { ...state, callsLeft, heard: state.heard + said.length });
}

/** Asks, and takes the answer like a signal. A question that is given up, with no signal in its place, is a "stop". */
export function* consult(name: string, state: Deliberation, asked: Question): Flow<Deliberation> {
  const answer = yield* question(name, { open: true, until: endsTurns, ...asked });
  const heard = yield* applySignals(`${name}-signals`, answer ? obey(state, answer) : state);
  const signalled = heard.stopReason !== undefined || (asked.until !== undefined && heard.heard > state.heard);
  return answer || signalled ? heard : obey(heard, 'stop');
}

function obey(state: Deliberation, said: string): Deliberation {
  if (state.stopReason === 'stopped') return state;
  switch (meaningOf(said)) {
    case 'stop':
      return { ...state, stopReason: 'stopped' };
    case 'ship':
      return { ...state, stopReason: state.stopReason ?? 'shipped' };
    case 'pause':
      return { ...state, paused: true };
    case 'go':
      return { ...state, paused: false };
    case 'correction':
      return { ...state, paused: false, corrections: [...state.corrections, said] };
  }
}
