import { mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { allOf } from '../../base/all-of.ts';
import { throwIfDiskFull } from '../../base/full-disk.ts';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { whileRunning } from '../../process/running.ts';
import { outsideSandbox } from '../../sandbox/shell.ts';
import { maskSecrets } from '../../secrets/mask.ts';
import { removeFolder } from '../../workspace/disk.ts';
import { createWorktree, vouchForFiles, type Worktree } from '../../workspace/worktrees.ts';
import { carryDependencies, installedIn, nothingCarried } from '../dependencies/carry.ts';
import type { View } from '../dependencies/view.ts';
import type { CommandResult, Job } from '../types.ts';
import type { Pool } from './pool.ts';
import { RestorePoint } from './restore-point.ts';
import { type RunOptions, startCommand } from './start-command.ts';

/** A command's result with its output still whole. */
export type Execution = CommandResult & { stdout: string };

/** Ends a check, which has nothing to judge without its setup. */
export class SetupFailure extends Error {
  constructor(
    readonly side: string,
    readonly run: Execution,
  ) {
    super(`The setup command ${run.ended === 'timed-out' ? 'timed out' : 'failed'} on the ${side}.`);
  }
}

/** A throwaway worktree with working dependencies, in which every run meets the same files. */
export class Side {
  /** Whether nothing but the reproducer has run here, as at the start of a proof's base. */
  hasOnlyReproduced = false;
  private worktree: Worktree | undefined;
  private tree: string | undefined;
  private carried = nothingCarried();
  private restorePoint: RestorePoint | undefined;
  private volatile: string[] = [];
  private used = false;
  /** Whether the worktree is as an earlier check left it. */
  private isHandedOn = false;

  constructor(
    private readonly project: Project,
    private readonly job: Job,
    private readonly pool: Pool,
    private readonly view: View,
    readonly name: string,
  ) {}

  get top(): string {
    return this.worktree?.folder ?? '';
  }

  /** What it takes to tell a missing build from a bug. */
  get gaps(): { root: string; leftOut: string[] } {
    return { root: this.project.root, leftOut: this.carried.leftOut };
  }

  /** Runs a command on this tree, with no trace of any earlier run. */
  async run(tree: string, command: string, options?: RunOptions): Promise<Execution> {
    await this.prepare(tree);
    return this.runNext(command, options);
  }

  /** Lends the worktree with a few files changed, or removed if undefined. Far cheaper than another tree: no new setup. */
  async varied<T>(tree: string, files: Map<string, string | undefined>, work: () => Promise<T>): Promise<T> {
    await this.prepare(tree);
    const undo = [...files].map(([path, content]) => this.restorePoint?.replace(path, content));
    try {
      return await work();
    } finally {
      for (const each of undo) each?.();
    }
  }

  /** Runs a command on whatever the last one left. */
  async runNext(command: string, options: RunOptions = {}): Promise<Execution> {
    const { project, job, top: worktree, carried } = this;
    this.used = true;
    const { ended, code, stdout, stderr, ms } = await whileRunning(command, this.name, () =>
      startCommand({ project, job, worktree, carried }, command, options),
    );
    if (ended === 'aborted') throw job.signal?.reason;
    if (code !== 0) for (const output of [stdout, stderr]) throwIfDiskFull(output, this.top);
    const [out = '', errors] = [stdout, stderr].map((text) => this.asUserSees(text));
    return {
      command,
      ended,
      code,
      passed: code === 0,
      output: await maskSecrets(this.project, [out, errors].filter(Boolean).join('\n'), 'check'),
      stdout: out,
      ms,
    };
  }

  /** Brings the worktree to this tree, set up and unused. */
  async prepare(tree: string): Promise<void> {
    await this.checkOut(tree);
    if (this.restorePoint) return;
    if (this.job.setup) {
      this.job.onProgress?.(`Setting up the ${this.name}`);
      const setup = await this.runNext(this.job.setup, { isSetup: true });
      if (!setup.passed) throw new SetupFailure(this.name, setup);
      if (this.job.sandbox) this.carried.packages = await installedIn(this.project, this.top);
    }
    this.restorePoint = new RestorePoint(this.top, this.volatile, this.job.sandbox);
    this.used = false;
  }

  /** The part of `prepare` that runs no command, which several sides can therefore do at once. */
  async checkOut(tree: string): Promise<void> {
    this.job.signal?.throwIfAborted();
    if (!this.worktree) this.takeOver(this.pool.take(tree));
    const isIntact = tree === this.tree && (!this.used || this.restore());
    if (isIntact && !this.isHandedOn) return;
    const { copy, setup, scratch, sandbox, folder = '.' } = this.job;
    const [listed] = await allOf([this.view.ignored(), isIntact ? Promise.resolve() : this.fill(tree)]);
    // A setup may patch or rebuild packages in place, which a hard link would pass on to the user's own.
    const options = { copy: copy || Boolean(setup), scratch, sandbox, throwaway: true, listed };
    this.carried = await carryDependencies(this.project, this.top, options);
    mkdirSync(join(this.top, folder), { recursive: true });
    if (!this.carried.isBare) this.restorePoint = undefined;
    this.tree = tree;
    this.isHandedOn = false;
    this.used = false;
  }

  /** Does git's part of `checkOut`, for a later check to take over. */
  async fillAhead(tree: string): Promise<void> {
    this.takeOver(this.pool.take(tree));
    this.hasOnlyReproduced = tree === this.tree;
    if (this.hasOnlyReproduced) return;
    await this.fill(tree);
    vouchForFiles(this.top);
  }

  /** The files that the last run wrote, as absolute paths. */
  written(): string[] {
    return (this.restorePoint?.written() ?? []).map((path) => join(this.top, path));
  }

  /** Where a file is that a command names. */
  locate(path: string): string {
    return this.job.sandbox ? outsideSandbox(this.top, resolve(this.top, path)) : resolve(this.top, path);
  }

  /** With the user's own paths for the worktree's, so that both sides name a test alike. */
  asUserSees(text: string): string {
    return text.replaceAll(this.top, () => this.project.root);
  }

  /**
   * The side on which the bug was seen can go on as it does between two turns, unless it holds copies from the user's
   * checkout: the originals may have changed since, and a proof's sides must differ in nothing but their trees. Any other
   * is filled again, for the sake of what a restore point does not watch.
   */
  private takeOver(spare: Side | undefined): void {
    if (!spare) return;
    this.worktree = spare.worktree;
    this.carried = spare.carried;
    this.restorePoint = spare.restorePoint;
    this.volatile = spare.volatile;
    // Whoever has worked meanwhile may have written here too.
    this.used = true;
    this.isHandedOn = true;
    if (spare.hasOnlyReproduced && spare.carried.isBare && spare.job.sandbox === this.job.sandbox)
      this.tree = spare.tree;
  }

  private async fill(tree: string): Promise<void> {
    const { project, pool, worktree } = this;
    // Git does not see all that commands can do, so another check's worktree serves only if that can be undone.
    if (this.isHandedOn && this.restorePoint && !this.restore()) removeFolder(this.top);
    this.tree = undefined;
    this.restorePoint = undefined;
    const place = { holder: pool.lease.holder, name: worktree ? basename(worktree.folder) : pool.newName(this.name) };
    this.worktree = await createWorktree(project, { ...place, tree, recycle: true, inherited: this.view.inherited() });
  }

  /** Says whether the restore point could undo the last run. What it lacked a spare of, the next restore point keeps one of. */
  private restore(): boolean {
    if (!this.restorePoint) return false;
    const lost = this.restorePoint.restore();
    this.volatile = distinct([...this.volatile, ...lost]);
    this.used = lost.length > 0;
    return !this.used;
  }
}
