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
