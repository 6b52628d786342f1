// What a model proposes as a reproducer, and how it is taken out of its worktree, seen to fail and frozen.
import * as z from 'zod';
import { allOf } from '../base/all-of.ts';
import type { Project } from '../base/places.mjs';
import { filled } from '../base/schemas.ts';
import { similarFailures } from '../blackboard/memory.ts';
import type { Match } from '../blackboard/search/search.ts';
import { withRelativePaths } from '../proof/dependencies/paths.ts';
import { freezeReproducer, sourceAmong } from '../proof/overlay.ts';
import { failingAssertion } from '../proof/reports/failing-assertion.ts';
import { reproduce } from '../proof/reproduce.ts';
import { isTestPath, namedBy } from '../proof/rules/paths.ts';
import type { Frozen } from '../proof/types.ts';
import { action, type Flow } from '../run/flow.ts';
import { captureTree, changedPaths, listFiles, overlayTree, readFiles } from '../workspace/trees.ts';
import { type ApprovedCommand, type Commands, listCommands } from './approve.ts';
import { jobFor, type Settings } from './commands.ts';
import { isAmong, withoutRoot } from './worktree.ts';

const MOST_TESTS_READ = 3;
const MAX_TEST_BYTES = 4000;
const ANY_FAILURE = 'Error: AssertionError error FAILED Failed failed FAIL fail not ok';

const command = (meaning: string) => z.string().trim().optional().describe(meaning);

export const checksSchema = z.object({
  suite: command('runs all tests'),
  related: command('runs only the tests near the bug; all must pass once it is fixed'),
  build: command('only if the project has one'),
  lint: command('only if the project has one'),
  setup: command('only if tests need build output that git ignores'),
});

const reproducerSchema = z.object({
  command: filled.describe('fails now, and passes once the bug is gone'),
  expect: filled.describe("a regular expression for this very symptom in the command's output"),
  files: z.array(z.string()).default([]).describe('each file that you added or changed for it'),
  flaky: z.boolean().default(false).describe('true if it fails only at times'),
  hangs: z.boolean().optional().describe('true if the bug is that it never ends'),
});

export const proposalSchema = z.object({
  reproducer: reproducerSchema.optional().describe('leave it out if there is none'),
  why_no_reproducer: z.string().optional(),
  checks: checksSchema.default({}),
});

export type Checks = z.infer<typeof checksSchema>;
export type Proposal = z.infer<typeof proposalSchema>;

export interface FrozenReproducer {
  repro: ApprovedCommand;
  expect: string;
  flaky: boolean;
  hangs?: boolean;
  frozen: Frozen;
}

export interface Sighting {
  /** Null unless code saw it fail. */
  reproducer: FrozenReproducer | null;
  /** How the reproducer fared, or why there is none. */
  reason: string;
  /** What to do, if it could not even show whether the bug is there. */
  obstacle?: string;
  output?: string;
  /** Bugs in memory with this failure, or in the code that it touches. */
  similar?: Match[];
}

interface Written extends Omit<FrozenReproducer, 'frozen'> {
  base: string;
  /** The worktree that it was written in, or else a tree that holds it. */
  folder?: string;
  tree?: string;
  /** The files that its author named. */
  files: string[];
  /** One failure will do, since a proof is to follow. */
  glance?: boolean;
}

/** In the order in which the user is shown them. */
export const inOrder = ({ setup, suite, related, build, lint }: Checks): Checks => ({
  setup,
  suite,
  related,
  build,
  lint,
});

export const proposalFaults = ({ reproducer, checks }: Proposal, folder: string): string[] => [
  ...(reproducer ? patternFaults(reproducer.expect) : []),
  ...commandFaults({ checks, repro: reproducer?.command }, folder),
];

/** A command that names the worktree would test that worktree's code on both sides of a proof. */
export const commandFaults = (commands: Commands, folder: string): string[] =>
  listCommands(commands).some(({ command }) => command.includes(folder))
    ? ['A command names your worktree. Commands run from the root of another checkout, so use relative paths.']
    : [];

export function patternFaults(expect: string): string[] {
  try {
    if (!new RegExp(expect, 'm').test(ANY_FAILURE)) return [];
    return ['reproducer.expect fits any failure. Take it from the symptom: the message, or the wrong value.'];
  } catch {
    return ['reproducer.expect is not a valid JavaScript regular expression.'];
  }
}

/** Runs a reproducer on the base, and freezes it if it fails there as expected. */
export const seeItFail = (name: string, settings: Settings, written: Written): Flow<Sighting> =>
  action(name, async (context) => {
    const { project } = context;
    const { repro, expect, flaky, hangs, glance } = written;
    const run = { repro, expect, flaky, hangs };
    const frozen = await freeze(project, written);
    const { tree } = frozen;
    const [{ verdict, reason, next, output: last }, named] = await allOf([
      reproduce(project, { ...jobFor(context, settings), ...run, glance, tree }),
      readTests(project, tree, frozen.paths),
    ]);
    const output = withoutRoot(project.root, last?.output ?? '');
    if (verdict !== 'reproduced')
      return { reproducer: null, reason, obstacle: verdict === 'inconclusive' ? next : undefined, output };

    const failing = await failingTests(project, frozen, output);
    const tests = [...named, ...(await readTests(project, tree, failing))].slice(0, MOST_TESTS_READ);
    const similar = similarFailures(project, [failingAssertion(output), ...tests].join('\n'));
    return { reproducer: { ...run, frozen: { tree, paths: [...frozen.paths, ...failing] } }, reason, output, similar };
  });

/** Takes the reproducer's own files from a worktree. Logging, trial fixes and scratch files stay behind. */
async function freeze(project: Project, { base, folder, tree, repro, files }: Written): Promise<Frozen> {
  const written = tree ?? (await captureTree(project, folder));
  const isNamed = namedBy(withRelativePaths(repro, project.root, '.'), '.');
  const own = (await changedPaths(project, base, written)).filter(({ path }) => isNamed(path) || isAmong(files, path));
  const paths = own.map(({ path }) => path);
  const testFiles = own.filter(({ change }) => change === 'added').map(({ path }) => path);
  return freezeReproducer(project, { base, tree: await overlayTree(project, base, written, paths), repro, testFiles });
}

/** A command such as `npm test` names no file, but its failure does. */
async function failingTests(project: Project, { tree, paths }: Frozen, output: string): Promise<string[]> {
  const isNew = (path: string): boolean => output.includes(path) && isTestPath(path) && !paths.includes(path);
  const failing = (await listFiles(project, tree)).filter(isNew);
  const source = await sourceAmong(project, tree, tree, failing);
  return failing.filter((path) => !source.includes(path));
}

async function readTests(project: Project, tree: string, paths: string[]): Promise<string[]> {
  const tests = await readFiles(project, tree, paths.slice(0, MOST_TESTS_READ));
  return [...tests.values()].map((test) => test.toString('utf8', 0, MAX_TEST_BYTES));
}
