import { clip, oneLine } from '../../../base/text.ts';
import { answered, lastOf, nameOf, optionText, type Round, type Sitting } from '../record.ts';
import { movesIn } from '../rules.ts';

/** What the user is told between rounds. */
export function news(sitting: Sitting, rounds: readonly Round[]): string {
  const round = lastOf(rounds);
  const option = (id: string): string => clip(oneLine(optionText(round, id)), 60);
  const counts = Object.entries(round.count.tally).map(([id, votes]) => `${votes} for ${option(id)}`);
  const moves = movesIn(rounds).map(({ vote, to }) => `${nameOf(sitting, vote.member)} moved to ${option(to)}.`);
  const invented = answered(round).flatMap(({ member, counted, evidence }) => {
    const citation = counted && evidence.find(({ status }) => status === 'not_found');
    return citation ? `${nameOf(sitting, member)} quoted what is not in ${clip(oneLine(citation.path), 80)}.` : [];
  });
  const still = round.number > 1 && moves.length === 0 ? ['Nobody moved.'] : [];
  const heading = `Round ${round.number}: ${counts.join(', ') || 'no ballot counts'}.`;
  return [heading, ...moves, ...still, ...invented, ...setbacks(sitting, round)].join(' ');
}

/** A sentence on each member that failed, abstained or is not counted. */
export const setbacks = (sitting: Sitting, { votes }: Round): string[] =>
  votes.flatMap(({ member, failure, ballot, counted }) => {
    const name = nameOf(sitting, member);
    if (!failure) return counted ? [] : `${name} ${ballot ? NOT_COUNTED : 'abstained.'}`;
    const sequel = counted ? 'Its last ballot stands.' : (failure.cure ?? '');
    return `${name} failed (${failure.kind}): ${clip(oneLine(failure.reason), 200).replace(/\.?$/, '.')} ${sequel}`.trim();
  });

const NOT_COUNTED = 'is not counted: none of its citations was found.';
