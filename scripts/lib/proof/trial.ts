// What the stages of one proof share.
import { allOf } from '../base/all-of.ts';
import type { Project } from '../base/places.mjs';
import type { Overlay } from './overlay.ts';
import type { Edit } from './rules/hunks.ts';
import type { SideName } from './rules/rounds.ts';
import { type Execution, SetupFailure, type Side } from './sides/side.ts';
import type { Frozen, Job, Reproducer } from './types.ts';

export interface ProofRequest extends Job, Reproducer {
  base: string;
  fix: string;
  suite?: string;
  /** As for `compareSuite`. */
  strict?: boolean;
  /** Laid over both sides, so that a fixer's edits to the reproducer do not count. */
  frozen?: Frozen;
  /** The folder that the fix was made in, where its ignored files lie. The user's checkout by default. */
  madeIn?: string;
}

export interface Trial {
  project: Project;
  request: ProofRequest;
  sides: Record<SideName, Side>;
  /** Each with the reproducer laid over it. */
  trees: Record<SideName, string>;
  overlay: Overlay;
  /** All that differs between the two trees. */
  edits: Edit[];
  expect: RegExp | undefined;
}

/** For a run that can only add a warning or a doubt, and adds none by timing out. `ms` is what the command took before. */
export const probeLimit = (ms: number): number => Math.max(5000, 5 * ms);

/** Runs commands on the fix with a few files changed, until one fails. Gives the last run. */
export function runVaried(
  { request, sides, trees }: Trial,
  files: Map<string, string | undefined>,
  { ms, commands = [request.repro], rebuild = true }: { ms: number; commands?: string[]; rebuild?: boolean },
): Promise<Pick<Execution, 'passed' | 'code' | 'output'>> {
  return sides.fix.varied(trees.fix, files, async () => {
    let last =
      rebuild && request.setup
        ? await sides.fix.runNext(request.setup, { isSetup: true })
        : { passed: true, code: 0, output: '' };
    for (const command of commands) {
      if (last.passed)
        last = await sides.fix.runNext(command, command === request.suite ? {} : { limitMs: probeLimit(ms) });
    }
    return last;
  });
}

/** In the sandbox the sides cannot collide, so there they work together. */
export async function onBothSides<Result>(
  { sandbox }: Job,
  work: (side: SideName) => Promise<Result>,
): Promise<[base: Result, fix: Result]> {
  return sandbox ? allOf([work('base'), work('fix')]) : [await work('base'), await work('fix')];
}

/** For a tree that mixes the two sides, which need not build. */
export const unlessSetupFails = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
  work.catch((error) => (error instanceof SetupFailure ? undefined : Promise.reject(error)));
