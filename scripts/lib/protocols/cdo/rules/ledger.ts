// Code keeps the list of open gaps and tensions, so that rewording one is not taken for progress.
import { slug } from '../../../base/text.ts';
import type { TurnRecord } from '../record.ts';

/** Briefs show no more of the open points than this, or they would grow with every turn. */
const MOST_SHOWN = 30;

export interface LedgerPoint {
  /** `G1`, `T2`. */
  id: string;
  kind: 'gap' | 'tension';
  text: string;
  opened: number;
  closed?: number;
}

/** Every point that these turns raised, oldest first. */
export function ledgerOf(turns: readonly TurnRecord[]): LedgerPoint[] {
  const points = new Map<string, LedgerPoint>();
  const raise = (kind: LedgerPoint['kind'], text: string, opened: number): void => {
    const key = `${kind} ${slug(text, text.length)}`;
    const known = points.get(key);
    const id = `${kind.charAt(0).toUpperCase()}${points.size + 1}`;
    points.set(key, known ? { ...known, closed: undefined } : { id, kind, text, opened });
  };
  for (const { number, synthesis } of turns) {
    const { closed = [], gaps = [], tensions = [] } = synthesis?.directive ?? {};
    const ids = closed.map((written) => /\b[GT]\d+\b/.exec(written.toUpperCase())?.[0]);
    for (const point of points.values()) if (ids.includes(point.id)) point.closed ??= number;
    for (const text of gaps) raise('gap', text, number);
    for (const text of tensions) raise('tension', text, number);
  }
  return [...points.values()];
}

export const openPoints = (turns: readonly TurnRecord[], kind?: LedgerPoint['kind']): LedgerPoint[] =>
  ledgerOf(turns).filter((point) => point.closed === undefined && point.kind === (kind ?? point.kind));

export const openPointLines = (turns: readonly TurnRecord[]): string[] =>
  openPoints(turns)
    .slice(-MOST_SHOWN)
    .map(({ id, kind, text }) => `${id} (${kind}): ${text}`);

/** Whether the last of these turns left no tension open and raised no new gap. */
export const isQuiet = (turns: readonly TurnRecord[]): boolean =>
  turns.at(-1)?.synthesis !== undefined &&
  openPoints(turns).every(({ kind, opened }) => kind === 'gap' && opened < turns.length);
