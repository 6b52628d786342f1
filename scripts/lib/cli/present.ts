// What the commands print about a run.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { EXIT } from '../base/errors.ts';
import { findProject, launcherPath } from '../base/places.mjs';
import { tell } from '../base/terminal.ts';
import { shellWord } from '../base/text.ts';
import { blocksToMarkdown, inline, toMarkdown } from '../report/markdown.ts';
import type { FinishedRun } from '../run/store/finished-run.ts';
import { handOut, untoldNotes } from '../run/store/handout.ts';
import { History } from '../run/store/history.ts';
import { type HostStep, readIntactPart } from '../run/store/journal.ts';
import { type Run, runFolder } from '../run/store/runs.ts';
import type { RunStatus } from '../run/store/status.ts';
import { cancelledText } from './cancelled.ts';
import { print } from './print.ts';
import { questionText } from './questions.ts';

/** This program, as whoever reads our output can call it. */
const self = (): string =>
  basename(process.argv[1] ?? '') === 'conclave' ? 'conclave' : `node ${shellWord(launcherPath)}`;

/** Prints a run's result, or hands out the steps that wait. */
export function present(run: Run, current: RunStatus): void {
  if (current.finished) presentResult(run, current.finished);
  else presentSteps(run, current.history);
}

export function stepJson(hostStep: HostStep) {
  const { step: id, kind, agent = null, model = null, brief, answer } = hostStep;
  const { attempt, continues, question, choices, commands, labels } = hostStep;
  return { id, kind, agent, model, brief, answer, attempt, continues, question, choices, commands, labels };
}

function presentSteps(run: Run, history: History): void {
  const open = history.openHostSteps();
  const { fresh, notes } = handOut(run, open, history.notes);
  const steps = open.filter((hostStep) => fresh.includes(hostStep) || hostStep.kind === 'question');
  const started = open.filter((hostStep) => !steps.includes(hostStep));
  const running = history.openCalls().map(({ step }) => step);
  const status = steps.length > 0 || history.idle ? 'waiting' : 'running';
  const next = `${self()} next ${run.id}`;
  const agents = steps.filter(({ kind }) => kind === 'agent');

  print({ run: run.id, status, steps: steps.map(stepJson), started: started.map(stepJson), running, notes }, () =>
    [
      ...forTheUser(notes),
      // A step that is handed out comes with a command that names the run.
      steps.length === 0 && `Run ${run.id} is ${status}.`,
      running.length > 0 && `Seats at work: ${running.join(', ')}.`,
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

const forTheUser = (notes: string[]): string[] => (notes.length > 0 ? [`Tell the user: ${notes.join('\n')}`] : []);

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

function presentResult(run: Run, finished: FinishedRun): void {
  const history = new History(readIntactPart(run.journal));
  const hosted = history.start.host !== null;
  const notes = hosted && finished.status === 'done' ? untoldNotes(run, history.notes) : [];
  if (finished.status === 'done') {
    print({ ...resultJson(finished), ...(hosted && { notes }) }, () =>
      [...forTheUser(notes), reportText(finished, hosted)].join('\n\n'),
    );
  } else {
    if (finished.status === 'failed') tell(`conclave: ${finished.error.problem}\n${finished.error.cure}`);
    print(resultJson(finished), () => (finished.status === 'failed' ? `Run ${run.id} failed.` : cancelledText(run)));
  }
  process.exitCode = finished.status === 'cancelled' ? EXIT.noResult : finished.exitCode;
}

export function resultJson(finished: FinishedRun): object {
  const { run, status } = finished;
  if (status === 'done') return { run, status, steps: [], ...finished.result, report: reportFile(finished) };
  return { run, status, steps: [], ...(status === 'failed' && { error: finished.error }) };
}

/** A host, which knows the subject, gets the verdict; a terminal all but the appendices, and a pipe everything. */
function reportText(finished: FinishedRun & { status: 'done' }, hosted: boolean): string {
  const report = finished.shown ?? finished.report;
  const { headline, blocks } = report.verdict;
  const sections = report.sections.filter(({ appendix }) => !(appendix && process.stdout.isTTY));
  const body = hosted ? `# ${inline(headline)}\n\n${blocksToMarkdown(blocks)}\n` : toMarkdown({ ...report, sections });
  return `${body}\nRun ${finished.run}. The whole report: ${reportFile(finished)}`;
}

export const reportFile = ({ root, run }: FinishedRun): string =>
  join(runFolder(findProject(existsSync(root) ? root : undefined), run), 'report.md');
