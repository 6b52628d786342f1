// When the debate goes on, and who moved.
import { isFound } from '../../evidence/citation.ts';
import { lastOf, type Round, type Settings, type Vote } from './record.ts';

export const MAX_ROUNDS = 5;

/** Whether another round could still change or test the verdict. More talk than that tends to do harm. */
export function goesOn(rounds: readonly Round[], settings: Settings): boolean {
  const last = rounds.at(-1);
  if (!last) return true;
  if (!mayGoOn(rounds, settings)) return false;
  if (last.experiments.some(({ result }) => result)) return true;
  if (last.count.outcome === 'majority') return !rounds.slice(0, -1).some(({ count }) => count.outcome === 'majority');
  return rounds.length === 1 || movesIn(rounds).length > 0 || hasNewEvidence(rounds);
}

/** Whether the members differ, and the settings allow another round. */
export function mayGoOn(rounds: readonly Round[], settings: Settings): boolean {
  const { outcome, tally } = lastOf(rounds).count;
  const stopsHere = outcome === 'majority' && settings.stopAt === 'majority';
  return rounds.length < settings.rounds && Object.keys(tally).length > 1 && !stopsHere;
}

/** The members whose choice in the last of these rounds differs from the round before, whatever they say of it. */
export function movesIn(rounds: readonly Round[]): { vote: Vote; from: string; to: string }[] {
  const before = rounds.at(-2)?.votes ?? [];
  return lastOf(rounds).votes.flatMap((vote) => {
    const from = before.find(({ member }) => member === vote.member)?.choice;
    return from && vote.choice && from !== vote.choice ? [{ vote, from, to: vote.choice }] : [];
  });
}

/** Evidence is new if it was found in the code, at a place that nobody had cited. */
function hasNewEvidence(rounds: readonly Round[]): boolean {
  const places = ({ votes }: Round): string[] =>
    votes.flatMap(({ evidence }) => evidence.filter(isFound).map(({ path, line }) => `${path}:${line}`));
  const known = new Set(rounds.slice(0, -1).flatMap(places));
  return places(lastOf(rounds)).some((place) => !known.has(place));
}

/** The agent steps of a council of this size: at most, and if the blind round settles it. */
export function plannedCalls(members: number, settings: Settings, open: boolean): { most: number; likely: number } {
  const callsIn = (rounds: number): number => members * rounds + (settings.clerk ? 1 + (open ? rounds : 0) : 0);
  return { most: callsIn(settings.rounds), likely: callsIn(1) };
}
