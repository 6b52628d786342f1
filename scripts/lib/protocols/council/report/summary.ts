// The head of the report, and the line after each round. The clerk's words are used where there are any.
import { isDeepStrictEqual } from 'node:util';
import { distinct } from '../../../base/lists.ts';
import { clip, listed, oneLine, plural } from '../../../base/text.ts';
import { blocks, facts, list, type Report, text } from '../../../report/document.ts';
import { sameVendorWarning } from '../members.ts';
import {
  answered,
  type Council,
  type CouncilRecord,
  countedIn,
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

export const sidesOf = (round: Round): { backers: Vote[]; dissenters: Vote[] } => ({
  backers: countedIn(round).filter(({ choice }) => choice === round.count.choice),
  dissenters: countedIn(round).filter(({ choice }) => choice !== round.count.choice),
});

export const namesOf = (council: Council, votes: readonly Vote[]): string =>
  listed(votes.map(({ member }) => nameOf(council, member)));

export const reasonOf = ({ ballot, text: answer }: Vote): string =>
  clip(
    oneLine(ballot?.position ?? ballot?.reasoning ?? (answer.replace(/```[\s\S]*/, '').trim() || 'No reason given.')),
    400,
  );

function decided(record: CouncilRecord): Verdict {
  const { council, rounds, minutes, follows } = record;
  const last = lastOf(rounds);
  const { backers, dissenters } = sidesOf(last);
  const best = backers.toSorted((a, b) => verified(b) - verified(a));
  const choice = clip(oneLine(optionText(last, last.count.choice)), 200);
  const dissent = dissenters.map(
    (vote) =>
      `${nameOf(council, vote.member)}, for ${optionText(last, vote.choice)}: ${vote.ballot?.still_disputes ?? reasonOf(vote)}`,
  );
  const dissenting = namesOf(council, dissenters);
  // The blind margin is the finding, so agreement that only the debate brought must not pass for more.
  const swayed = !isDeepStrictEqual(rounds[0]?.count.tally, last.count.tally);
  const share = `${backers.length} of ${last.votes.length + council.missing.length}`;
  return {
    headline: `${choice}: ${last.count.outcome}, ${share}${swayed ? ` (${blindMargin(rounds)})` : ''}`,
    tone: last.count.outcome === 'unanimous' && !swayed ? 'good' : 'warn',
    blocks: blocks(
      facts({
        // The choice alone seldom answers a follow-up. The seats were asked to do that in their positions.
        Answer: follows && minutes?.why && best[0]?.ballot?.position,
        Agreed: namesOf(council, backers),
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
  const counted = countedIn(last);
  const live = Object.keys(last.count.tally).map((id) => {
    const camp = counted.filter(({ choice }) => choice === id);
    return `${optionText(last, id)} (${namesOf(council, camp)}): ${reasonOf(camp[0] as Vote)}`;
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
  const counted = countedIn(lastOf(rounds)).length;
  const why = `A verdict needs two counted ballots, and there ${counted === 1 ? 'is one' : 'are none'}.`;
  return { headline: 'No verdict: no quorum', tone: 'bad', blocks: blocks(text(why)) };
}

export function margins({ rounds, follows }: CouncilRecord): string {
  const final = margin(lastOf(rounds).count);
  if (follows) return `${final}, not blind: the seats had seen each other's answers in run ${follows.run}`;
  return `${blindMargin(rounds)}, ${rounds.length === 1 ? 'and final' : `${final} after ${plural(rounds.length, 'round')}`}`;
}

function blindMargin(rounds: readonly Round[]): string {
  const first = rounds[0] as Round;
  const { choice } = first.count;
  const other = choice && choice !== lastOf(rounds).count.choice ? ` for ${optionText(first, choice)}` : '';
  return `${margin(first.count)}${other} blind`;
}

const experimentsLine = ({ rounds }: CouncilRecord): string =>
  rounds
    .flatMap((round) =>
      round.experiments.flatMap(({ question, predictions, result }) => {
        const held = predictions.filter((each) => each.held).map(({ choice }) => optionText(round, choice));
        return result ? `${question} ${held[0] ? `The prediction for ${listed(held)}` : 'No prediction'} held.` : [];
      }),
    )
    .join(' ');

/** All that makes this verdict weaker than its margin suggests. A council is never degraded silently. */
function caveats({ council, rounds }: CouncilRecord): string[] {
  const last = lastOf(rounds);
  const missing = council.missing.map(({ cli, reason, cure }) => `${cli} did not sit: ${reason} ${cure}`);
  const ungrouped =
    last.grouped === false ? 'No clerk grouped these open answers, so only equal labels count together.' : '';
  return [...lostVotes(council, last), ...missing, ungrouped, sameVendorWarning(council.members) ?? ''].filter(Boolean);
}

const verified = ({ evidence }: Vote): number => evidence.filter(({ status }) => status === 'verified').length;
