// A bug as the user gave it, and what every debugging protocol learns about it before any model is asked.

import { join } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { listFolder, readText, writeText } from '../../base/files.ts';
import { installRoot, type Project } from '../../base/places.mjs';
import { clip } from '../../base/text.ts';
import { quoteMatches } from '../../blackboard/memory.ts';
import type { Match } from '../../blackboard/search/search.ts';
import type { Approved } from '../../change/approve.ts';
import type { Handover } from '../../change/handover.ts';
import type { Checks } from '../../change/reproducer.ts';
import { settleTrust, type Trust } from '../../change/trust.ts';
import type { ApprovedChecks } from '../../change/verify.ts';
import type { AgentOutcome, AgentStep, Workspace } from '../../run/agent.ts';
import { action, agent, type Flow } from '../../run/flow.ts';
import { findPlayers, type Players, playerFor } from '../../run/players.ts';
import { endsTurns, meaningOf } from '../../run/signals.ts';
import { recall, snapshot } from '../../run/steps.ts';
import { findCommands } from '../../runners/find-commands.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { captureTree, overlayTree } from '../../workspace/trees.ts';

const MAX_QUOTED_TRY = 4000;
const BUILT_IN_CATALOGUES = join(installRoot, 'registry', 'symptoms');

export interface Bug {
  problem: string;
  /** These commands stand above those that a model proposes. */
  checks?: Checks;
  repro?: string;
  expect?: string;
  flaky?: boolean;
  /** A revision without the bug. */
  good?: string;
  /** Seconds for each command. */
  timeout?: number;
  /** What an earlier run left for this one. */
  from?: Handover;
  /** With `--headless`: how far commands are trusted, the seats that were named, and their seconds for each call. */
  headless?: { trust: Trust; seats?: string[]; timeout: number };
}

export interface Case extends Bug {
  skill: string;
  /** Whether the fixer edits the user's own files. */
  inPlace: boolean;
  /** The tree as the run found it, uncommitted work included. */
  base: string;
  /** The project's checks as code found them. They stand where neither the user nor a model gives one. */
  found?: Checks;
  /** With `--headless`: who takes the roles, and what those that only read are shown. */
  players?: Players;
  snapshot?: Snapshot;
  constraints: string[];
  matches: Match[];
  catalogues: string[];
  /** What the user has answered to our questions. */
  answers: string[];
  /** What the user has added with `signal`. */
  facts: string[];
  /** Whether the user has called a halt. */
  halted: boolean;
}

/** "Ship it" can only stop a run too: nothing that the user says stands in for a proof. */
export const isHalt = endsTurns;

export function* openCase(skill: string, bug: Bug, { inPlace = true } = {}): Flow<Case> {
  const opened = yield* action('base', async ({ project, host, folder }) => {
    if (!host?.subagents && !bug.headless) {
      throw badInput(
        'Debugging needs subagents that can edit files, and there is no host here that can start them.',
        'Use a host that has subagents, such as Claude Code, or give --headless for seats. Or make the fix yourself, and check it with `conclave prove`.',
      );
    }
    const now = await captureTree(project);
    const base = bug.from?.edited?.length ? await overlayTree(project, now, bug.from.base, bug.from.edited) : now;
    const { suite, lint, build } = await findCommands(project, { tree: base });
    const checks = Object.fromEntries(Object.entries({ suite, lint, build }).filter(([, command]) => command));
    return { base, found: checks as Checks, catalogues: bug.headless ? [] : findCatalogues(project, folder) };
  });
  const { constraints, matches } = yield* recall('recall', { skill, task: bug.problem, type: 'bug' });
  const known = { ...bug, ...opened, skill, inPlace, constraints, matches, answers: [], facts: [], halted: false };
  if (!bug.headless) return known;
  const trust = yield* settleTrust('trust', bug.headless.trust, bug.checks?.setup);
  const players = yield* findPlayers('players', {
    seats: bug.headless.seats,
    edit: { unconfined: trust === 'waived' },
  });
  return { ...known, headless: { ...bug.headless, trust }, players, snapshot: yield* snapshot('snapshot') };
}

/** How a gate's commands run. With `--headless` they were not approved unless the sandbox is off, so it must be on. */
export const settingsOf = ({ timeout, headless }: Case, checks: Approved<Checks>): ApprovedChecks => ({
  ...checks,
  timeout,
  sandbox: headless?.trust === 'sandbox',
});

/** The case with all that the user has signalled so far. */
export function* withSignals(name: string, bug: Case): Flow<Case> {
  const signals = yield* action(name, (context) => context.signals);
  return {
    ...bug,
    facts: signals.filter((signal) => meaningOf(signal) === 'correction'),
    halted: signals.some(isHalt),
  };
}

/** A step with what every role is told, which the user can call off. */
export const aboutCase = <T>(
  { problem, answers, facts, constraints, from, players, headless }: Case,
  step: AgentStep<T>,
): AgentStep<T> => ({
  player: players && playerFor(players),
  timeout: headless?.timeout,
  ...step,
  until: isHalt,
  material: {
    'The bug': problem,
    'What the user has added': [...answers, ...facts],
    "The project's constraints": constraints,
    'Fixes that failed in an earlier run': from?.tries.map((each) => ({
      ...each,
      patch: clip(each.patch, MAX_QUOTED_TRY),
    })),
    ...step.material,
  },
});

/** `folder` is the role's worktree. */
export type RoleStep<T> = AgentStep<T> & { folder?: string };

export function askRole<T>(name: string, bug: Case, { folder, ...step }: RoleStep<T>): Flow<AgentOutcome<T>> {
  const { snapshot: pinned } = bug;
  // Analysts share a worktree side by side, and a seat that is let edit needs one to itself.
  const reads = pinned && (!folder || step.role === 'analyst');
  const workspace: Workspace | undefined = folder ? { access: 'edit', folder } : step.workspace;
  return agent(name, aboutCase(bug, { ...step, workspace: reads ? { access: 'read', snapshot: pinned } : workspace }));
}

/** What those who look for the cause are told besides. */
export const leadsMaterial = ({ matches, catalogues }: Case): Record<string, unknown> => ({
  'Similar bugs in memory': quoteMatches(matches),
  'Symptom catalogues': catalogues,
});

/**
 * The paths of the project's symptom catalogues, then of ours; one of theirs replaces ours of the same name. Ours are
 * copied to the run's folder, since a subagent may not read the plugin's own files without a prompt.
 */
function findCatalogues(project: Project, runFolder: string): string[] {
  const ownFolder = join(project.store, 'symptoms');
  const own = listFolder(ownFolder).filter((name) => /\.md$/i.test(name));
  const ours = listFolder(BUILT_IN_CATALOGUES).filter((name) => !own.some((theirs) => theirs.toLowerCase() === name));
  const copyOf = (name: string): string => join(runFolder, 'symptoms', name);
  for (const name of ours) writeText(copyOf(name), readText(join(BUILT_IN_CATALOGUES, name)));
  return [...own.map((name) => join(ownFolder, name)), ...ours.map(copyOf)];
}
