import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { someOf } from '../report/gist.ts';
import { changedPaths } from '../workspace/trees.ts';
import { scratchFiles } from './dependencies/local-files.ts';
import { readEdits } from './edits.ts';
import { explainLockFiles, explainScripts, explainSuite } from './explain.ts';
import { changedLockFiles, layFrozen, layReproducer, type Overlay } from './overlay.ts';
import { expectation } from './rules/judge.ts';
import { withSides } from './sides/lease.ts';
import { storeProof } from './store.ts';
import { compareOn } from './suite.ts';
import { nothingSeen, type TurnsResult, takeTurns } from './turns.ts';
import type { Frozen, Job, Proof, Reproducer, SuiteComparison } from './types.ts';

interface ProofRequest extends Job, Reproducer {
  base: string;
  fix: string;
  suite?: string;
  /** As for `compareSuite`. */
  strict?: boolean;
  /** Laid over both sides, so that a fixer's edits to the reproducer do not count. */
  frozen?: Frozen;
}

type Outcome = TurnsResult & { suite: SuiteComparison | null };

/** Decides whether the change from `base` to `fix` mends what the reproducer shows, and stores the proof. */
export async function prove(project: Project, request: ProofRequest): Promise<Proof> {
  const { base, fix, repro, expect, suite, setup, frozen, folder = '.', testFiles, sourceFiles } = request;
  const after = await layFrozen(project, fix, frozen);
  const overlay = await layReproducer(project, {
    onto: base,
    from: after,
    command: repro,
    folder,
    testFiles,
    sourceFiles,
  });
  const before = await layFrozen(project, overlay.tree, frozen);
  const outcome = await decide(project, request, overlay, { base: before, fix: after });
  const undone = after === fix ? [] : await changedPaths(project, after, fix);
  const edited = undone.filter(({ change }) => change !== 'deleted').map(({ path }) => path);
  return storeProof(project, {
    ...outcome,
    commands: { repro, expect: expect ?? null, suite: suite ?? null, setup: setup ?? null, folder },
    trees: { base, fix, before, after },
    laid_over: distinct([...overlay.paths, ...(frozen?.paths ?? [])]),
    notes: notesOn(outcome, overlay, edited),
    warnings: [],
  });
}

async function decide(
  project: Project,
  request: ProofRequest,
  overlay: Overlay,
  trees: { base: string; fix: string },
): Promise<Outcome> {
  const expect = expectation(request.expect);
  const locks = request.setup ? [] : changedLockFiles(overlay.rest);
  if (locks.length > 0) return { verdict: 'inconclusive', ...explainLockFiles(locks), ...nothingSeen(), suite: null };
  const edits = await readEdits(project, trees.base, trees.fix, overlay.rest);

  return withSides(project, { ...request, scratch: scratchFiles(project.root, request) }, async (side) => {
    const sides = { base: side('base'), fix: side('fix') };
    await allOf([sides.base.checkOut(trees.base), sides.fix.checkOut(trees.fix)]);
    const result = inContext(await takeTurns({ sides, trees, expect, edits }, request), request, overlay);
    if (result.verdict !== 'proven' || !request.suite) return { ...result, suite: null };
    return withSuite(result, await compareOn(project, sides.base, sides.fix, { ...request, suite: request.suite }));
  });
}

/** What the turns cannot know: whether the two sides differed at all, and in what. */
function inContext(result: TurnsResult, { base, fix }: ProofRequest, { rest, scripts }: Overlay): TurnsResult {
  if (scripts.length > 0 && result.verdict === 'not_reproduced' && result.output.base?.passed) {
    return { ...result, verdict: 'inconclusive', ...explainScripts(scripts) };
  }
  if (rest.length > 0) return result;
  const what = base === fix ? 'Nothing has changed since the base' : 'Only the reproducer has changed since the base';
  const hint = `${what}. If the fix is committed already, name a revision from before it, as in --base HEAD~1.`;
  if (result.verdict === 'inconclusive') return { ...result, next: `${result.next} ${hint}` };
  if (result.verdict !== 'proven') return { ...result, next: hint };
  const reason = 'Both sides ran the same code, so chance or something outside the tree made the difference.';
  return { ...result, verdict: 'inconclusive', reason, next: hint };
}

function withSuite(result: TurnsResult, suite: SuiteComparison): Outcome {
  if (suite.verdict !== 'held') return { ...result, verdict: suite.verdict, ...explainSuite(suite), suite };
  const doubts = [...suite.old_form_failures, ...suite.new_failures];
  return { ...result, ...(doubts.length > 0 && { next: `Before you commit, look into ${someOf(doubts)}.` }), suite };
}

function notesOn({ verdict }: Outcome, { namedSource, scripts }: Overlay, edited: string[]): string[] {
  const notes = [
    edited.length > 0 && `The fix edits the frozen reproducer, and those edits were left out: ${someOf(edited)}.`,
    scripts.length > 0 && `Both sides ran the package script ${someOf(scripts)} as the fix has it.`,
    (verdict === 'proven' || verdict === 'not_reproduced') &&
      namedSource.length > 0 &&
      `The command names ${someOf(namedSource)}, whose changes counted as part of the fix. For a test, use --test-file.`,
  ];
  return notes.filter((note) => note !== false);
}

/** Waits for all even if one fails, so that nothing still writes into a worktree that is being removed. */
async function allOf(work: Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}
