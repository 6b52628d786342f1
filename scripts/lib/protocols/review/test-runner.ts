// Runs what a reviewer wrote: in the sandbox or with the user's leave, and always in a throwaway worktree.
import { posix } from 'node:path';
import { distinctBy } from '../../base/lists.ts';
import { fenced } from '../../base/text.ts';
import { type ApprovedCommand, approveCommands, inSandbox, waived } from '../../change/approve.ts';
import type { Settings } from '../../change/commands.ts';
import { readEdits } from '../../proof/edits.ts';
import type { Edit } from '../../proof/rules/hunks.ts';
import type { CommandResult } from '../../proof/types.ts';
import { action, all, type Flow } from '../../run/flow.ts';
import { listFiles, writeFiles } from '../../workspace/trees.ts';
import { type Change, pathsBetween } from './change.ts';
import type { Test, TestRun } from './findings.ts';

const TIMEOUT_S = 120;
const AT_ONCE = 2;
const MAX_TESTS = 40;

export interface TestPolicy {
  /** False runs the tests with the user's permissions, unasked. */
  sandbox: boolean;
  /** Whether, with no sandbox, a user who is there may be asked. */
  mayAsk: boolean;
  /** Whether the change builds a planned feature, whose tests could never pass on the base. */
  feature?: boolean;
  /** Asks even where there is a sandbox, for tests that need what it withholds. */
  ask?: boolean;
  setup?: string;
  /** Seconds for each run. */
  timeout?: number;
}

/** One test, ready to run. */
export interface TestJob {
  test: Test;
  /** Runs it on a tree, with any further files laid over both. */
  run(tree: string, files?: ReadonlyMap<string, string>): Promise<CommandResult>;
  edits: Edit[];
  /** Those of the changed tree. */
  files: string[];
  confined: boolean;
}

/** Has `judge` run each test, and gives the results in their order. Seats that give the same test share one run. */
export function* runTests(
  name: string,
  policy: TestPolicy,
  change: Change,
  given: readonly Test[],
  judge: (job: TestJob) => Promise<TestRun>,
): Flow<TestRun[]> {
  if (given.length === 0) return [];
  const keyOf = ({ path, content, command }: Test): string => JSON.stringify([path, content, command]);
  const tests = distinctBy(given, keyOf).slice(0, MAX_TESTS);
  const leave = yield* permit(name, policy, tests);
  if ('refusal' in leave) return given.map(() => ({ result: 'not-run', reason: leave.refusal }));

  const runOne = (written: Test, at: number): Flow<TestRun> =>
    action(`${name}/run/${at + 1}`, async (context) => {
      const { runOn } = await import('../../change/commands.ts');
      const { project } = context;
      const { base, tree } = change;
      const test = { ...written, path: posix.normalize(written.path) };
      const settings = { ...leave, timeout: policy.timeout ?? TIMEOUT_S };
      const run = async (on: string, laid: ReadonlyMap<string, string> = new Map()): Promise<CommandResult> => {
        const withTest = await writeFiles(project, on, new Map([[test.path, test.content], ...laid]));
        return (await runOn(context, settings, withTest, [leave.test[at]]))[0] as CommandResult;
      };
      const edits = await readEdits(project, base, tree, await pathsBetween(project, base, tree));
      const files = await listFiles(project, tree);
      return { ...(await judge({ test, run, edits, files, confined: Boolean(leave.sandbox) })), tree };
    });
  const runs = yield* all(tests.map(runOne), AT_ONCE);
  const left: TestRun = { result: 'not-run', reason: `A review runs ${MAX_TESTS} tests at a time. The next goes on.` };
  return given.map((test) => runs[tests.map(keyOf).indexOf(keyOf(test))] ?? left);
}

function* permit(
  name: string,
  { sandbox, mayAsk, ask, setup }: TestPolicy,
  tests: readonly Test[],
): Flow<(Settings & { test: readonly ApprovedCommand[] }) | { refusal: string }> {
  const wanted = { setup, test: tests.map(({ command }) => command) };
  if (!sandbox) return waived(wanted);
  const lack = ask
    ? { reason: '--ask leaves the sandbox out.', cure: 'Run the review in a terminal or a host.' }
    : yield* action(`${name}/sandbox`, async () => {
        const { findSandbox } = await import('../../sandbox/sandbox.ts');
        const found = await findSandbox();
        return found.ok ? null : found;
      });
  if (!lack) return inSandbox(wanted);
  const why = [
    `${lack.reason} A reviewer wrote these tests, which would run with your permissions, in a throwaway worktree.`,
    ...tests.map(({ path, content }) => `${path}:\n${fenced(content)}`),
  ].join('\n\n');
  const approved = mayAsk && (yield* approveCommands(`${name}/approve`, why, wanted, { optional: true, afresh: true }));
  const cure = `${lack.cure} On a disposable machine, --no-sandbox runs it.`;
  return approved || { refusal: `${lack.reason} Nobody approved the test. ${cure}` };
}
