// The user's changes of mind during a run: a signal, or an amendment that they made elsewhere.
import { action, budget, type Flow, note, within } from '../../run/flow.ts';
import { endsTurns, meaningOf } from '../../run/signals.ts';
import { revisePlan } from '../planning/revise.ts';
import { guardPlan } from './amendments.ts';
import { approvePlanCommands } from './commands.ts';
import { callsARound } from './inspect.ts';
import { keepWhatStands } from './progress.ts';
import { type Build, isBuilt } from './state.ts';

/** Whether the plan has changed since this was last asked. */
export function* takeUpRevisions(name: string, build: Build): Flow<boolean> {
  yield* guardPlan(name, build);
  if (build.kill) return false;
  yield* readSignals(name, build);
  if (!build.amended) return false;

  const step = `${name}/amended`;
  build.amended = false;
  yield* keepWhatStands(step, build);
  yield* approvePlanCommands(step, build);
  const open = build.file.plan.tasks.filter(({ id }) => !isBuilt(build, id)).map(({ id }) => id);
  yield* note(`${step}/notice`, `Going on with the amended plan. Still to build: ${open.join(', ') || 'nothing'}.`);
  const [most, likely] = callsARound(build);
  yield* budget(`${step}/calls`, open.length + most, open.length + likely);
  return true;
}

/** Reads on until none is left, since the user may send one while the last is being confirmed. */
function* readSignals(name: string, build: Build): Flow<void> {
  const { signalsRead, players, constraints } = build;
  const said = yield* action(`${name}/signals-${signalsRead}`, ({ signals }) => signals.slice(signalsRead));
  if (said.length === 0) return;
  build.signalsRead += said.length;
  build.stopped ||= said.some(endsTurns);

  const step = `revision-${++build.counts.revisions}`;
  const change = said.filter((words) => meaningOf(words) === 'correction').join('\n\n');
  if (change) {
    const { outcome, message } = yield* within(step, revisePlan(build.onDisk, change, { players, constraints }));
    if (outcome !== 'revised') yield* note(`${step}/outcome`, message);
  }
  // An amendment that is made elsewhere sends a signal too, so this also finds one that was made this moment.
  yield* guardPlan(step, build);
  if (!change && !build.stopped && !build.amended) {
    yield* note(`${step}/outcome`, 'The run goes on. A signal to it says what to change in the plan, or `stop`.');
  }
  yield* readSignals(name, build);
}
