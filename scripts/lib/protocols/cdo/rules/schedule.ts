import type { TurnRecord } from '../record.ts';
import { ledgerOf, openPoints } from './ledger.ts';
import { agreesTooMuch } from './lineup.ts';

const BARREN_TURNS = 3;
const CHECKPOINT_EVERY = 5;
const TOO_MANY_POINTS = 10;

export type Strategy =
  'research' | 'fanout' | 'debate' | 'negotiate' | 'synthesize' | 'devil_advocate' | 'reduce' | 'checkpoint';

/** What the turn after these should do. The first rule that applies wins. */
export function strategyAfter(turns: readonly TurnRecord[], leastTurns: number): Strategy {
  const last = turns.at(-1);
  if (!last?.synthesis) return 'research';
  const previous = last.lineup.strategy;
  const tensions = openPoints(turns, 'tension').length;
  const gaps = openPoints(turns, 'gap').length;
  const rules: [boolean, Strategy][] = [
    [isBarren(turns), 'fanout'],
    [turns.length + 1 >= leastTurns, 'synthesize'],
    [(turns.length + 1) % CHECKPOINT_EVERY === 0, 'checkpoint'],
    [agreesTooMuch(last) && previous !== 'devil_advocate', 'devil_advocate'],
    [tensions + gaps > TOO_MANY_POINTS, 'reduce'],
    [tensions > 0, previous === 'debate' ? 'negotiate' : 'debate'],
    [gaps > 0 && last.synthesis.directive.unheard.length === 0, 'research'],
  ];
  return rules.find(([applies]) => applies)?.[1] ?? 'fanout';
}

/** Whether three turns have closed nothing, counted from the last pivot. */
export function isBarren(turns: readonly TurnRecord[]): boolean {
  const closings = ledgerOf(turns).map(({ closed }) => closed ?? 0);
  const beforePivot = (turns.findLast(({ lineup }) => lineup.pivot)?.number ?? 1) - 1;
  return turns.length - Math.max(beforePivot, ...closings) >= BARREN_TURNS;
}
