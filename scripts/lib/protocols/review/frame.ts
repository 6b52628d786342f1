// The Frame phase: the change, what earlier reviews know of it, and who reads it.
import { relative, sep } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { plural } from '../../base/text.ts';
import { action, budget, type Flow, note } from '../../run/flow.ts';
import { recall } from '../../run/steps.ts';
import { tryGit } from '../../workspace/git.ts';
import { secretFilesLeftOut } from '../../workspace/secret-files.ts';
import { type Snapshot, takeSnapshot } from '../../workspace/snapshot.ts';
import { confirmSending, findMembers } from '../council/frame.ts';
import type { Frame } from '../council/record.ts';
import { findBase, readConstraints, readRules } from './base.ts';
import { type Change, readChange, refuseIfTooLarge } from './change.ts';
import { isInDoubt } from './examine.ts';
import { type Finding, SEVERITIES, type Severity } from './findings.ts';
import { EMPTY_LEDGER, type Ledger, readLedger } from './ledger.ts';
import { followFindings } from './place.ts';
import type { Review, Reviewers } from './round.ts';
import type { TestPolicy } from './test-runner.ts';

export interface ReviewInput {
  /** Its question is the change's intent. */
  frame: Frame;
  revision: string | null;
  exclude: string[];
  seats: string[];
  minSeats?: number;
  timeout?: number;
  failOn?: Severity;
  /** Absolute paths. With no ledger it is `council --diff`, which remembers nothing and needs one answer a part. */
  files: { ledger?: string; sarif?: string; markdown?: string };
  /** Sends the whole change again. */
  fresh?: boolean;
  tests: TestPolicy | null;
  /** Whether the user is asked before anything is sent. */
  confirm: boolean;
}

interface Opened {
  snapshot: Snapshot;
  change: Change;
  earlier: Ledger;
  findings: Finding[];
  background: Reviewers['background'];
}

export function* openReview(input: ReviewInput): Flow<Review> {
  const { frame, files, timeout, tests, failOn } = input;
  const skill = files.ledger ? 'review' : 'council';
  const { constraints } = yield* recall('frame/memory', { skill, task: `Review: ${frame.question}` });
  const { snapshot, background, ...opened } = yield* action('frame/change', ({ project, run }) =>
    readOpening(project, run, input, constraints),
  );
  const reviewers: Reviewers = { members: [], missing: [], needed: 1, snapshot, timeout, background, tests };
  const serious = files.ledger ? SEVERITIES.findLast((level) => level === 'high' || level === failOn) : undefined;
  return { ...opened, reviewers, ledgerFile: files.ledger, serious, unplaced: [], answers: [] };
}

/** Seats nobody if there is nothing to ask, since even to look for seats may cost a call. */
export function* seatReviewers(review: Review, { frame, files, seats, minSeats, confirm }: ReviewInput): Flow<Review> {
  const { change, findings } = review;
  if (change.parts.length === 0 && !findings.some((finding) => isInDoubt(finding, change))) return review;
  const seated = yield* findMembers(seats);
  const { members, missing, absent, notice } = seated;
  const needed = minSeats ?? (files.ledger ? majorityOf(members.length + missing.length) : 1);
  if (members.length < (minSeats || files.ledger ? needed : 2)) {
    const tooFew = `The review needs ${plural(needed, 'seat')}, and has ${members.length}. --min-seats sets how many.`;
    const advice = members.length === 0 || !(minSeats || files.ledger) ? seated.obstacle : `${tooFew}\n${notice}`;
    const failed = missing.length > 0 ? missing : absent.filter(({ kind }) => kind !== 'left-out');
    return { ...review, reviewers: { ...review.reviewers, needed, missing: failed }, advice };
  }
  const seatedReview = { ...review, reviewers: { ...review.reviewers, members, missing, needed } };
  const size = sizeOf(change);
  yield* note('frame/notice', `${notice}\nReviewing ${size}.`);
  yield* declareCalls(seatedReview);
  if (confirm) yield* confirmSending(`Have these seats review ${size}?\n${frame.question}`);
  return seatedReview;
}

export const majorityOf = (seats: number): number => Math.floor(seats / 2) + 1;

/** Each member reads each part, and may then be asked for better tests and for opinions. */
export const declareCalls = ({ reviewers: { members, tests }, change: { parts } }: Review): Flow<void> =>
  budget('frame/calls', members.length * (parts.length + (tests ? 2 : 1)), members.length * Math.max(1, parts.length));

function sizeOf({ paths, parts, increment }: Change): string {
  if (parts.length === 0) return 'the earlier findings whose code has changed';
  const what = increment ? 'what has changed since the last review' : plural(paths.length, 'file');
  return parts.length > 1 ? `${what}, in ${parts.length} parts` : what;
}

async function readOpening(project: Project, run: string, input: ReviewInput, remembered: string[]): Promise<Opened> {
  const { frame, revision, exclude, files, fresh, minSeats = 0 } = input;
  const earlier = files.ledger ? readLedger(files.ledger) : EMPTY_LEDGER;
  const base = await findBase(project, revision);
  const snapshot = await takeSnapshot(project, run);
  const reviewed = fresh || (earlier.reviewed?.by.length ?? 0) < minSeats ? undefined : earlier.reviewed?.patch;
  const outputs = await untracked(project, Object.values(files));
  const change = await readChange(project, { base: base.tree, tree: snapshot.tree, exclude, outputs, reviewed });
  refuseIfTooLarge(change);
  // A change that was taken back whole still has findings to close.
  if (change.paths.length + change.unread.length === 0 && !earlier.findings.some(({ state }) => state === 'open')) {
    const problem = revision
      ? `Nothing has changed since this branch left ${revision}.`
      : 'There is no uncommitted work.';
    const example = files.ledger ? 'conclave review main' : '--diff main';
    throw badInput(problem, `To review a branch, check it out and name the branch that it will join: \`${example}\`.`);
  }
  change.unread.push(...secretFilesLeftOut().map((path) => ({ path, reason: 'an env or key file' })));

  const background = {
    Intent: frame.question,
    Commits: base.commits,
    'Entry points': frame.entryPoints,
    Symptoms: frame.symptoms,
    Criteria: frame.criteria,
    Constraints: distinct([...frame.constraints, ...(await readConstraints(project, change, remembered))]),
    "The project's rules": await readRules(project, change),
  };
  return { snapshot, change, earlier, findings: await followFindings(project, change, earlier.findings), background };
}

/** What the last review wrote into the project is no part of the next one's change. */
async function untracked(project: Project, files: readonly (string | undefined)[]): Promise<string[]> {
  const paths = files.flatMap((file) => (file ? relative(project.root, file).split(sep).join('/') : []));
  const inside = paths.filter((path) => !path.startsWith('../'));
  if (inside.length === 0) return [];
  const { stdout } = await tryGit(project.root, ['ls-files', '-z', '--', ...inside.map((path) => `:(literal)${path}`)]);
  return inside.filter((path) => !stdout.split('\0').includes(path));
}
