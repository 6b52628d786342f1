import { allOf } from '../base/all-of.ts';
import { distinct } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { someOf } from '../report/gist.ts';
import { changedPaths } from '../workspace/trees.ts';
import { scratchFiles } from './dependencies/local-files.ts';
import { readEdits } from './edits.ts';
import { explainLockFiles, explainScripts, explainSuite } from './explain.ts';
import { findFalsePass } from './false-passes.ts';
import { changedLockFiles, layFrozen, layReproducer, type Overlay } from './overlay.ts';
import { type Mended, Rounds, type RoundsResult } from './rounds.ts';
import { expectation } from './rules/judge.ts';
import { RunLog } from './rules/rounds.ts';
import { allowingForSandbox } from './sides/sandbox-failure.ts';
import { withSides } from './sides/with-sides.ts';
import { storeProof } from './store.ts';
import { checkSuite } from './suite.ts';
import { SuiteRuns } from './suite-runs.ts';
import { type ProofRequest, type Trial, unlessSetupFails } from './trial.ts';
import type { Proof, SuiteComparison, Warning } from './types.ts';
import { ignoredFiles } from './warnings/ignored-file.ts';
import { notInSuite } from './warnings/not-in-suite.ts';
import { specialCases } from './warnings/special-case.ts';
import { untestedChanges } from './warnings/untested-change.ts';

type Outcome = RoundsResult & Pick<Proof, 'suite' | 'warnings'>;

/** Decides whether the change from `base` to `fix` mends what the reproducer shows, and stores the proof. */
export async function prove(project: Project, request: ProofRequest): Promise<Proof> {
  const { base, fix, repro, expect, suite, setup, frozen, folder = '.' } = request;
  const after = await layFrozen(project, fix, frozen);
  const overlay = await layReproducer(project, { ...request, onto: base, from: after, command: repro });
  const before = await layFrozen(project, overlay.tree, frozen);
  const outcome = await decide(project, request, overlay, { base: before, fix: after });
  const undone = after === fix ? [] : await changedPaths(project, after, fix);
  const edited = undone.filter(({ change }) => change !== 'deleted').map(({ path }) => path);
  const found = { ...outcome, notes: notesOn(outcome, overlay, edited) };
  return storeProof(project, {
    ...(request.sandbox ? allowingForSandbox(found, expect) : found),
    commands: { repro, expect: expect ?? null, suite: suite ?? null, setup: setup ?? null, folder },
    trees: { base, fix, before, after },
    laid_over: distinct([...overlay.paths, ...(frozen?.paths ?? [])]),
  });
}

async function decide(
  project: Project,
  request: ProofRequest,
  overlay: Overlay,
  trees: Trial['trees'],
): Promise<Outcome> {
  const expect = expectation(request.expect);
  const locks = request.setup ? [] : changedLockFiles(overlay.rest);
  if (locks.length > 0) {
    const unrun = { turns: new RunLog().turns, output: { base: null, fix: null }, suite: null, warnings: [] };
    return { verdict: 'inconclusive', ...explainLockFiles(locks), ...unrun };
  }
  const edits = await readEdits(
    project,
    trees.base,
    trees.fix,
    overlay.rest.map(({ path }) => path),
  );

  return withSides(project, { ...request, scratch: scratchFiles(project.root, request) }, async (side) => {
    const sides = { base: side('base'), fix: side('fix') };
    const trial = { project, request, sides, trees, overlay, edits, expect };
    await allOf([sides.base.checkOut(trees.base), sides.fix.checkOut(trees.fix)]);
    const rounds = new Rounds(trial);
    const result = inContext(await rounds.play(), request, overlay);
    if (result.verdict === 'proven' && rounds.mended) return scrutinize(trial, result, rounds.mended);
    return {
      ...result,
      suite: null,
      warnings: result.verdict === 'not_fixed' ? await ignoredFiles(trial, undefined) : [],
    };
  });
}

/** The reproducer passes. What remains is whether the fix earned that, what it broke, and what the pass does not show. */
async function scrutinize(trial: Trial, result: RoundsResult, mended: Mended): Promise<Outcome> {
  const { project, request, sides, edits } = trial;
  const refusal = await unlessSetupFails(findFalsePass(trial, mended, result.turns));
  if (refusal) return { ...result, ...refusal, suite: null, warnings: [] };

  const runs = request.suite && new SuiteRuns(project, sides, { ...request, suite: request.suite });
  const suite = runs ? await checkSuite(runs, Boolean(result.turns.base_timeouts)) : undefined;
  const outcome = withSuite(result, suite?.comparison);
  const warnings = [...specialCases(edits, mended.files.example), ...(suite?.warnings ?? [])];
  if (outcome.verdict !== 'proven') return { ...outcome, warnings };

  // With a bug that comes and goes, a single run that passes says nothing.
  const isSteady = result.turns.base_failures === result.turns.base_runs;
  const probes = [
    () => ignoredFiles(trial, mended.ms),
    async () => (isSteady && runs && suite?.first ? notInSuite(runs, suite.first, mended) : []),
    async () => (isSteady ? untestedChanges(trial, mended) : []),
  ];
  for (const probe of probes) warnings.push(...((await unlessSetupFails(probe())) ?? []));
  return { ...outcome, next: adviceOn(outcome, warnings), warnings };
}

/** What the rounds cannot know: whether the two sides differed at all, and in what. */
function inContext(result: RoundsResult, { base, fix }: ProofRequest, { rest, scripts }: Overlay): RoundsResult {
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

function withSuite(result: RoundsResult, suite: SuiteComparison | null = null): Omit<Outcome, 'warnings'> {
  if (suite && suite.verdict !== 'held') return { ...result, verdict: suite.verdict, ...explainSuite(suite), suite };
  return { ...result, suite };
}

function adviceOn({ suite, next }: Omit<Outcome, 'warnings'>, warnings: Warning[]): string {
  const tests = [...(suite?.old_form_failures ?? []), ...(suite?.new_failures ?? [])];
  const doubts = [
    tests.length > 0 && someOf(tests),
    warnings.length > 0 && (warnings.length > 1 ? 'the warnings' : 'the warning'),
  ];
  return doubts.some(Boolean) ? `Before you commit, look into ${doubts.filter(Boolean).join(', and ')}.` : next;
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
