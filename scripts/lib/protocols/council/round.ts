import { clip, oneLine } from '../../base/text.ts';
import { checkCitations } from '../../evidence/check.ts';
import type { CheckedCitation } from '../../evidence/citation.ts';
import { allNotFound } from '../../evidence/citation.ts';
import type { AgentOutcome, AnswerFormat } from '../../run/agent.ts';
import { citationFaults } from '../../run/brief/answers.ts';
import { action, agent, all, type Flow, note } from '../../run/flow.ts';
import { voter } from '../../run/players.ts';
import { emit } from '../../run/steps.ts';
import type { Ballot } from './ballot/ballot.ts';
import { readBallot } from './ballot/read.ts';
import { tally } from './ballot/tally.ts';
import { letterOf, memberMaterial } from './briefs.ts';
import { groupPositions } from './clerk.ts';
import { personaValues } from './members.ts';
import { type Council, type Frame, type Member, nameOf, type Round, type Vote } from './record.ts';
import { roundSummary } from './report/summary.ts';
import { answerEntry, saveTranscript } from './transcript.ts';

const BLIND_TIMEOUT_S = 300;
const REBUTTAL_TIMEOUT_S = 180;

/** No ballot means that the member abstained. */
type CheckedBallot = { ballot?: Ballot; evidence: CheckedCitation[] };

/** Takes a vote, puts it into the transcript and the events, and tells the user what changed. */
export function* holdRound(council: Council, earlier: readonly Round[], task?: string): Flow<Round> {
  const round = yield* takeVote(council, earlier, task);
  const { number, votes, count } = round;
  const entries = votes
    .filter(({ carried }) => !carried)
    .flatMap(({ member, sentBack, text }) =>
      [...sentBack.map((answer) => answer.text), text]
        .filter(Boolean)
        .map((said) => answerEntry(number, nameOf(council, member), said)),
    );
  const name = `round-${number}/count`;
  yield* action(`${name}/transcript`, ({ project, run, key }) => void saveTranscript(project, run, entries, key));
  const { outcome, agreement_ratio } = count;
  const models_count = council.members.length + council.missing.length;
  yield* emit(`${name}/event`, 'council_voted', { models_count, agreement_ratio, outcome, round: number });
  yield* note(`${name}/news`, roundSummary(council, [...earlier, round]));
  return round;
}

/** Asks every member at once, reads and checks the ballots, and counts. The first vote is blind. */
export function* takeVote(
  council: Council,
  earlier: readonly Round[],
  task = earlier.length === 0 ? 'council/blind' : 'council/rebut',
): Flow<Round> {
  const number = earlier.length + 1;
  const given = yield* all(council.members.map((member) => askMember(council, member, earlier, task)));
  const { options, votes, grouped } =
    council.frame.options.length > 0
      ? { options: council.frame.options, votes: given, grouped: undefined }
      : yield* groupPositions(`clerk/positions-${number}`, council, given, earlier.at(-1)?.options ?? []);
  const convened = council.members.length + council.missing.length;
  const verdicts = votes.map(({ choice, counted }) => ({ verdict: choice, counted }));
  const count = tally(verdicts, convened);
  const degraded = count.degraded || votes.some(({ failure }) => failure);
  return { number, options, votes, count: { ...count, degraded }, grouped, experiments: [] };
}

function* askMember(council: Council, member: Member, earlier: readonly Round[], task: string): Flow<Vote> {
  const { frame, settings, snapshot } = council;
  const number = earlier.length + 1;
  const before = earlier.at(-1)?.votes.find((vote) => vote.member === member.key);
  if (before?.failure) return carry(before);

  const outcome = yield* agent(`round-${number}/${member.key}`, {
    role: 'councillor',
    task,
    values: {
      persona: personaValues(member),
      letter: letterOf(council, member.key),
      open: frame.options.length === 0,
      hasCriteria: frame.criteria.length > 0,
      experiments: settings.experiments && number < settings.rounds,
    },
    material: memberMaterial(council, member, earlier.at(-1)?.options ?? frame.options, earlier),
    answer: ballotFormat(frame),
    player: voter(member.seat),
    workspace: { access: 'read', snapshot },
    timeout: settings.timeout ?? (before ? REBUTTAL_TIMEOUT_S : BLIND_TIMEOUT_S),
  });
  const vote = voteFrom(member, outcome);
  return vote.failure && before?.counted ? { ...carry(before), failure: vote.failure } : vote;
}

/** A seat that fails mid-debate has not changed its mind, so its failure must not tip the count. */
const carry = (vote: Vote): Vote => ({ ...vote, carried: true, sentBack: [], usage: null, ms: 0 });

function voteFrom(member: Member, outcome: AgentOutcome<CheckedBallot>): Vote {
  const { text, sentBack, model, usage, ms } = outcome;
  const effort = { member: member.key, text, sentBack, model, usage, ms };
  if (!outcome.ok) {
    const { kind, cure } = outcome;
    const reason =
      kind === 'bad-answer' ? `No ballot could be read. Its last answer: ${clip(oneLine(text), 120)}` : outcome.reason;
    return { ...effort, choice: null, counted: false, evidence: [], failure: { kind, reason, cure } };
  }
  const { ballot, evidence } = outcome.value;
  return {
    ...effort,
    ballot,
    evidence,
    choice: ballot?.choice ?? null,
    counted: Boolean(ballot) && !allNotFound(evidence),
  };
}

const ballotFormat = ({ options, question }: Frame): AnswerFormat<CheckedBallot> => ({
  async read(text, { project, snapshot, brief }) {
    const reading = readBallot(text, options, { brief, question });
    if (reading.kind === 'unreadable') return { faults: [reading.fault] };
    if (reading.kind === 'abstained') return { value: { evidence: [] } };
    const { evidence: cited = [], ...ballot } = reading.ballot;
    const evidence = snapshot ? await checkCitations(project, snapshot, cited) : [];
    const invented = evidence.filter(({ status }) => status === 'not_found').length;
    return { value: { ballot, evidence }, faults: citationFaults(evidence), invented };
  },
});
