import { EXIT } from '../../base/errors.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { Match } from '../../blackboard/search/search.ts';
import type { CouncilExperience } from '../../blackboard/shapes.ts';
import { groundsOf } from '../../report/decision.ts';
import { toMarkdown } from '../../report/markdown.ts';
import { action, type Flow } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import type { Absence } from '../../seats/seat.ts';
import { type Envelope, type FailedSeat, type Output, rawVote, selectOutput } from './ballot/envelope.ts';
import { tally } from './ballot/tally.ts';
import { decisionOf } from './decision.ts';
import { type Council, type CouncilRecord, lastOf, margin, optionText, type StoredRecord } from './record.ts';
import { councilReport, narrowed, noCouncilReport } from './report/report.ts';
import { reasonOf, sidesOf, verdictOf } from './report/summary.ts';
import { saveTranscript } from './transcript.ts';

/** Stores the verdict in the transcript and the project's memory, and makes the report. */
export function* giveVerdict(
  record: CouncilRecord,
  { output, earlier = [] }: { output: Output; earlier?: Match[] },
): Flow<Conclusion> {
  const { council, rounds, minutes, follows } = record;
  const { count, options } = lastOf(rounds);
  const { outcome } = count;
  const verdict = verdictOf(record);
  const raw_text = toMarkdown({ kind: 'Council', subject: clip(council.frame.question, 300), verdict, sections: [] });
  const synthesis = { round: 0, persona_name: 'Council', persona_type: 'council', entry_type: 'synthesis', raw_text };
  yield* action('verdict/transcript', ({ project, run, key }) => void saveTranscript(project, run, [synthesis], key));

  const decision = `${clip(oneLine(council.frame.question), 120)} ${verdict.headline}`;
  const learned = outcome === 'no_quorum' ? {} : { experience: experienceOf(record), decision };
  const experience = yield* remember('verdict/memory', { status: outcome, ...learned });
  yield* emit('verdict/event', 'review_complete', { skill: 'council', outcome, rounds: rounds.length });

  const { ms, calls, tokens } = yield* action('verdict/cost', ({ spending }) => spending);
  const stored: StoredRecord = { sitting: council, rounds, minutes, follows };
  const report = councilReport(record, { earlier, experience, cost: { ms, calls, tokens } });
  return {
    result: { ...selectOutput(envelopeOf(record), output), ...seatsOf(council), options, experience },
    report,
    shown: narrowed(report, output),
    outcome,
    exitCode: outcome === 'no_quorum' ? EXIT.noResult : EXIT.done,
    kept: { council: stored, decision: decisionOf(record) },
  };
}

/** For a council that could not sit. No model was asked. */
export function* concludeWithoutCouncil(council: Council, obstacle: string, output: Output): Flow<Conclusion> {
  yield* remember('verdict/memory', { status: 'no_quorum' });
  const synthesized = { ...tally([], council.members.length), degraded: true, rounds: 0 };
  const failed = council.absent
    .filter(({ kind }) => kind !== 'left-out' || council.missing.length > 0)
    .map(failedAbsence);
  return {
    result: { ...selectOutput({ synthesized, raw_votes: [], failed }, output), ...seatsOf(council), advice: obstacle },
    report: noCouncilReport(council, obstacle),
    outcome: 'no_quorum',
    exitCode: EXIT.noResult,
  };
}

function envelopeOf({ council, rounds }: CouncilRecord): Envelope {
  const { votes, count } = lastOf(rounds);
  const failed = votes.flatMap(({ member, failure }) => (failure ? failedSeat(member, failure) : []));
  return {
    synthesized: { ...count, rounds: rounds.length },
    raw_votes: votes
      .filter(({ text }) => text)
      .map(({ member, text, ballot, evidence, choice }) => ({
        ...rawVote({ model: member, text, ballot, evidence }),
        verdict: choice,
      })),
    failed: [...failed, ...council.missing.map(failedAbsence)],
  };
}

/** The envelope knows only the seats' own kinds of failure, so ours count as `error`. */
export function failedSeat(seat: string, { kind, reason }: { kind: string; reason: string }): FailedSeat {
  const ours = ['bad-answer', 'no-calls-left', 'withdrawn', 'left-out'].includes(kind);
  return { seat, kind: ours ? 'error' : kind, reason };
}

export const failedAbsence = (absence: Absence): FailedSeat => failedSeat(absence.cli, absence);

const seatsOf = ({ members, absent }: Council): object => ({
  seats: members.map(({ key, name, vendor }) => ({ key, display_name: name, vendor })),
  absent,
});

function experienceOf(record: CouncilRecord): CouncilExperience {
  const { council, rounds, minutes } = record;
  const last = lastOf(rounds);
  const { choice } = last.count;
  const { backers, dissenters } = sidesOf(last);
  const blindLeader = rounds[0]?.count.choice ?? null;
  return {
    task_type: 'council',
    task_description: council.frame.question,
    domain: minutes?.domain,
    verdict: choice,
    verdict_text: choice && optionText(last, choice),
    margin: `${last.count.outcome} ${margin(last.count)}`,
    round: last.number,
    agreed_by: backers.map(({ member }) => member),
    dissent: dissenters.map((vote) => ({ seat: vote.member, choice: vote.choice, reason: reasonOf(vote) })),
    votes: Object.fromEntries(last.votes.map((vote) => [vote.member, vote.counted ? vote.choice : null])),
    changed_blind_leader: choice !== blindLeader,
    ...groundsOf(decisionOf(record)),
  };
}
