import type { ListedExperience } from './listing.ts';
import { councilSchema } from './shapes.ts';

/** A seat's final votes on the verdicts whose outcome is known. */
export interface TrackRecord {
  seat: string;
  backed_held: number;
  backed_failed: number;
  opposed_held: number;
  /** It dissented, and the verdict failed. That does not show that its own choice would have held. */
  opposed_failed: number;
}

export function trackRecords(entries: ListedExperience[]): TrackRecord[] {
  const records = new Map<string, TrackRecord>();
  for (const { outcome, experience } of entries) {
    const council = outcome && councilSchema.safeParse(experience).data;
    if (!council?.verdict || !outcome) continue;
    for (const [seat, choice] of Object.entries(council.votes ?? {}).filter(([, vote]) => vote !== null)) {
      const record = records.get(seat) ?? {
        seat,
        backed_held: 0,
        backed_failed: 0,
        opposed_held: 0,
        opposed_failed: 0,
      };
      record[`${choice === council.verdict ? 'backed' : 'opposed'}_${outcome}`]++;
      records.set(seat, record);
    }
  }
  return [...records.values()].sort((one, other) => one.seat.localeCompare(other.seat));
}
