import { type Flow, note } from '../../../run/flow.ts';
import { hooksOf, overheadOf } from '../modifiers/hooks.ts';
import { answered, type Check, type Deliberation, type TurnRecord, withGates } from '../record.ts';
import { decideStop } from '../rules/stop.ts';
import { applySignals } from '../user.ts';
import { checkIn, progressLine } from './check-in.ts';
import { compose } from './compose.ts';
import { dispatch } from './dispatch.ts';
import { writeSynthesisFile, writeWorkFiles } from './files.ts';
import { synthesize } from './synthesize.ts';

/** A turn whose agents have answered, with the checks on its lineup. */
export interface OpenTurn {
  dispatched: TurnRecord;
  checks: Check[];
}

/** The first half of a turn: compose and dispatch. Every preset and modifier goes through both halves. */
export function* openTurn(state: Deliberation): Flow<OpenTurn> {
  const number = state.turns.length + 1;
  const composed = yield* compose('compose', state);
  const contributions = yield* dispatch(state, composed);
  const dispatched = { number, lineup: composed.lineup, corrections: state.corrections.length, contributions };
  yield* writeWorkFiles('work-files', dispatched);
  return { dispatched, checks: composed.checks };
}

/** The second half: synthesize, and stop or go on. */
export function* closeTurn(before: Deliberation, { dispatched, checks: composed }: OpenTurn): Flow<Deliberation> {
  const turn = answered(dispatched).length > 0 ? yield* weigh(before, dispatched) : dispatched;
  const heard = yield* applySignals('signals', { ...before, turns: [...before.turns, turn] });
  const { stopReason, checks } = decideStop(heard, turn, overheadOf(heard));
  const modifiers = hooksOf(heard).flatMap((hook) => hook.checks?.(turn) ?? []);
  const state = withGates(heard, turn.number, [...composed, ...challenges(turn), ...modifiers, ...checks]);
  yield* writeSynthesisFile('synthesis-file', state, turn);
  yield* note('progress', progressLine(state, turn));
  return state.stopReason ? state : yield* checkIn(state, turn, stopReason);
}

function* weigh(state: Deliberation, dispatched: TurnRecord): Flow<TurnRecord> {
  const hooks = hooksOf(state);
  const steps = [
    ...hooks.flatMap((hook) => hook.synthesize ?? []),
    synthesize,
    ...hooks.flatMap((hook) => hook.stop ?? []),
  ];
  let turn = dispatched;
  for (const step of steps) turn = { ...turn, ...(yield* step(state, turn)) };
  return turn;
}

const challenges = ({ contributions }: TurnRecord): Check[] =>
  contributions.flatMap(({ work, dropped }) => {
    if (dropped === undefined) return [];
    const detail = `${work?.claims.length} kept, ${dropped} dropped for want of evidence`;
    return { gate: 'challenges backed', passed: dropped === 0, detail };
  });
