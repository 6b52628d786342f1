// Runs the reproducer on the base and on the fix, round by round, until the rule decides.
import { allOf } from '../base/all-of.ts';
import { explainObstacle, explainOutcome, RAN_NO_TEST, SETUP_FAILED } from './explain.ts';
import { type ReproducerFiles, readReproducer } from './reproducer-files.ts';
import { evidenceOf } from './rules/evidence.ts';
import { type Judgement, judge } from './rules/judge.ts';
import { hasHung, limitAfter, nextRound, RunLog, type SideName } from './rules/rounds.ts';
import { clipped } from './sides/clipped.ts';
import { SetupFailure } from './sides/side.ts';
import type { RunOptions } from './sides/start-command.ts';
import { runTests, type TestRun } from './test-run.ts';
import { onBothSides, type Trial } from './trial.ts';
import type { Explanation, Proof, Verdict } from './types.ts';

export type RoundsResult = Pick<Proof, 'verdict' | 'reason' | 'next' | 'turns' | 'output'>;

/** What the rounds saw of a reproducer that fails on the base and passes on the fix. */
export interface Mended {
  failure: TestRun;
  pass: TestRun;
  files: ReproducerFiles;
  /** Whether a runner told of the tests, or only an exit code did. */
  isReported: boolean;
  /** The slowest run of the fix. */
  ms: number;
}

export class Rounds {
  private readonly log = new RunLog();
  private readonly output: Proof['output'] = { base: null, fix: null };
  /** Passes of the fix that have not been held against a failure of the base yet. */
  private unchecked: TestRun[] = [];
  private failure: TestRun | undefined;
  private judgement: Judgement | undefined;
  private timeouts = 0;
  private ms = 0;
  mended: Mended | undefined;

  constructor(private readonly trial: Trial) {}

  async play(): Promise<RoundsResult> {
    const { sides, trees, request } = this.trial;
    try {
      await onBothSides(request, (side) => sides[side].prepare(trees[side]));
      for (;;) {
        const round = nextRound(this.log, request.flaky ?? false, request.sandbox);
        if (typeof round === 'string') {
          const { verdict, ...words } = explainOutcome(round, this.seen(), this.judgement);
          return this.result(verdict, words);
        }
        await this.playRound(round);
        const obstacle = this.judgement && explainObstacle(this.judgement);
        if (obstacle) return this.result('inconclusive', obstacle);
        const reason = await this.missingEvidence();
        if (reason) return this.result('not_fixed', { reason, next: RAN_NO_TEST });
      }
    } catch (error) {
      if (!(error instanceof SetupFailure)) throw error;
      Object.assign(this.output, { [error.side]: clipped(error.run) });
      return this.result('inconclusive', { reason: error.message, next: SETUP_FAILED });
    }
  }

  /** In the sandbox the sides cannot collide, so they run together once the fix has been timed. */
  private async playRound(round: SideName[]): Promise<void> {
    const { turns, hangs } = this.log;
    const isTogether = this.trial.request.sandbox && turns.fix_runs > 0;
    const lanes = isTogether ? ['fix', 'base'].map((name) => round.filter((side) => side === name)) : [round];
    const isOver = (): boolean =>
      hangs.fix > 0 ||
      (turns.fix_failures > 0 && turns.base_failures > 0) ||
      Boolean(this.judgement && explainObstacle(this.judgement));
    const playLane = async (lane: SideName[]): Promise<void> => {
      for (const side of lane) if (!isOver()) await (side === 'fix' ? this.runFix() : this.runBase());
    };
    await allOf(lanes.map(playLane));
  }

  private async runFix(): Promise<void> {
    const run = await this.run(
      'fix',
      { stack: this.trial.request.hangs },
      !this.mended || Boolean(this.mended.pass.report),
    );
    this.log.add('fix', !run.passed, hasHung(run));
    this.output.fix = clipped(run);
    this.ms = Math.max(this.ms, run.ms);
    if (run.passed) this.unchecked.push(run);
  }

  private async runBase(): Promise<void> {
    const { sides, request, expect, edits } = this.trial;
    const options = { limitMs: limitAfter(this.ms), stack: request.hangs || this.timeouts > 0 };
    const run = await this.run('base', options, !this.failure);
    this.judgement = judge(run, { expect, edits, ...sides.base.gaps });
    const failed = this.judgement.kind === 'failed';
    const hasStack = run.ended === 'timed-out' && this.timeouts++ === 1;
    if (!this.failure || hasStack || explainObstacle(this.judgement)) this.output.base = clipped(run);
    if (failed) this.failure ??= run;
    this.log.add('base', failed, hasHung(run));
  }

  /** A pass with no evidence counts as a failure of the fix. Gives the reason. */
  private async missingEvidence(): Promise<string | undefined> {
    const { failure, ms } = this;
    if (!failure) return undefined;
    for (const pass of this.unchecked.splice(0)) {
      const files = this.mended?.files ?? (await readReproducer(this.trial, failure));
      const evidence = evidenceOf(failure, pass, files.tests);
      this.mended = { failure, pass, files, isReported: evidence.kind === 'shown', ms };
      if (evidence.kind !== 'missing') continue;
      this.log.turns.fix_failures++;
      this.output.fix = clipped(pass);
      return evidence.reason;
    }
    return undefined;
  }

  /** Looking for a report walks the worktree, so it is left out where none is needed or none has come. */
  private async run(name: SideName, options: RunOptions, withReport: boolean): Promise<TestRun> {
    const { sides, trees, request } = this.trial;
    request.onProgress?.(`Run ${this.log.turns[`${name}_runs`] + 1} of the reproducer on the ${name}`);
    if (withReport) return runTests(sides[name], trees[name], request.repro, options);
    return { ...(await sides[name].run(trees[name], request.repro, options)), report: undefined };
  }

  private seen(): Pick<Proof, 'turns' | 'output'> {
    const timeouts = this.timeouts > 0 && { base_timeouts: this.timeouts };
    return { turns: { ...this.log.turns, ...timeouts }, output: this.output };
  }

  private result(verdict: Verdict, words: Explanation): RoundsResult {
    return { verdict, ...words, ...this.seen() };
  }
}
