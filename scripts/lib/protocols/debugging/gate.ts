// Settles, before any fix, what a fix will be held to: approved commands, and a frozen reproducer that code saw fail.
import { quoteMatches } from '../../blackboard/memory.ts';
import { type Approved, approveCommands, type Commands } from '../../change/approve.ts';
import { jobFor } from '../../change/commands.ts';
import {
  type Checks,
  inOrder,
  type Proposal,
  proposalFaults,
  proposalSchema,
  type Sighting,
  seeItFail,
} from '../../change/reproducer.ts';
import { permit, sandboxObstacle, setupRefusal } from '../../change/trust.ts';
import { openWorktree, pathsBetween } from '../../change/worktree.ts';
import { bisect } from '../../proof/bisect.ts';
import { layFrozen } from '../../proof/overlay.ts';
import type { Bisection } from '../../proof/types.ts';
import { json } from '../../run/brief/answers.ts';
import { action, type Flow, Halt, note, question, within } from '../../run/flow.ts';
import { captureTree } from '../../workspace/trees.ts';
import { askRole, type Case, isHalt, leadsMaterial, settingsOf } from './case.ts';

/** One more try after a reproducer that does not work, and one after the user's hint. */
export const GATE_CALLS = 2;

export interface Gate extends Sighting {
  checks: Approved<Checks>;
  /** The user would have no command run. */
  declined?: boolean;
  bisection?: Bisection;
}

export interface ProposedGate {
  proposal: Proposal;
  /** The worktree that holds the reproducer. */
  folder: string;
  /** Further commands that share the approval. */
  also?: Commands;
}

/** A try that gave no reproducer, with the checks that it proposed. */
type Miss = Sighting & { proposed: Checks };

const DECLINED: Gate = { checks: {}, reproducer: null, reason: 'The commands were not approved.', declined: true };

export function* establishGate(bug: Case, offered: ProposedGate): Flow<Gate> {
  const first = withGiven(bug, offered.proposal);
  let tried = yield* within('try-1', tryProposal(bug, { ...offered, proposal: first }));
  if ('proposed' in tried && first.reproducer) tried = yield* within('try-2', tryAgain(bug, offered, tried));
  if ('proposed' in tried) {
    const hint = yield* askForHint(tried);
    if (hint) tried = yield* within('try-3', tryAgain({ ...bug, answers: [...bug.answers, hint] }, offered, tried));
  }
  if (!('proposed' in tried)) return yield* withBisection(bug, tried);
  const { proposed, ...missed } = tried;
  const approved = yield* approve(bug, offered.folder, { checks: proposed, also: offered.also });
  return approved ? { ...missed, checks: approved.checks } : DECLINED;
}

/** Asks for the smallest failing test. */
export function* proposeReproducer(bug: Case, folder: string, material: object = {}): Flow<Proposal> {
  const outcome = yield* askRole('reproducer', bug, {
    role: 'investigator',
    task: 'debug/reproduce',
    tier: 'planning',
    material: { ...givenMaterial(bug), ...leadsMaterial(bug), ...material },
    answer: json(proposalSchema, (proposal) => proposalFaults(proposal, folder)),
    folder,
  });
  return outcome.ok ? outcome.value : { checks: {}, why_no_reproducer: `The step failed: ${outcome.reason}.` };
}

export const givenMaterial = ({ repro, expect, checks, found = {} }: Case): Record<string, unknown> => {
  const given = Object.entries({ reproducer: repro, expect, ...checks }).filter(([, value]) => value);
  return {
    'Commands that the user gave': given.length > 0 && Object.fromEntries(given),
    'Checks that code found': Object.keys(found).length > 0 && found,
  };
};

export const gateMaterial = ({
  reproducer,
  checks,
  reason,
  output,
  bisection,
  similar = [],
}: Gate): Record<string, unknown> => ({
  'The gate': { reproducer: reproducer?.repro, frozen_files: reproducer?.frozen.paths, finding: reason, ...checks },
  'How the reproducer fails': reproducer && output,
  'What git bisect found': bisection,
  'Bugs in memory with this failure, or in this code': quoteMatches(similar),
});

/** The commands may run tests that an agent has just written, so the user is told where those are. */
export function approve<T extends Commands>(
  { inPlace, headless }: Case,
  folder: string,
  wanted: T,
): Flow<Approved<T> | null> {
  const why = [
    'Run these in throwaway worktrees, to prove the bug and its fix?',
    inPlace && 'Either way a fixer then edits your own files, unless you cancel the run.',
    `New tests are in ${folder}`,
  ];
  const text = why.filter(Boolean).join(' ');
  return headless ? permit('approval', headless.trust, text, wanted) : approveCommands('approval', text, wanted);
}

/** A setup has the network, so a model's is dropped where nobody would approve it. */
export const admissible = ({ headless }: Case, proposed: Checks): Checks =>
  headless?.trust === 'sandbox' ? { ...proposed, setup: undefined } : proposed;

/** The user's stand above a model's, and a model's above those that code found. */
export function checksFor(bug: Case, proposed: Checks = {}): Checks {
  const { found, from, checks } = bug;
  const given = [found, admissible(bug, proposed), from?.checks, checks].flatMap((each) => Object.entries(each ?? {}));
  return inOrder(Object.fromEntries(given.filter(([, command]) => command)));
}

/** The reproducer that an earlier run froze, laid into a worktree of this run's base. */
export function* inheritReproducer({ from, base }: Case, name: string): Flow<ProposedGate | undefined> {
  if (!from?.reproducer) return undefined;
  const { repro: command, frozen, ...rest } = from.reproducer;
  const tree = yield* action('inherit/tree', ({ project }) => layFrozen(project, base, frozen));
  const folder = yield* openWorktree('inherit/worktree', name, tree);
  return { folder, proposal: { reproducer: { ...rest, command, files: frozen.paths }, checks: {} } };
}

function withGiven({ repro, expect, flaky }: Case, proposal: Proposal): Proposal {
  const { reproducer } = proposal;
  const command = repro ?? reproducer?.command;
  if (!command) return proposal;
  const own = command === reproducer?.command ? reproducer : { expect: '', files: [], flaky: false };
  return { ...proposal, reproducer: { ...own, command, expect: expect ?? own.expect, flaky: flaky || own.flaky } };
}

function* tryProposal(bug: Case, { proposal, folder, also }: ProposedGate): Flow<Gate | Miss> {
  const { reproducer, why_no_reproducer } = proposal;
  const proposed = checksFor(bug, proposal.checks);
  if (!reproducer) return { proposed, reproducer: null, reason: why_no_reproducer || 'None was found.' };
  const approved = yield* approve(bug, folder, { repro: reproducer.command, checks: proposed, also });
  if (!approved) return DECLINED;

  const { repro, checks } = approved;
  const written = { ...reproducer, repro, flaky: bug.flaky || reproducer.flaky, base: bug.base, folder };
  const refusal = yield* refusedSetup(bug, checks, folder);
  if (refusal) return { proposed, reproducer: null, reason: refusal };
  const seen = yield* seeItFail('reproduce', settingsOf(bug, checks), written);
  const obstacle = bug.headless?.trust === 'sandbox' && !bug.expect && sandboxObstacle(seen.output);
  if (obstacle) throw new Halt(obstacle.problem, obstacle.cure);
  const similar = seen.similar?.filter(({ id }) => !bug.matches.some((known) => known.id === id));
  return seen.reproducer ? { ...seen, similar, checks } : { ...seen, proposed };
}

/** With `--headless`: why the setup may not run on what a seat has left in this worktree, or in the user's tree. */
export function* refusedSetup({ headless, base }: Case, { setup }: Checks, folder?: string): Flow<string | undefined> {
  if (!headless || !setup) return undefined;
  const touched = yield* action('touched', async ({ project }) =>
    pathsBetween(project, base, await captureTree(project, folder)),
  );
  return yield* within('setup', setupRefusal(headless.trust, setup, touched, folder ?? 'your tree'));
}

function* tryAgain(bug: Case, offered: ProposedGate, { proposed, reason, output }: Miss): Flow<Gate | Miss> {
  yield* note('why', `The investigator tries for another reproducer. ${reason}`);
  const material = { 'Why the last try did not count': { tried: offered.proposal.reproducer, reason, output } };
  const again = yield* proposeReproducer(bug, offered.folder, material);
  return yield* tryProposal(bug, { ...offered, proposal: { ...again, checks: { ...proposed, ...again.checks } } });
}

function* askForHint({ reason }: Miss): Flow<string> {
  const answer = yield* question('no-reproducer', {
    text: `There is no reproducer. ${reason}\nIf you know how to make the bug show, say how.`,
    choices: { go: 'Go on without one; the best outcome is then "unproven"' },
    open: true,
    fallback: 'go',
    until: isHalt,
  });
  return answer === 'go' ? '' : answer;
}

function* withBisection(bug: Case, gate: Gate): Flow<Gate> {
  const [{ good }, { reproducer, checks }] = [bug, gate];
  if (!good || !reproducer) return gate;
  const bisection = yield* action('bisect', (context) =>
    bisect(context.project, {
      ...jobFor(context, settingsOf(bug, checks)),
      ...reproducer,
      good,
      tree: reproducer.frozen.tree,
    }),
  );
  return { ...gate, bisection };
}
