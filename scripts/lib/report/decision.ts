import type { Exhibit } from './document.ts';

/** What a run decided, as a decision record needs it. A protocol that decides keeps one in its conclusion. */
export interface Decision {
  /** The question or problem, whole. */
  context: string;
  /** Criteria and constraints. */
  drivers: string[];
  /** Every option that was weighed, the chosen one included. */
  options: { name: string; pros: string[]; cons: string[] }[];
  /** Null when nothing was decided, as on a split. */
  chosen: string | null;
  because: string;
  /** Who backed it. */
  deciders: string[];
  /** How firm it is: the margin, or the confidence. */
  standing: string;
  risks: string[];
  evidence: Exhibit[];
  dissent: string[];
  reopenIf: string[];
}

/** What an experience keeps of a decision, so that a teammate who lacks the run still knows why. */
export const groundsOf = ({ because, options, chosen, evidence }: Decision) => ({
  reason: because,
  rejected_options: options.flatMap(({ name, pros, cons }) => (chosen && name !== chosen ? { name, pros, cons } : [])),
  cited: evidence.map(({ path, line, quote }) => ({ path, line, quote: quote ?? '' })),
});
