// The gates at the end of a turn. Every one is tried every time; a directive only supplies what they measure.
import { plural } from '../../../base/text.ts';
import type { Preset } from '../input/registry.ts';
import {
  agentsHeard,
  answered,
  type Check,
  type Deliberation,
  type StopReason,
  type TurnRecord,
  uses,
} from '../record.ts';
import { boundsOf, FINAL_CALLS } from './bounds.ts';
import { isQuiet, openPoints } from './ledger.ts';
import { agreementOf, agreesTooMuch, dissentersOf, percent } from './lineup.ts';
import { ADVOCATE } from './names.ts';

const ENOUGH_CONFIDENCE = 0.8;

/** A gate that ends the run when it passes. */
type Exit = Check & { stopReason: StopReason };

/** Whether the run ends after this turn, which is its last so far. `overhead` is a turn's calls beside its agents'. */
export function decideStop(
  state: Deliberation,
  turn: TurnRecord,
  overhead: number,
): { stopReason?: StopReason; checks: Check[] } {
  const bounds = boundsOf(state);
  const exits = uses(state, 'judge') ? [acceptance(state, turn)] : [...convergence(state, turn), stall(state)];
  const minimums = minimumsOf(state, bounds.turns.min);
  const objections = [corrections(state, turn), ...(uses(state, 'judge') ? [] : challenge(turn))];
  const needed = bounds.agents.min + overhead + FINAL_CALLS;
  const limits: Exit[] = [
    {
      gate: 'turns left',
      stopReason: 'turn_limit',
      passed: turn.number < bounds.turns.max,
      detail: `turn ${turn.number} of at most ${bounds.turns.max}`,
    },
    {
      gate: 'calls left',
      stopReason: 'call_limit',
      passed: state.callsLeft >= needed,
      detail: `${state.callsLeft} left; another turn and the end need ${needed}`,
    },
  ];

  const limit = limits.find(({ passed }) => !passed)?.stopReason;
  // An objection asks for one more turn, so it falls away where there can be none.
  const held = [...minimums, ...(limit ? [] : objections)].some(({ passed }) => !passed);
  const exit = held ? undefined : exits.find(({ passed }) => passed)?.stopReason;
  // A scheduler pauses instead, since a long run should outlast a spent quota.
  const failed = !turn.synthesis && !uses(state, 'autoresearch');
  const checks = [...exits, ...minimums, ...objections, ...limits];
  return {
    stopReason: failed && limit !== 'call_limit' ? 'failed' : (exit ?? limit),
    checks: checks.map(({ gate, passed, detail }) => ({ gate, passed, detail })),
  };
}

const CONVERGENCE: Record<NonNullable<Preset['converges']>, (turns: readonly TurnRecord[]) => Omit<Check, 'gate'>> = {
  agreed(turns) {
    const last = turns.at(-1) as TurnRecord;
    const settled = last.synthesis?.directive.converged || dissentersOf(last).length === 0;
    const open = openPoints(turns, 'tension').length;
    const detail = `${percent(agreementOf(last))} agreed, with ${plural(open, 'tension')} open`;
    return { passed: settled && open === 0, detail };
  },
  all_heard(turns) {
    const unheard = turns.at(-1)?.synthesis?.directive.unheard ?? [];
    return { passed: unheard.length === 0, detail: `${plural(unheard.length, 'viewpoint')} unheard` };
  },
  confident(turns) {
    const confidence = turns.at(-1)?.synthesis?.directive.confidence ?? 0;
    return {
      passed: confidence >= ENOUGH_CONFIDENCE,
      detail: `confidence ${confidence}, of ${ENOUGH_CONFIDENCE} needed`,
    };
  },
  settled(turns) {
    const changed = turns.findLast(
      ({ number, synthesis }) => number === 1 || synthesis?.directive.answer_changed !== false,
    );
    const unchanged = turns.length - (changed?.number ?? 0);
    return { passed: unchanged >= 2, detail: `the answer has stood for ${plural(unchanged, 'turn')}, of 2 needed` };
  },
};

function convergence({ preset, turns }: Deliberation, turn: TurnRecord): Exit[] {
  if (!preset.converges || !turn.synthesis) return [];
  return [{ gate: 'convergence', stopReason: 'converged', ...CONVERGENCE[preset.converges](turns) }];
}

function stall({ turns }: Deliberation): Exit {
  const passed = isQuiet(turns) && isQuiet(turns.slice(0, -1));
  const detail = passed ? 'two turns with no open tension or new gap' : 'not yet two quiet turns';
  return { gate: 'nothing new', stopReason: 'stalled', passed, detail };
}

function acceptance({ criteria = [] }: Deliberation, { judgement }: TurnRecord): Exit {
  const met = judgement?.verdicts.filter((verdict) => verdict.met).length ?? 0;
  const detail = judgement ? `${met} of ${criteria.length} criteria met` : 'the judge gave no verdict';
  return { gate: 'judge', stopReason: 'accepted', passed: judgement !== undefined && met === criteria.length, detail };
}

function minimumsOf(state: Deliberation, leastTurns: number): Check[] {
  const reached = (gate: string, count: number, least: number): Check => ({
    gate,
    passed: count >= least,
    detail: `${count}, of at least ${least}`,
  });
  const turns = reached('minimum turns', state.turns.length, leastTurns);
  if (!uses(state, 'autoresearch')) return [turns];
  return [turns, reached('minimum agents', agentsHeard(state.turns), state.limits.minimums.agents)];
}

function corrections(state: Deliberation, turn: TurnRecord): Check {
  const unseen = state.corrections.length - turn.corrections;
  return { gate: 'corrections seen', passed: unseen === 0, detail: `${unseen} came after the turn began` };
}

/** A consensus does not end the run before a devil's advocate has had a go at it. */
function challenge(turn: TurnRecord): Check[] {
  if (!agreesTooMuch(turn)) return [];
  const passed = answered(turn).some(({ role }) => role.name === ADVOCATE);
  return [{ gate: 'consensus challenged', passed, detail: `${passed ? 'a' : 'no'} devil's advocate was heard` }];
}
