// The Start phase: the code as it is, how far commands can be trusted, and who will fix.
import type { Checks } from '../../change/reproducer.ts';
import { isManifest, settleTrust, type Trust } from '../../change/trust.ts';
import { holdView } from '../../proof/dependencies/view.ts';
import { action, all, budget, type Flow } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import { findCommands } from '../../runners/find-commands.ts';
import { captureTree, listFiles } from '../../workspace/trees.ts';
import type { Fixer } from './ladder.ts';

/** A test or a fix goes back to its author once at most. */
const CALLS_A_TRY = 2;
const MANY_FILES = 1000;

export interface FixInput {
  problem: string;
  repro?: string;
  /** A reproducer's files that are not in the project yet, such as a review's test. */
  files?: Record<string, string>;
  expect?: string;
  flaky?: boolean;
  /** These stand above the project's own. */
  checks: Checks;
  /** Seconds for each command, and for each call of a seat. */
  timeout?: number;
  seatTimeout: number;
  /** Strongest first. */
  seats?: string[];
  candidates: number;
  apply?: boolean;
  /** What the user asked for. Without a sandbox, `sandbox` becomes `approval`. */
  trust: Trust;
}

export interface Setting extends FixInput {
  /** The user's tree as the run found it, uncommitted work included. */
  base: string;
  root: string;
  attended: boolean;
  /** Whether code found the suite, and the user named none. */
  isOwnSuite: boolean;
  /** Whether folders have manifests of their own, so that the suite depends on what a fix touches. */
  hasPackages: boolean;
  /** Whether a checkout takes long enough to be worth making ahead. One with submodules cannot be handed on. */
  wantsSpares?: boolean;
  /** In the order in which they try. */
  fixers: Fixer[];
  /** A subagent goes first, and seats are looked for only if it fails, since a probe is a model call. */
  seatsLater: boolean;
}

export function* start(input: FixInput): Flow<Setting> {
  const [{ found, subagents, ...place }, trust] = yield* all([
    action('project', async ({ project, run, host, attended }) => {
      // These two ask git much the same.
      const [base] = await Promise.all([captureTree(project), holdView(project, run)]);
      const [found, files] = await Promise.all([
        findCommands(project, { tree: base, onlyTools: Boolean(input.checks.suite) }),
        listFiles(project, base),
      ]);
      const hasPackages = files.some((path) => path.includes('/') && isManifest(path));
      const layout = { hasPackages, wantsSpares: files.length > MANY_FILES && !files.includes('.gitmodules') };
      return { base, root: project.root, attended, ...layout, subagents: host?.subagents ?? false, found };
    }),
    settleTrust('trust', input.trust, input.checks.setup),
  ]);
  const { setup, suite = found.suite, lint = found.lint, build = found.build } = input.checks;
  const checks = { setup, suite: suite ?? undefined, build: build ?? undefined, lint: lint ?? undefined };
  const known = { ...input, ...place, trust, checks, isOwnSuite: !input.checks.suite };
  const own = { ...known, fixers: [null], seatsLater: subagents && input.candidates === 1 };
  const setting = own.seatsLater ? own : yield* withSeats(own);

  const authors = input.repro ? 0 : 1;
  // Beside those in line, one more may have to give a second opinion on a fix in doubt.
  const fixers = Math.max(setting.fixers.length, input.candidates, 2) + 1;
  yield* budget('budget', CALLS_A_TRY * (authors + fixers), authors + input.candidates);
  return setting;
}

export function* withSeats(setting: Setting): Flow<Setting> {
  const edit = { unconfined: setting.trust === 'waived', only: true };
  const { subagents, seats } = yield* findPlayers('players', { seats: setting.seats, outsiders: true, edit });
  if (setting.seatsLater && seats.length > 1) yield* budget('budget', CALLS_A_TRY * (seats.length - 1));
  return { ...setting, fixers: subagents ? [null, ...seats] : seats, seatsLater: false };
}
