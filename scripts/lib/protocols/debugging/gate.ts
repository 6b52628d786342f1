// Settles, before any fix, what a fix will be held to: approved commands, and a frozen reproducer that code saw fail.
import { bisect } from '../../proof/bisect.ts';
import { reproduce } from '../../proof/reproduce.ts';
import type { Bisection, Frozen } from '../../proof/types.ts';
import { json } from '../../run/brief/answers.ts';
import { action, agent, type Flow, note, question, within } from '../../run/flow.ts';
import { jobFor } from '../../run/job.ts';
import { approveAll, type LabelledCommand } from '../../run/steps.ts';
import { type Case, caseMaterial, isHalt, leadsMaterial } from './case.ts';
import {
  type Checks,
  commandsOf,
  freeze,
  type Proposal,
  type ProposedReproducer,
  proposalFaults,
  proposalSchema,
  withFailingTests,
} from './reproducer.ts';

/** One more try after a reproducer that does not work, and one after the user's hint. */
export const GATE_CALLS = 2;

export interface Gate {
  checks: Checks;
  reproducer: { repro: string; expect: string; flaky: boolean; frozen: Frozen } | null;
  /** How the reproducer fared, or why there is none. */
  reason: string;
  output?: string;
  /** The user would have no command run. */
  declined?: boolean;
  bisection?: Bisection;
}

export interface GateOffer {
  proposal: Proposal;
  /** The worktree that holds the reproducer. */
  folder: string;
  /** Further commands that share the approval. */
  also?: LabelledCommand[];
}

const DECLINED: Gate = { checks: {}, reproducer: null, reason: 'The commands were not approved.', declined: true };

export function* establishGate(bug: Case, offer: GateOffer): Flow<Gate> {
  const isOpen = ({ reproducer, declined }: Gate): boolean => !reproducer && !declined;
  const first = withGiven(bug, offer.proposal);
  let gate = yield* within('try-1', tryProposal(bug, { ...offer, proposal: first }));
  if (isOpen(gate) && first.reproducer) gate = yield* within('try-2', tryAgain(bug, offer, gate));
  if (isOpen(gate)) {
    const hint = yield* askForHint(gate);
    if (hint) gate = yield* within('try-3', tryAgain({ ...bug, answers: [...bug.answers, hint] }, offer, gate));
  }
  if (isOpen(gate) && !(yield* approve(bug, [...commandsOf(gate.checks), ...(offer.also ?? [])], offer.folder)))
    return DECLINED;
  return yield* withBisection(bug, gate);
}

/** Asks for the smallest failing test. */
export function* proposeReproducer(bug: Case, folder: string, material: object = {}): Flow<Proposal> {
  const outcome = yield* agent('reproducer', {
    role: 'investigator',
    task: 'debug/reproduce',
    tier: 'planning',
    material: { ...caseMaterial(bug), ...givenMaterial(bug), ...leadsMaterial(bug), ...material },
    answer: json(proposalSchema, (proposal) => proposalFaults(proposal, folder)),
    workspace: { access: 'edit', folder },
    until: isHalt,
  });
  return outcome.ok ? outcome.value : { checks: {}, why_no_reproducer: `The step failed: ${outcome.reason}.` };
}

export const givenMaterial = ({ repro, expect, checks }: Case): Record<string, unknown> => {
  const given = Object.entries({ reproducer: repro, expect, ...checks }).filter(([, value]) => value);
  return { 'Commands that the user gave': given.length > 0 && Object.fromEntries(given) };
};

export const gateMaterial = ({ reproducer, checks, reason, output, bisection }: Gate): Record<string, unknown> => ({
  'The gate': { reproducer: reproducer?.repro, frozen_files: reproducer?.frozen.paths, finding: reason, ...checks },
  'How the reproducer fails': reproducer && output,
  'What git bisect found': bisection,
});

/** The commands may run tests that an agent has just written, so the user is told where those are. */
export function approve({ inPlace }: Case, commands: LabelledCommand[], folder: string): Flow<boolean> {
  const why = [
    'Run these in throwaway worktrees, to prove the bug and its fix?',
    inPlace && 'Either way a fixer then edits your own files, unless you cancel the run.',
    `New tests are in ${folder}`,
  ];
  return approveAll('approval', why.filter(Boolean).join(' '), commands);
}

function withGiven({ repro, expect, flaky }: Case, proposal: Proposal): Proposal {
  const { reproducer } = proposal;
  const command = repro ?? reproducer?.command;
  if (!command) return proposal;
  const own = command === reproducer?.command ? reproducer : { expect: '', files: [], flaky: false };
  return { ...proposal, reproducer: { ...own, command, expect: expect ?? own.expect, flaky: flaky || own.flaky } };
}

function* tryProposal(bug: Case, { proposal, folder, also = [] }: GateOffer): Flow<Gate> {
  const { reproducer, why_no_reproducer } = proposal;
  const checks = { ...proposal.checks, ...bug.checks };
  if (!reproducer) return { checks, reproducer: null, reason: why_no_reproducer || 'None was found.' };
  if (!(yield* approve(bug, [...commandsOf(checks, reproducer.command), ...also], folder))) return DECLINED;
  return yield* seeItFail(bug, folder, reproducer, checks);
}

const seeItFail = (bug: Case, folder: string, reproducer: ProposedReproducer, checks: Checks): Flow<Gate> =>
  action('reproduce', async (context) => {
    const { project } = context;
    const frozen = await freeze(project, bug.base, folder, reproducer);
    const run = { repro: reproducer.command, expect: reproducer.expect, flaky: bug.flaky || reproducer.flaky };
    const seen = await reproduce(project, { ...jobFor(context, { ...bug, ...checks }), ...run, tree: frozen.tree });
    // A full path into the user's tree would lead agents out of their worktrees.
    const output = (seen.output?.output ?? '')
      .replaceAll(`file://${project.root}/`, '')
      .replaceAll(`${project.root}/`, '');
    const held = seen.verdict === 'reproduced' && (await withFailingTests(project, frozen, output));
    return { checks, reproducer: held ? { ...run, frozen: held } : null, reason: seen.reason, output };
  });

function* tryAgain(bug: Case, offer: GateOffer, { checks, reason, output }: Gate): Flow<Gate> {
  yield* note('why', `The investigator tries for another reproducer. ${reason}`);
  const material = { 'Why the last try did not count': { tried: offer.proposal.reproducer, reason, output } };
  const proposal = yield* proposeReproducer(bug, offer.folder, material);
  return yield* tryProposal(bug, { ...offer, proposal: { ...proposal, checks: { ...checks, ...proposal.checks } } });
}

function* askForHint({ reason }: Gate): Flow<string> {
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
      ...jobFor(context, { ...bug, ...checks }),
      ...reproducer,
      good,
      tree: reproducer.frozen.tree,
    }),
  );
  return { ...gate, bisection };
}
