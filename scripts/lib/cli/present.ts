// What the commands print about a run: its result, or the steps that wait.
import { basename } from 'node:path';
import { launcherPath } from '../base/places.mjs';
import { shellWord } from '../base/text.ts';
import { type RunningCommand, runningText } from '../process/running.ts';
import { handOut } from '../run/store/handout.ts';
import type { HostStep } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';
import { type RunStatus, readRunningCommands, type Unfinished } from '../run/store/status.ts';
import { print } from './print.ts';
import { questionText } from './questions.ts';
import { forTheUser, presentResult } from './result.ts';

const NOTHING_DONE =
  'Nothing has been done yet. These steps are for an agent such as Claude Code, which says so with --host. With no such agent, as in CI, start again with --headless, which gives every role to seats.';

/** This program, as whoever reads our output can call it. */
const self = (): string =>
  basename(process.argv[1] ?? '') === 'conclave' ? 'conclave' : `node ${shellWord(launcherPath)}`;

/** Prints a run's result, or hands out the steps that wait. */
export function present(run: Run, current: RunStatus): void {
  if (current.finished) presentResult(run, current.finished);
  else presentSteps(run, current);
}

export function stepJson(hostStep: HostStep) {
  const { step: id, kind, agent = null, model = null, brief, answer } = hostStep;
  const { attempt, continues, question, choices, commands, labels } = hostStep;
  return { id, kind, agent, model, brief, answer, attempt, continues, question, choices, commands, labels };
}

export const commandJson = ({ command, on, since }: RunningCommand): object => ({
  command,
  on,
  ms: Date.now() - since,
});

function presentSteps(run: Run, current: Unfinished): void {
  const { history } = current;
  const open = history.openHostSteps();
  const { fresh, notes } = handOut(run, open, history.notes);
  const steps = open.filter((hostStep) => fresh.includes(hostStep) || hostStep.kind === 'question');
  const started = open.filter((hostStep) => !steps.includes(hostStep));
  const running = history.openCalls().map(({ step }) => step);
  const status = steps.length > 0 || history.idle ? 'waiting' : 'running';
  const next = `${self()} next ${run.id}`;
  const agents = steps.filter(({ kind }) => kind === 'agent');
  const commands = readRunningCommands(run, current);
  const warning = history.start.hostAssumed && history.readings.size === 0 ? [NOTHING_DONE] : [];

  const handed = { steps: steps.map(stepJson), started: started.map(stepJson) };
  print(
    {
      run: run.id,
      status,
      ...handed,
      running,
      running_commands: commands.map(commandJson),
      notes: [...warning, ...notes],
    },
    () =>
      [
        ...warning,
        ...forTheUser(notes),
        // A step that is handed out comes with a command that names the run.
        steps.length === 0 && `Run ${run.id} is ${status}.`,
        running.length > 0 && `Seats at work: ${running.join(', ')}.`,
        commands.map((command) => `Running for ${runningText(command)}`).join('\n'),
        agents.length > 0 && startText(agents),
        started.length > 0 &&
          `Started earlier, with no answer yet: ${started.map(({ step }) => step).join(', ')}. If those subagents are gone, add --restart.`,
        ...steps.filter(({ kind }) => kind === 'question').map((hostStep) => askingText(run, hostStep)),
        (agents.length > 0 || steps.length === 0) && `Then: ${next}`,
      ]
        .filter(Boolean)
        .join('\n\n'),
  );
}

const startText = (agents: HostStep[]): string =>
  [
    agents.length > 1
      ? 'Start these subagents together, each with its prompt alone:'
      : 'Start this subagent, with its prompt alone:',
    ...agents.map(agentLine),
  ].join('\n');

function agentLine({ step, agent, model, brief, continues }: HostStep): string {
  const who = `${agent}${model ? `, model ${model}` : ''}${continues ? `, continuing the subagent of ${continues} if you can` : ''}`;
  return `- ${step} (${who}): Follow the brief in ${brief}`;
}

function askingText(run: Run, hostStep: HostStep): string {
  const reply = `${self()} next ${run.id} --reply ${hostStep.step}`;
  const how = hostStep.commands
    ? `To run them: ${self()} approve ${run.id} ${hostStep.commands.map(quotedCommand).join(' ')}\nOtherwise: ${reply} decline`
    : `Answer with: ${reply} ANSWER`;
  return `For the user: ${questionText(hostStep)}\n${how}`;
}

/** Double quotes spare a command that holds single ones a thicket of escapes, where no shell expands anything in it. */
const quotedCommand = (command: string): string =>
  command.includes("'") && !/[$`\\!\n]/.test(command) ? `"${command.replaceAll('"', '\\"')}"` : shellWord(command);
