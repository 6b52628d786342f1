import { clip, oneLine } from '../../base/text.ts';
import { checkCitations } from '../../evidence/check.ts';
import type { CheckedCitation } from '../../evidence/citation.ts';
import { allNotFound } from '../../evidence/citation.ts';
import type { AgentOutcome, AnswerFormat } from '../../run/agent.ts';
import { citationFaults } from '../../run/brief/answers.ts';
import { agent, all, type Flow } from '../../run/flow.ts';
import { voter } from '../../run/players.ts';
import type { Ballot } from './ballot/ballot.ts';
import { readBallot } from './ballot/read.ts';
import { tally } from './ballot/tally.ts';
import { letterOf, memberMaterial } from './briefs.ts';
import { groupPositions } from './grouping.ts';
import { personaValues } from './members.ts';
import type { Frame, Member, Round, Sitting, Vote } from './record.ts';

const BLIND_TIMEOUT_S = 300;
const REBUTTAL_TIMEOUT_S = 180;

/** No ballot means that the member abstained. */
type Cast = { ballot?: Ballot; evidence: CheckedCitation[] };

/** Asks every member at once, reads and checks the ballots, and counts. */
export function* holdRound(sitting: Sitting, earlier: readonly Round[], task: string): Flow<Round> {
  const number = earlier.length + 1;
  const cast = yield* all(sitting.members.map((member) => askMember(sitting, member, earlier, task)));
  const { options, votes, grouped } =
    sitting.frame.options.length > 0
      ? { options: sitting.frame.options, votes: cast, grouped: undefined }
      : yield* groupPositions(`clerk/positions-${number}`, sitting, cast, earlier.at(-1)?.options ?? []);
  const convened = sitting.members.length + sitting.missing.length;
  const count = tally(
    votes.map(({ choice, counted }) => ({ verdict: choice, counted })),
    convened,
  );
  const degraded = count.degraded || votes.some(({ failure }) => failure);
  return { number, options, votes, count: { ...count, degraded }, grouped, experiments: [] };
}

function* askMember(sitting: Sitting, member: Member, earlier: readonly Round[], task: string): Flow<Vote> {
  const { frame, settings, snapshot } = sitting;
  const number = earlier.length + 1;
  const before = earlier.at(-1)?.votes.find((vote) => vote.member === member.key);
  if (before?.failure) return carry(before);

  const outcome = yield* agent(`round-${number}/${member.key}`, {
    role: 'councillor',
    task,
    values: {
      persona: personaValues(member),
      letter: letterOf(sitting, member.key),
      open: frame.options.length === 0,
      hasCriteria: frame.criteria.length > 0,
      experiments: settings.experiments && number < settings.rounds,
    },
    material: memberMaterial(sitting, member, earlier.at(-1)?.options ?? frame.options, earlier),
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

function voteFrom(member: Member, outcome: AgentOutcome<Cast>): Vote {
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

const ballotFormat = ({ options, question }: Frame): AnswerFormat<Cast> => ({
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
