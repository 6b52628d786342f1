// The runs that comparing a suite may take. The old form is the fix with the base's tests and harness, and the new
// form is the base with the fix's tests.
import type { Project } from '../base/places.mjs';
import { changedPaths, overlayTree } from '../workspace/trees.ts';
import { readEdits } from './edits.ts';
import { findHarness, layHarness } from './harness.ts';
import { layReproducer } from './overlay.ts';
import { onlyAddsTests } from './rules/declared-tests.ts';
import type { Edit } from './rules/hunks.ts';
import { isCode, isRunnerSettings } from './rules/paths.ts';
import { limitAfter, type SideName } from './rules/rounds.ts';
import { testsOnly } from './rules/rust-tests.ts';
import type { Side } from './sides/side.ts';
import { runTests, type TestRun } from './test-run.ts';
import { onBothSides, unlessSetupFails } from './trial.ts';
import type { Job, Reproducer } from './types.ts';

export interface SuiteRequest extends Job, Pick<Reproducer, 'testFiles' | 'sourceFiles'> {
  base: string;
  fix: string;
  suite: string;
  /** Counts a weakened test as lost. For use where no reviewer follows, who could tell it from a fair rewrite. */
  strict?: boolean;
}

export interface OldForm {
  /** Undefined where the fix leaves every old test as it was, so that its own run has shown all. */
  tree?: string;
  /** The changed tests, from the base to the fix. */
  edits: Edit[];
  /** No setting has changed that could leave a test out. */
  isSelectionKept: boolean;
}

export class SuiteRuns {
  private limitMs: number | undefined;
  private readonly newForms = new Map<boolean, TestRun | undefined>();

  constructor(
    private readonly project: Project,
    private readonly sides: Record<SideName, Side>,
    readonly request: SuiteRequest,
  ) {}

  get gaps(): Side['gaps'] {
    return this.sides.base.gaps;
  }

  /** A base that is known to hang waits for the fix, whose time sets its limit. */
  async onBoth(baseHangs: boolean): Promise<[before: TestRun, after: TestRun]> {
    if (baseHangs) {
      const after = await this.onFix();
      this.limitMs = limitAfter(after.ms);
      return [await this.onBase(), after];
    }
    const runs = await onBothSides(this.request, (side) => (side === 'base' ? this.onBase() : this.onFix()));
    this.limitMs = limitAfter(Math.max(...runs.map(({ ms }) => ms)));
    return runs;
  }

  readonly onBase = (): Promise<TestRun> => this.run('base', this.request.base, 'on the base');

  readonly onFix = (): Promise<TestRun> => this.run('fix', this.request.fix, 'on the change');

  /** In the base's worktree, so that the fix's stays as it was built. */
  inOldForm(tree: string): Promise<TestRun> {
    return this.run('base', tree, "on the change with the base's tests");
  }

  /**
   * Runs once. `withoutNewFiles` is for a mere exit code, where a new file's failure would drown the rest. Undefined if
   * the setup cannot build the new tests there.
   */
  async inNewForm({ withoutNewFiles = false, limitMs = this.limitMs } = {}): Promise<TestRun | undefined> {
    if (this.newForms.has(withoutNewFiles)) return this.newForms.get(withoutNewFiles);
    const { project, request } = this;
    const { base, fix, suite: command } = request;
    const laid = await layReproducer(project, { ...request, onto: base, from: fix, command });
    const changes = withoutNewFiles ? await changedPaths(project, base, laid.tree) : [];
    const added = changes.filter(({ change }) => change === 'added').map(({ path }) => path);
    const tree = await overlayTree(project, laid.tree, base, added);
    const run = await unlessSetupFails(this.run('base', tree, 'on the base with the new tests', limitMs));
    this.newForms.set(withoutNewFiles, run);
    return run;
  }

  async oldForm(): Promise<OldForm> {
    const { project, request } = this;
    const { base, fix, suite: command } = request;
    const laid = await layReproducer(project, { ...request, onto: fix, from: base, command });
    const tests = (await readEdits(project, base, fix, laid.paths)).map(testsOnly);
    const paths = laid.rest.map(({ path }) => path).filter((path) => !laid.paths.includes(path));
    const edits = await readEdits(project, base, fix, paths);
    const harness = await findHarness(project, { ...request, tree: fix, edits, commandLine: laid.commandLine });

    const isHarmless = (edit: Edit): boolean =>
      (edit.before === undefined && !isCode(edit.path)) || onlyAddsTests(edit);
    const isSelectionKept = harness.length + laid.scripts.length === 0 && !laid.paths.some(isRunnerSettings);
    if (isSelectionKept && tests.every(isHarmless)) return { edits: tests, isSelectionKept };
    const tree = await layHarness(project, { onto: laid.tree, from: base }, harness, 'without');
    return { tree: tree === fix ? undefined : tree, edits: tests, isSelectionKept };
  }

  private run(side: SideName, tree: string, where: string, limitMs = this.limitMs): Promise<TestRun> {
    this.request.onProgress?.(`Running the suite ${where}`);
    return runTests(this.sides[side], tree, this.request.suite, { limitMs });
  }
}
