// Seats read a change blind, code finds each quoted line and runs each test, and the seats judge each other's findings.
import { EXIT } from '../../base/errors.ts';
import { writeUsersFile } from '../../base/files.ts';
import { type ActionContext, action, type Flow } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import { billText } from '../../run/usage.ts';
import { maskSecrets } from '../../secrets/mask.ts';
import { answerEntry, saveTranscript } from '../council/transcript.ts';
import { toComment } from './comment.ts';
import { examine, testFindings } from './examine.ts';
import { type Finding, isRefuted, isReproduced } from './findings.ts';
import { openReview, type ReviewInput, seatReviewers } from './frame.ts';
import { changeLedger, type Ledger, mergeLedgers, recordFate } from './ledger.ts';
import { fails, type Outcome, outcomeOf, resultOf } from './outcome.ts';
import { reviewReport } from './report.ts';
import { nameIn, type Review, readBlind } from './round.ts';
import { toSarif } from './sarif.ts';
import { recheck } from './tests.ts';

export const review: Protocol<ReviewInput> = {
  name: 'review',
  version: 2,
  phases: ['frame', 'recheck', 'round', 'test', 'verdict'],

  *flow(input): Flow<Conclusion> {
    // Frame
    const opened = yield* openReview(input);
    // Recheck
    const rechecked = yield* recheck(opened);
    // Round, blind
    const read = yield* readBlind(yield* seatReviewers(rechecked, input));
    // Test
    const tested = yield* testFindings(read);
    // Round, on the findings
    const examined = yield* examine(tested);
    // Verdict
    return yield* giveVerdict(examined, input);
  },
};

function* giveVerdict(done: Review, { files, failOn }: ReviewInput): Flow<Conclusion> {
  const result = outcomeOf(done);
  const { outcome, open } = result;
  yield* action('verdict/files', (context) => writeFiles(context, done, result, files));
  yield* remember('verdict/memory', { status: outcome });
  yield* emit('verdict/event', 'review_complete', { skill: 'review', outcome, findings: open.length });

  const failing = failOn && open.some((finding) => fails(finding, failOn, { unlessDisputed: Boolean(files.ledger) }));
  const report = reviewReport(done, result);
  return {
    result: resultOf(done, result),
    report,
    shown: files.ledger ? { ...report, sections: report.sections.filter(({ appendix }) => !appendix) } : undefined,
    outcome,
    exitCode: failing ? EXIT.checkFailed : outcome === 'incomplete' ? EXIT.noResult : EXIT.done,
  };
}

async function writeFiles(
  context: ActionContext,
  done: Review,
  result: Outcome,
  files: ReviewInput['files'],
): Promise<void> {
  const { project, run, key, spending } = context;
  const entries = done.answers
    .filter(({ text }) => text)
    .map(({ member, step, text }) => answerEntry(step === 'examine' ? 2 : 1, nameIn(done, member), text));
  saveTranscript(project, run, entries, key);
  if (files.ledger) {
    await changeLedger(project, files.ledger, (stored) => mergeLedgers(done.earlier, result.ledger, stored));
    recordFates(context, done.earlier, [...result.open, ...result.refuted, ...result.fixed]);
  }
  if (!files.sarif && !files.markdown) return;
  // These files are published.
  const { unplaced, ...findings } = await maskSecrets(project, {
    open: result.open,
    fixed: result.fixed,
    unplaced: done.unplaced,
  });
  const masked = { ...result, ...findings };
  if (files.sarif) writeUsersFile(files.sarif, `${JSON.stringify(toSarif(masked), null, 2)}\n`);
  if (files.markdown)
    writeUsersFile(files.markdown, toComment({ ...done, unplaced }, masked, billText(spending.usage)));
}

function recordFates(context: ActionContext, earlier: Ledger, findings: readonly Finding[]): void {
  for (const finding of findings) {
    const was = earlier.findings.find(({ id }) => id === finding.id);
    if (!was) recordFate(context, finding, 'raised');
    if (isReproduced(finding) && !isRefuted(finding) && !(was && isReproduced(was)))
      recordFate(context, finding, 'reproduced');
    if (finding.state === 'fixed') recordFate(context, finding, 'fixed');
  }
}
