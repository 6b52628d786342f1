import { groupBy, sumOf } from '../../../base/lists.ts';
import { clip, digits, duration, listed, oneLine, plural } from '../../../base/text.ts';
import type { Match } from '../../../blackboard/search/search.ts';
import {
  appendix,
  type Block,
  blocks,
  exhibits,
  list,
  type Report,
  type Section,
  section,
  table,
  text,
} from '../../../report/document.ts';
import { tokensIn } from '../../../seats/seat.ts';
import type { Output } from '../ballot/envelope.ts';
import { letterOf } from '../briefs.ts';
import { predictionText } from '../experiments.ts';
import { label } from '../members.ts';
import {
  answered,
  type Council,
  type CouncilRecord,
  lastOf,
  nameOf,
  optionText,
  type Round,
  type Vote,
} from '../record.ts';
import { movesIn } from '../rules.ts';
import { evidenceSections } from './evidence.ts';
import { verdictOf } from './summary.ts';

const STRONG_SIGNAL = 3;
const ANSWERS = 'Answers';

interface Extras {
  earlier: Match[];
  experience: string | null;
  cost: { ms: number; calls: number; tokens: number };
}

export function councilReport(record: CouncilRecord, { earlier, experience, cost }: Extras): Report {
  const { council, rounds, minutes, follows } = record;
  const { choice, tally } = lastOf(rounds).count;
  const faultLine = choice !== null && Object.keys(tally).length > 1 && minutes?.fault_line;
  const afterwards = `When you know how it turned out: \`conclave blackboard outcome ${experience} held\` (or \`failed\`).`;
  const tokens = cost.tokens > 0 ? `, ${plural(cost.tokens, 'token')} where seats reported them` : '';
  return {
    kind: follows ? 'Council follow-up' : 'Council',
    subject: clip(council.frame.question, 600),
    verdict: verdictOf(record),
    sections: [
      ...section('Ballots', matrix(record), text(faultLine && `The fault line: ${faultLine}`)),
      ...section('Risks', list(risks(record))),
      ...section(
        'Who moved',
        ...(rounds.length > 1
          ? [votesByRound(record), list(moves(record)) ?? text('Nobody moved.'), text(letters(council))]
          : []),
      ),
      ...section('Experiments', ...rounds.flatMap((round) => experiments(council, round))),
      ...evidenceSections(record),
      ...section('Changed since the earlier council', list(follows?.changed ?? [])),
      ...section('Earlier verdicts', list(earlier.map(earlierLine))),
      ...section(
        'Time and tokens',
        effort(record),
        text(`${duration(cost.ms)} in all, ${plural(cost.calls, 'model call')}${tokens}.`),
      ),
      ...section('Afterwards', choice !== null && text(experience && afterwards)),
      ...appendix(
        ANSWERS,
        ...rounds.flatMap((round) => answered(round).flatMap((vote) => answerBlocks(council, round, vote))),
      ),
    ],
  };
}

export const noCouncilReport = ({ frame }: Council, obstacle: string): Report => ({
  kind: 'Council',
  subject: clip(frame.question, 600),
  verdict: {
    headline: 'No verdict: no quorum',
    tone: 'bad',
    blocks: [{ type: 'verbatim', title: 'The council could not sit', text: obstacle, open: true }],
  },
  sections: [],
});

/** The report's halves, as `--output` picks them. */
export function narrowed(report: Report, output: Output): Report | undefined {
  if (output === 'both') return undefined;
  const isAnswers = ({ heading }: Section): boolean => heading === ANSWERS;
  if (output === 'synth') return { ...report, sections: report.sections.filter((part) => !isAnswers(part)) };
  const answers = report.sections.find(isAnswers)?.blocks ?? [];
  return { ...report, verdict: { headline: ANSWERS, tone: 'plain', blocks: answers }, sections: [] };
}

export function earlierLine({ id, summary, outcome, stale, experience }: Match): string {
  const verdict =
    typeof experience.verdict_text === 'string' ? clip(oneLine(experience.verdict_text), 100) : 'no verdict';
  const since = [outcome, stale && 'stale: its cited lines have changed'].filter(Boolean).join(', ');
  return `Asked before (${experience.recorded_at.slice(0, 10)}, ${id}): "${summary}" gave ${verdict}${since && ` (${since})`}.`;
}

function matrix({ council, rounds }: CouncilRecord): Block | undefined {
  const last = lastOf(rounds);
  const rows = council.members.map((member, at) => {
    const vote = last.votes[at] as Vote;
    const { top_risk = '', disqualifier = 'none', confidence = '' } = vote.ballot ?? {};
    return [label(member, council.members), choiceCell(last, vote), String(confidence), top_risk, disqualifier];
  });
  return table(['Seat', 'Choice', 'Confidence', 'Top risk', 'Disqualifier'], rows);
}

function choiceCell(round: Round, { choice, counted, evidence, failure, carried }: Vote): string {
  if (choice === null) return failure ? `failed (${failure.kind})` : 'abstained';
  const marks = [
    !counted && 'not counted',
    evidence.length === 0 && 'cites nothing',
    carried && 'from an earlier round',
  ];
  const shown = marks.filter(Boolean).join(', ');
  return `${optionText(round, choice)}${shown && ` (${shown})`}`;
}

/** Without the clerk, only risks in the same words are one. */
function risks({ council, rounds, minutes }: CouncilRecord): string[] {
  const raised = lastOf(rounds).votes.flatMap(({ member, ballot, counted }) =>
    counted && ballot?.top_risk ? { member, risk: ballot.top_risk } : [],
  );
  const alike = [...groupBy(raised, ({ risk }) => risk)].map(([risk, group]) => ({
    risk,
    ballots: group.map(({ member }) => member),
  }));
  return (minutes?.risks ?? alike)
    .toSorted((a, b) => b.ballots.length - a.ballots.length)
    .map(({ risk, ballots }) => {
      const who = `${plural(ballots.length, 'seat')}: ${listed(ballots.map((key) => nameOf(council, key)))}`;
      return `${ballots.length >= STRONG_SIGNAL ? 'Strong signal: ' : ''}${risk} (${who})`;
    });
}

const votesByRound = ({ council, rounds }: CouncilRecord): Block => ({
  type: 'votes',
  rounds: rounds.map(({ number }) => (number === 1 ? 'Blind' : `Round ${number}`)),
  seats: council.members.map(({ name }, at) => ({
    name,
    choices: rounds.map((round) => (round.votes[at]?.counted ? optionText(round, round.votes[at].choice) : null)),
  })),
});

const letters = (council: Council): string =>
  `The seats knew each other by letter: ${listed(council.members.map(({ key, name }) => `${letterOf(council, key)} is ${name}`).sort())}.`;

const moves = ({ council, rounds }: CouncilRecord): string[] =>
  rounds.flatMap((round, at) =>
    movesIn(rounds.slice(0, at + 1)).map(({ vote, from, to }) => {
      const move = `from ${optionText(round, from)} to ${optionText(round, to)} in round ${round.number}`;
      return `${nameOf(council, vote.member)} moved ${move}: ${vote.ballot?.moved_because ?? 'it gave no reason.'}`;
    }),
  );

const experiments = (council: Council, round: Round): Block[] =>
  round.experiments.flatMap(({ proposer, question, command, predictions, result }) => {
    const opening = `${nameOf(council, proposer)} proposed: ${question}`;
    if (!result) return blocks(text(`${opening} It was not approved, and did not run.`));
    const rows = predictions.map((each) => [
      optionText(round, each.choice),
      predictionText(each),
      each.held === undefined
        ? 'undecided'
        : ({ text: each.held ? 'held' : 'failed', tone: each.held ? 'good' : 'bad' } as const),
    ]);
    const title = result.ended === 'exited' ? `It exited with ${result.code}` : `It ${result.ended.replace('-', ' ')}`;
    return blocks(text(opening), table(['If right', 'The command', 'Prediction'], rows), {
      type: 'verbatim',
      title,
      text: `$ ${command}\n${result.output}`,
    });
  });

function effort({ council, rounds }: CouncilRecord): Block | undefined {
  const rows = council.members.map(({ name }, at) => {
    const votes = rounds.flatMap((round) => round.votes[at] ?? []);
    const tokens = sumOf(votes, ({ usage }) => tokensIn(usage));
    const time = duration(sumOf(votes, ({ ms }) => ms));
    return [name, votes[0]?.model ?? 'not reported', time, tokens > 0 ? digits(tokens) : 'not reported'];
  });
  return table(['Seat', 'Model', 'Time', 'Tokens'], rows);
}

function answerBlocks(council: Council, { number }: Round, vote: Vote): Block[] {
  const title = `Round ${number}, ${nameOf(council, vote.member)}`;
  const returned = vote.sentBack.map(
    ({ text: answer }): Block => ({ type: 'verbatim', title: `${title} (sent back)`, text: answer }),
  );
  return blocks(...returned, { type: 'verbatim', title, text: vote.text }, exhibits(vote.evidence));
}
