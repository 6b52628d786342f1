import { ConclaveError } from '../base/errors.ts';
import type { Project } from '../base/places.mjs';
import { layOutRepository } from '../workspace/layout.ts';
import { openStore, ownRepository, type Repository, withScratch } from '../workspace/repository.ts';
import { readRefs } from '../workspace/revisions.ts';
import { type Revision, resolveRevision } from '../workspace/trees.ts';
import { readEdits } from './edits.ts';
import { layFrozen, layReproducer } from './overlay.ts';
import { reproduceOn } from './reproduce.ts';
import { withSides } from './sides/with-sides.ts';
import type { Bisection, Frozen, Job, Reproducer } from './types.ts';

interface BisectRequest extends Job, Reproducer {
  /** A revision that does not have the bug. */
  good: string;
  /** Holds the reproducer. */
  tree: string;
  frozen?: Frozen;
}

type Mark = 'good' | 'bad' | 'skip';
type Ends = { good: Revision; bad: Revision };
type Test = (commit: string) => Promise<Mark>;
type Search = { commit: string; subject: string } | { reason: string };

const MAX_REVISIONS = 40;

/** Finds the first commit between `good` and HEAD on which the reproducer fails. */
export async function bisect(project: Project, request: BisectRequest): Promise<Bisection> {
  const { repro: command, folder, testFiles, frozen } = request;
  const ends = await resolveEnds(project, request.good);
  if ('reason' in ends) return { outcome: 'not_found', ...ends, tested: 0 };
  const from = await layFrozen(project, request.tree, frozen);

  return withSides(project, request, async (open) => {
    const side = open('revision');
    let tested = 0;
    const test = async (commit: string): Promise<Mark> => {
      tested++;
      request.onProgress?.(`Bisecting: revision ${tested}, ${commit.slice(0, 10)}`);
      const { tree: onto } = await resolveRevision(project, commit);
      const overlay = await layReproducer(project, { onto, from, command, folder, testFiles });
      const tree = await layFrozen(project, overlay.tree, frozen);
      const edits = await readEdits(
        project,
        tree,
        from,
        overlay.rest.map(({ path }) => path),
      );
      const quietly = { ...request, onProgress: undefined };
      const { verdict, failures, runs, output } = await reproduceOn(side, tree, quietly, edits);
      if (verdict === 'reproduced') return 'bad';
      // A revision that fails in some other way says nothing about this bug.
      return runs > 0 && failures === 0 && output?.passed ? 'good' : 'skip';
    };
    const found = (await checkEnds(ends, test)) ?? (await search(project, ends, test));
    return 'reason' in found ? { outcome: 'not_found', ...found, tested } : { outcome: 'found', ...found, tested };
  });
}

async function resolveEnds(project: Project, good: string): Promise<Ends | { reason: string }> {
  try {
    return { good: await resolveRevision(project, good), bad: await resolveRevision(project, 'HEAD') };
  } catch (error) {
    if (error instanceof ConclaveError) return { reason: error.problem };
    throw error;
  }
}

/** Git takes both ends on trust, and would blame an innocent commit if either were wrong. */
async function checkEnds({ good, bad }: Ends, test: Test): Promise<Search | undefined> {
  const head = await test(bad.commit);
  if (head === 'good') return { reason: 'The reproducer passes on HEAD, so no commit brought the bug in.' };
  if (head === 'skip') return { reason: 'The reproducer does not fail on HEAD as expected.' };
  const start = await test(good.commit);
  if (start === 'bad') return { reason: 'The reproducer fails on the good revision too.' };
  return start === 'skip' ? { reason: 'The reproducer cannot judge the good revision.' } : undefined;
}

/** Git keeps its marks in a repository of their own, since a side's is put back after every run. */
function search(project: Project, ends: Ends, test: Test): Promise<Search> {
  const store = openStore(project);
  return withScratch(store, async (folder) => {
    const { files } = await readRefs(project);
    layOutRepository(folder, { borrowsFrom: store.gitFolder, files: { ...files, HEAD: `${ends.bad.commit}\n` } });
    return halve(ownRepository(folder, folder), ends, test);
  });
}

async function halve(repository: Repository, { good, bad }: Ends, test: Test): Promise<Search> {
  let step = await repository.attempt(['bisect', 'start', '--no-checkout', bad.commit, good.commit, '--']);
  for (let count = 0; count < MAX_REVISIONS; count++) {
    const commit = /^(\w+) is the first '?bad'? commit/m.exec(step.stdout)?.[1];
    if (commit) return { commit, subject: await repository.text(['log', '-1', '--format=%s', commit]) };
    const suspects = step.stdout.match(/^[\da-f]{40,}$/gm)?.map((each) => each.slice(0, 10));
    if (suspects) return { reason: `The reproducer cannot judge some revisions. It is one of ${suspects.join(', ')}.` };
    if (step.code !== 0) return { reason: `git bisect gave up: ${(step.stderr || step.stdout).split('\n')[0]}` };
    const candidate = await repository.text(['rev-parse', 'BISECT_HEAD']);
    step = await repository.attempt(['bisect', await test(candidate), candidate]);
  }
  return { reason: `No first bad commit was found within ${MAX_REVISIONS} revisions.` };
}
