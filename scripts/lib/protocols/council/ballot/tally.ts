type Outcome = 'unanimous' | 'majority' | 'split' | 'no_quorum';

export interface Tally {
  outcome: Outcome;
  choice: string | null;
  /** The counted ballots of each option that has any, most first. */
  tally: Record<string, number>;
  /** The leading option's share of the seats convened, to two places. */
  agreement_ratio: number;
  /** Whether a seat that was convened cast no counted ballot. */
  degraded: boolean;
}

const QUORUM = 2;

export function tally(votes: readonly { verdict: string | null; counted: boolean }[], convened: number): Tally {
  const verdicts = votes.flatMap(({ verdict, counted }) => (counted && verdict !== null ? [verdict] : []));
  const counts = new Map<string, number>();
  for (const verdict of verdicts.toSorted()) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  const ranking = [...counts].sort(([, a], [, b]) => b - a);
  const [leader = null, lead = 0] = ranking[0] ?? [];
  const outcome = outcomeOf(lead, verdicts.length, convened);
  return {
    outcome,
    choice: outcome === 'unanimous' || outcome === 'majority' ? leader : null,
    tally: Object.fromEntries(ranking),
    agreement_ratio: convened > 0 ? Math.round((100 * lead) / convened) / 100 : 0,
    degraded: verdicts.length < convened,
  };
}

function outcomeOf(lead: number, counted: number, convened: number): Outcome {
  if (counted < QUORUM) return 'no_quorum';
  if (lead === convened) return 'unanimous';
  return lead > counted / 2 ? 'majority' : 'split';
}
