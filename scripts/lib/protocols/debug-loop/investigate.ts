// The Investigate and Hypothesize phases: find a cause, then bind it to a test.

import type { Checks } from '../../change/reproducer.ts';
import type { Prediction } from '../../change/verify.ts';
import { openWorktree, strayEdits } from '../../change/worktree.ts';
import { layFrozen } from '../../proof/overlay.ts';
import { isTestPath } from '../../proof/rules/paths.ts';
import type { AgentOutcome } from '../../run/agent.ts';
import { action, budget, type Flow, note, within } from '../../run/flow.ts';
import { usersTree } from '../../run/steps.ts';
import { captureTree, changedPaths } from '../../workspace/trees.ts';
import { type Attempt, type FixTask, historyMaterial } from '../debugging/attempt.ts';
import { askRole, type Case, leadsMaterial } from '../debugging/case.ts';
import { evidenceLevel } from '../debugging/diagnosis.ts';
import {
  admissible,
  approve,
  establishGate,
  type Gate,
  gateMaterial,
  givenMaterial,
  inheritReproducer,
  type ProposedGate,
  proposeReproducer,
  refusedSetup,
} from '../debugging/gate.ts';
import { ASSESSOR_CALLS, assessLayers, type LayerAssessment } from './assessors.ts';
import { findingFormat, type LoopFinding, predictedCommands } from './finding.ts';

export interface Known {
  bug: Case;
  gate?: Gate;
  attempts: Attempt[];
  /** Set once the assessors have been asked. */
  assessments?: LayerAssessment[];
}

interface Investigation extends Pick<Known, 'assessments'> {
  outcome: AgentOutcome<LoopFinding>;
  /** The investigator's worktree, and the tree that it began with. */
  folder: string;
  tree: string;
}

/** With a good revision to bisect from, or a reproducer to inherit, the gate comes first, and so informs the diagnosis. */
export function* reproduceFirst(bug: Case): Flow<Gate | undefined> {
  const inherited = yield* inheritReproducer(bug, 'investigator');
  if (inherited) return yield* establishGate(bug, inherited);
  if (!bug.good) return undefined;
  const folder = yield* openWorktree('worktree', 'investigator', bug.base);
  if (!bug.repro) yield* budget('budget', 1);
  return yield* establishGate(bug, {
    folder,
    proposal: bug.repro ? { checks: {} } : yield* proposeReproducer(bug, folder),
  });
}

/** The assessors are asked once: at the start if the loop is stuck, or else when the investigator is at a loss. */
export function* investigate(known: Known, stuck: boolean): Flow<Investigation> {
  // Until the first fix, the reproducer is not in the user's tree.
  const frozen = known.attempts.length === 0 ? known.gate?.reproducer?.frozen : undefined;
  const users = yield* usersTree('tree');
  const tree = frozen ? yield* action('with-reproducer', ({ project }) => layFrozen(project, users, frozen)) : users;
  const folder = yield* openWorktree('worktree', 'investigator', tree);
  let { assessments } = known;
  let outcome = stuck && !assessments ? undefined : yield* ask('investigator', known, folder);
  if (!outcome || (!assessments && outcome.ok && isAtALoss(outcome.value))) {
    const soFar = { 'The first look': outcome?.ok && outcome.value };
    yield* budget('assess/budget', ASSESSOR_CALLS + 1);
    assessments = yield* within('assess', assessLayers(known.bug, folder, { ...materialOf(known), ...soFar }));
    const [top, ...others] = assessments;
    const leads = { ...soFar, 'Test this finding first': top, "The other assessors' findings": others };
    outcome = yield* ask('follow-up', known, folder, leads);
  }
  yield* strayEdits('strays', users);
  return { outcome, folder, tree, assessments };
}

/** Sets the gate if there is none yet, and has the prediction's commands approved with it. */
export function* hypothesize(known: Known, diagnosis: LoopFinding, investigation: Investigation): Flow<FixTask> {
  const [{ bug, attempts: earlier }, { folder }] = [known, investigation];
  yield* note('notice', `Hypothesis (${evidenceLevel(diagnosis)} evidence): ${diagnosis.root_cause}`);
  const also = predictedCommands(diagnosis);
  const proposed = { proposal: { checks: {}, ...diagnosis }, folder, also };
  const gate = yield* within(
    'gate',
    known.gate ? withMoreChecks(bug, known.gate, proposed) : establishGate(bug, proposed),
  );
  const task = { bug, gate, diagnosis, earlier };

  const isOwn = (command?: string): boolean => !!command && command !== gate.reproducer?.repro;
  const isWorthRunning = !gate.declined && [also.prediction, ...also.symptoms].some(isOwn);
  const approved = isWorthRunning && (yield* approve(bug, folder, also));
  if (!approved || (yield* refusedSetup(bug, gate.checks, folder))) return task;
  const test = isOwn(approved.prediction) ? approved.prediction : undefined;
  const files = yield* predictionFiles(investigation, gate);
  return { ...task, prediction: { test, symptoms: approved.symptoms.filter(isOwn), files } };
}

/** A gate that was set before the diagnosis takes the checks that only the investigator could find. */
function* withMoreChecks(bug: Case, gate: Gate, { proposal, folder, also }: ProposedGate): Flow<Gate> {
  const more = Object.entries(admissible(bug, proposal.checks)).filter(
    ([name, command]) => command && !gate.checks[name as keyof Checks],
  );
  if (gate.declined || more.length === 0) return gate;
  const approved = yield* approve(bug, folder, { checks: Object.fromEntries(more) as Checks, also });
  return { ...gate, checks: { ...gate.checks, ...approved?.checks } };
}

const isAtALoss = ({ scope, cause_lies }: LoopFinding): boolean =>
  cause_lies === 'not_found' || (cause_lies === 'in_project' && scope !== 'clear');

function ask(name: string, known: Known, folder: string, leads = {}): Flow<AgentOutcome<LoopFinding>> {
  const last = known.attempts.at(-1);
  const [gated, again, regressed] = [
    known.gate !== undefined,
    last !== undefined,
    last?.scorecard.regressions.result === 'fail',
  ];
  return askRole(name, known.bug, {
    role: 'investigator',
    task: 'debug/investigate',
    values: { gated, again, prepared: gated && !again, regressed },
    material: { ...materialOf(known), ...leads },
    answer: findingFormat({ folder, gated, again, regressed }),
    folder,
  });
}

const materialOf = ({ bug, gate, attempts }: Known): Record<string, unknown> => ({
  ...(gate ? gateMaterial(gate) : givenMaterial(bug)),
  ...leadsMaterial(bug),
  ...historyMaterial(attempts),
});

/** The investigator's new files and tests. Its edits to the source stay behind. */
const predictionFiles = ({ folder, tree }: Investigation, { reproducer }: Gate): Flow<Prediction['files']> =>
  action('files', async ({ project }) => {
    const written = await captureTree(project, folder);
    const paths = (await changedPaths(project, tree, written))
      .filter(
        ({ path, change }) => (change === 'added' || isTestPath(path)) && !reproducer?.frozen.paths.includes(path),
      )
      .map(({ path }) => path);
    return { tree: written, paths };
  });
