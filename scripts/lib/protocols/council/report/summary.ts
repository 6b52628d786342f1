// The head of the report, and the line after each round. The clerk's words are used where there are any.
import { distinct } from '../../../base/lists.ts';
import { clip, listed, oneLine, plural } from '../../../base/text.ts';
import { blocks, facts, list, type Report, text } from '../../../report/document.ts';
import { sameVendorWarning } from '../members.ts';
import {
  answered,
  type Council,
  type CouncilRecord,
  lastOf,
  margin,
  nameOf,
  optionText,
  type Round,
  type Vote,
} from '../record.ts';
import { movesIn } from '../rules.ts';

type Verdict = Report['verdict'];

export function verdictOf(record: CouncilRecord): Verdict {
  const { outcome } = lastOf(record.rounds).count;
  const verdict = outcome === 'no_quorum' ? noQuorum(record) : outcome === 'split' ? split(record) : decided(record);
  return { ...verdict, blocks: blocks(...verdict.blocks, text(caveats(record).join(' '))) };
}

/** What the user is told between rounds. */
export function roundSummary(council: Council, rounds: readonly Round[]): string {
  const round = lastOf(rounds);
  const option = (id: string): string => clip(oneLine(optionText(round, id)), 60);
  const counts = Object.entries(round.count.tally).map(([id, votes]) => `${votes} for ${option(id)}`);
  const moves = movesIn(rounds).map(({ vote, to }) => `${nameOf(council, vote.member)} moved to ${option(to)}.`);
  const invented = answered(round).flatMap(({ member, counted, evidence }) => {
    const citation = counted && evidence.find(({ status }) => status === 'not_found');
    return citation ? `${nameOf(council, member)} quoted what is not in ${clip(oneLine(citation.path), 80)}.` : [];
  });
  const still = round.number > 1 && moves.length === 0 ? ['Nobody moved.'] : [];
  const heading = `Round ${round.number}: ${counts.join(', ') || 'no ballot counts'}.`;
  return [heading, ...moves, ...still, ...invented, ...lostVotes(council, round)].join(' ');
}

/** A sentence on each member that failed, abstained or is not counted. */
const lostVotes = (council: Council, { votes }: Round): string[] =>
  votes.flatMap(({ member, failure, ballot, counted }) => {
    const name = nameOf(council, member);
    if (!failure)
      return counted ? [] : `${name} ${ballot ? 'is not counted: none of its citations was found.' : 'abstained.'}`;
    const consequence = counted ? 'Its last ballot stands.' : (failure.cure ?? '');
    return `${name} failed (${failure.kind}): ${clip(oneLine(failure.reason), 200).replace(/\.?$/, '.')} ${consequence}`.trim();
  });

export function sidesOf({ votes, count }: Round): { backers: Vote[]; dissenters: Vote[] } {
  const counted = votes.filter((vote) => vote.counted);
  return {
    backers: counted.filter(({ choice }) => choice === count.choice),
    dissenters: counted.filter(({ choice }) => choice !== count.choice),
  };
}

export const reasonOf = ({ ballot, text: answer }: Vote): string =>
  clip(
    oneLine(ballot?.position ?? ballot?.reasoning ?? (answer.replace(/```[\s\S]*/, '').trim() || 'No reason given.')),
    400,
  );

function decided(record: CouncilRecord): Verdict {
  const { council, rounds, minutes, follows } = record;
  const last = lastOf(rounds);
  const { backers, dissenters } = sidesOf(last);
  const unanimous = last.count.outcome === 'unanimous';
  const best = backers.toSorted((a, b) => verified(b) - verified(a));
  const choice = clip(oneLine(optionText(last, last.count.choice ?? '')), 200);
  const dissent = dissenters.map(
    (vote) =>
      `${nameOf(council, vote.member)}, for ${optionText(last, vote.choice ?? '')}: ${vote.ballot?.still_disputes ?? reasonOf(vote)}`,
  );
  const dissenting = listed(dissenters.map(({ member }) => nameOf(council, member)));
  return {
    headline: `${choice}: ${unanimous ? 'unanimous' : 'majority'}, ${backers.length} of ${last.votes.length + council.missing.length}`,
    tone: unanimous ? 'good' : 'warn',
    blocks: blocks(
      facts({
        // The choice alone seldom answers a follow-up. The seats were asked to do that in their positions.
        Answer: follows && minutes?.why && best[0]?.ballot?.position,
        Agreed: listed(backers.map(({ member }) => nameOf(council, member))),
        Margin: margins(record),
        Why: minutes?.why || (best[0] && reasonOf(best[0])),
        'Main risk': minutes?.main_risk || best.find(({ ballot }) => ballot?.top_risk)?.ballot?.top_risk,
        Dissent: minutes?.dissent ? `${minutes.dissent}${dissenting && ` (${dissenting})`}` : dissent.join(' '),
        'Still open': dissenters.length === 0 ? minutes?.fault_line : undefined,
        Experiments: experimentsLine(record),
        Next:
          minutes?.next_action ||
          `Go ahead with ${choice}${dissenters.length > 0 ? ', once you have weighed the dissent' : ''}.`,
      }),
    ),
  };
}

function split(record: CouncilRecord): Verdict {
  const { council, rounds, minutes } = record;
  const last = lastOf(rounds);
  const counted = last.votes.filter((vote) => vote.counted);
  const live = Object.keys(last.count.tally).map((id) => {
    const camp = counted.filter(({ choice }) => choice === id);
    return `${optionText(last, id)} (${listed(camp.map(({ member }) => nameOf(council, member)))}): ${reasonOf(camp[0] as Vote)}`;
  });
  const wouldMove = counted.flatMap(({ ballot }) => ballot?.would_change_mind ?? []);
  return {
    headline: `No verdict: split ${margin(last.count)}`,
    tone: 'warn',
    blocks: blocks(
      facts({
        Margin: margins(record),
        'Trade-off': minutes?.fault_line,
        'What would break the tie': minutes?.tie_breaker || distinct(wouldMove).join(' / '),
        Experiments: experimentsLine(record),
        Next: minutes?.next_action,
      }),
      text('The live options:'),
      list(live),
    ),
  };
}

function noQuorum({ rounds }: CouncilRecord): Verdict {
  const counted = lastOf(rounds).votes.filter((vote) => vote.counted).length;
  const why = `A verdict needs two counted ballots, and there ${counted === 1 ? 'is one' : 'are none'}.`;
  return { headline: 'No verdict: no quorum', tone: 'bad', blocks: blocks(text(why)) };
}

export function margins({ rounds, follows }: CouncilRecord): string {
  const [first, last] = [rounds[0] as Round, lastOf(rounds)];
  if (follows) return `${margin(last.count)}, not blind: the seats had seen each other's answers in run ${follows.run}`;
  const other =
    first.count.choice && first.count.choice !== last.count.choice
      ? ` for ${optionText(first, first.count.choice)}`
      : '';
  const blind = `${margin(first.count)}${other} blind`;
  return rounds.length === 1
    ? `${blind}, and final`
    : `${blind}, ${margin(last.count)} after ${plural(rounds.length, 'round')}`;
}

function experimentsLine({ rounds }: CouncilRecord): string {
  const lines = rounds.flatMap((round) =>
    round.experiments.flatMap(({ question, predictions, result }) => {
      const held = predictions.filter((prediction) => prediction.held).map(({ choice }) => optionText(round, choice));
      return result
        ? `${question} ${held.length > 0 ? `The prediction for ${listed(held)} held.` : 'No prediction held.'}`
        : [];
    }),
  );
  return lines.join(' ');
}

/** All that makes this verdict weaker than its margin suggests. A council is never degraded silently. */
function caveats({ council, rounds }: CouncilRecord): string[] {
  const last = lastOf(rounds);
  const missing = council.missing.map(({ cli, reason, cure }) => `${cli} did not sit: ${reason} ${cure}`);
  const ungrouped =
    last.grouped === false ? 'No clerk grouped these open answers, so only equal labels count together.' : '';
  return [...lostVotes(council, last), ...missing, ungrouped, sameVendorWarning(council.members) ?? ''].filter(Boolean);
}

const verified = ({ evidence }: Vote): number => evidence.filter(({ status }) => status === 'verified').length;
