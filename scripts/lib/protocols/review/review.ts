// A council on a diff. Seats look blind, code finds each quoted line, and the others examine what only one raised.
import { EXIT } from '../../base/errors.ts';
import { writeUsersFile } from '../../base/files.ts';
import { plural } from '../../base/text.ts';
import { action, all, budget, type Flow, note } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { emit, recall, remember } from '../../run/steps.ts';
import { confirmSending, convene } from '../council/frame.ts';
import { PHASES } from '../council/protocol.ts';
import { type Frame, nameOf, type Settings } from '../council/record.ts';
import { answerEntry, saveTranscript } from '../council/transcript.ts';
import { concludeWithoutCouncil } from '../council/verdict.ts';
import { readChange } from './change.ts';
import { mergeClaims, type Severity } from './findings.ts';
import { answersIn, type ReviewRecord, reviewOutcome, reviewResult } from './outcome.ts';
import { placeClaims } from './place.ts';
import { reviewReport } from './report.ts';
import { examine, lookAtParts } from './rounds.ts';
import { requireWritable, toSarif } from './sarif.ts';

interface ReviewInput {
  /** Its question is the change's intent. */
  frame: Frame;
  settings: Settings;
  revision: string | null;
  failOn?: Severity;
  /** An absolute path. */
  sarif?: string;
  confirm: boolean;
}

export const review: Protocol<ReviewInput> = {
  name: 'review',
  version: 1,
  phases: PHASES,

  *flow({ frame, settings, revision, failOn, sarif, confirm }): Flow<Conclusion> {
    // Frame
    if (sarif) yield* action('frame/sarif', () => requireWritable(sarif));
    const memory = yield* recall('frame/memory', { skill: 'council', task: `Review: ${frame.question}` });
    const constraints = [...frame.constraints, ...memory.constraints];
    const { council, notice, obstacle } = yield* convene({ ...frame, constraints }, settings);
    const change = yield* action('frame/change', ({ project }) => readChange(project, council.snapshot, revision));
    if (obstacle) {
      const unheld = yield* concludeWithoutCouncil(council, obstacle, 'both');
      const unread = reviewResult({ council, change, looks: [], examinations: [], findings: [], unplaced: [] });
      return { ...unheld, result: { ...unread, reviewed_by: [], ...unheld.result } };
    }

    const size = `${plural(change.paths.length, 'file')}${change.parts.length > 1 ? ` in ${change.parts.length} parts` : ''}`;
    yield* note('frame/notice', `${notice}\nReviewing ${size}.`);
    yield* budget('frame/calls', council.members.length * (change.parts.length + 1));
    if (confirm) yield* confirmSending(`Have the council review ${size}?\n${frame.question}`);

    // Round: blind, and then on what only one raised
    const looks = (yield* all(council.members.map((member) => lookAtParts(council, change, member)))).flat();
    const claims = yield* action('round-1/count/places', ({ project }) =>
      placeClaims(
        project,
        council.snapshot,
        change.baseTree,
        looks.flatMap((look) => look.claims),
      ),
    );
    const merged = mergeClaims(claims);
    const present = council.members.filter(({ key }) => looks.some((look) => look.member === key && !look.failure));
    const examinations = yield* all(present.map((member) => examine(council, member, merged)));
    const opinions = examinations.flatMap((each) => each.opinions);
    const findings = merged.map((finding) => ({
      ...finding,
      opinions: opinions.filter(({ id }) => id === finding.id),
    }));

    // Verdict
    const unplaced = claims.filter(({ place }) => !place);
    return yield* conclude({ council, change, looks, examinations, findings, unplaced, failOn }, sarif);
  },
};

function* conclude(record: ReviewRecord, sarif: string | undefined): Flow<Conclusion> {
  const entries = answersIn(record).map(({ round, member, text }) =>
    answerEntry(round, nameOf(record.council, member), text),
  );
  yield* action('verdict/files', ({ project, run, key }) => {
    saveTranscript(project, run, entries, key);
    if (sarif) writeUsersFile(sarif, `${JSON.stringify(toSarif(record), null, 2)}\n`);
  });
  const { outcome, upheld, fails } = reviewOutcome(record);
  yield* remember('verdict/memory', { status: outcome });
  yield* emit('verdict/event', 'review_complete', { skill: 'review', outcome, findings: upheld.length });
  const exitCode = fails ? EXIT.checkFailed : outcome === 'incomplete' ? EXIT.noResult : EXIT.done;
  return { result: reviewResult(record), report: reviewReport(record), outcome, exitCode };
}
