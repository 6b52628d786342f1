// What a model proposes for the gate, and how its reproducer is taken out of its worktree and frozen.
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import type { Project } from '../../base/places.mjs';
import { filled } from '../../base/schemas.ts';
import { freezeReproducer } from '../../proof/overlay.ts';
import { isTestPath, namedBy } from '../../proof/rules/paths.ts';
import { withRelativePaths } from '../../proof/sides/environment.ts';
import type { Frozen } from '../../proof/types.ts';
import { type LabelledCommand, labelled } from '../../run/steps.ts';
import { captureTree, changedPaths, listFiles, overlayTree } from '../../workspace/trees.ts';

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
});

export const proposalSchema = z.object({
  reproducer: reproducerSchema.optional().describe('leave it out if there is none'),
  why_no_reproducer: z.string().optional(),
  checks: checksSchema.default({}),
});

export type Checks = z.infer<typeof checksSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type ProposedReproducer = z.infer<typeof reproducerSchema>;

export const commandsOf = ({ setup, suite, related, build, lint }: Checks, reproducer?: string): LabelledCommand[] =>
  Object.entries({ reproducer, setup, suite, 'related tests': related, build, lint }).flatMap(([label, command]) =>
    labelled(label, command),
  );

export function proposalFaults({ reproducer, checks }: Proposal, folder: string): string[] {
  const commands = commandsOf(checks, reproducer?.command);
  return [...(reproducer ? patternFaults(reproducer.expect) : []), ...commandFaults(commands, folder)];
}

/** A command that names the worktree would test that worktree's code on both sides of a proof. */
export const commandFaults = (commands: LabelledCommand[], folder: string): string[] =>
  commands.some(({ command }) => command.includes(folder))
    ? ['A command names your worktree. Commands run from the root of another checkout, so use relative paths.']
    : [];

function patternFaults(expect: string): string[] {
  try {
    if (!new RegExp(expect, 'm').test(ANY_FAILURE)) return [];
    return ['reproducer.expect fits any failure. Take it from the symptom: the message, or the wrong value.'];
  } catch {
    return ['reproducer.expect is not a valid JavaScript regular expression.'];
  }
}

/** Takes the reproducer's own files from a worktree. Logging, trial fixes and scratch files stay behind. */
export async function freeze(
  project: Project,
  base: string,
  folder: string,
  reproducer: ProposedReproducer,
): Promise<Frozen> {
  const written = await captureTree(project, folder);
  const isNamed = namedBy(withRelativePaths(reproducer.command, project.root, '.'), '.');
  const own = (await changedPaths(project, base, written)).filter(
    ({ path }) => isNamed(path) || isAmong(reproducer.files, path),
  );
  const tree = await overlayTree(
    project,
    base,
    written,
    own.map(({ path }) => path),
  );
  const testFiles = own.filter(({ change }) => change === 'added').map(({ path }) => path);
  return freezeReproducer(project, { base, tree, repro: reproducer.command, testFiles });
}

/** A command such as `npm test` names no file, but its failure does. */
export async function withFailingTests(project: Project, frozen: Frozen, output: string): Promise<Frozen> {
  const failing = (await listFiles(project, frozen.tree)).filter((path) => isTestPath(path) && output.includes(path));
  return { ...frozen, paths: distinct([...frozen.paths, ...failing]) };
}

/** Whether a model's list of files holds this path, written from the root or in full. */
export const isAmong = (files: readonly string[], path: string): boolean =>
  files.some((file) => {
    const even = file.trim().replaceAll('\\', '/').replace(/^\.\//, '');
    return even === path || (/^(?:\/|\w:)/.test(even) && even.endsWith(`/${path}`));
  });
