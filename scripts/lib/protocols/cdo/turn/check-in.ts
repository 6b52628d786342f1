// What the user hears and decides between turns.
import { clip, listed, oneLine, plural } from '../../../base/text.ts';
import type { Flow } from '../../../run/flow.ts';
import { counters, healthOf } from '../modifiers/scheduler.ts';
import { answered, type Deliberation, latest, type StopReason, type TurnRecord, uses } from '../record.ts';
import { boundsOf } from '../rules/bounds.ts';
import { openPointLines, openPoints } from '../rules/ledger.ts';
import { agreementOf, percent } from '../rules/lineup.ts';
import { consult } from '../user.ts';
import { compose } from './compose.ts';

const WAYS_OUT = { ship: 'Write the final answer now', stop: 'End with no final answer' };

/** Ends the run as the gates say, unless the user is to be asked and another turn is possible. */
export function* checkIn(
  state: Deliberation,
  turn: TurnRecord,
  stopReason: StopReason | undefined,
): Flow<Deliberation> {
  const spent = turn.number >= boundsOf(state).turns.max || stopReason === 'call_limit' || stopReason === 'failed';
  if (spent) return { ...state, stopReason };
  if (uses(state, 'hitl') && turn.synthesis) return yield* decide(state, stopReason);
  if (stopReason) return { ...state, stopReason };

  const health = healthOf(turn);
  if (health.passed || !uses(state, 'autoresearch')) return state;
  // A turn that gave something can go on unattended. One that gave nothing would only fail again.
  const fallback = turn.synthesis && 'resume';
  return yield* pause('health', state, `The run is unwell: ${health.detail}.`, fallback);
}

/** Waits for an answer, or for any new signal. */
export const pause = (name: string, state: Deliberation, why: string, fallback?: string): Flow<Deliberation> =>
  consult(name, state, {
    text: `${why} It is paused after ${plural(state.turns.length, 'turn')}.`,
    choices: { resume: 'Take the next turn', ...WAYS_OUT },
    until: (_, at) => at >= state.heard,
    fallback,
  });

export function progressLine(state: Deliberation, turn: TurnRecord): string {
  const { number, contributions, synthesis, judgement } = turn;
  const heard = answered(turn).length;
  const asked = plural(contributions.length, 'agent');
  const open = (['tension', 'gap'] as const).flatMap((kind) => {
    const { length } = openPoints(state.turns, kind);
    return length > 0 ? plural(length, kind) : [];
  });
  const parts = [
    heard < contributions.length ? `${heard} of ${asked} answered` : asked,
    synthesis && `confidence ${synthesis.directive.confidence}, agreement ${percent(agreementOf(turn))}`,
    open.length > 0 && `${listed(open)} open`,
    judgement && `${judgement.verdicts.filter(({ met }) => met).length} of ${judgement.verdicts.length} criteria met`,
    uses(state, 'autoresearch') && counters(state, turn),
  ];
  return `Turn ${number}: ${parts.filter(Boolean).join('; ')}.`;
}

function* decide(state: Deliberation, stopReason: StopReason | undefined): Flow<Deliberation> {
  const { lineup } = yield* compose('proposal', state);
  const decided = yield* consult('decision', state, {
    text: [
      `The answer after turn ${state.turns.length}: ${clip(latest(state, 'synthesis')?.answer ?? '', 1500)}`,
      ...openPointLines(state.turns).map((line) => `  ${clip(oneLine(line), 200)}`),
      stopReason ? `The gates would end the run here (${stopReason}).` : 'The gates would go on.',
      `Next turn: ${lineup.roles.map(({ name }) => name).join(', ')}. ${oneLine(lineup.focus ?? '')}`.trim(),
    ].join('\n'),
    choices: { continue: 'Take that turn; your own words would reframe it', ...WAYS_OUT },
    yes: stopReason ? 'ship' : 'continue',
  });
  return decided.stopReason === 'shipped' && stopReason ? { ...decided, stopReason } : decided;
}
