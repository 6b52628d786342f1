// What the commands print about a run.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { EXIT } from '../base/errors.ts';
import { findProject, launcherPath } from '../base/places.mjs';
import { tell } from '../base/terminal.ts';
import { shellWord } from '../base/text.ts';
import { blocksToMarkdown, inline, toMarkdown } from '../report/markdown.ts';
import type { Ending } from '../run/store/finished-run.ts';
import { handOut, untoldNotes } from '../run/store/handout.ts';
import { History } from '../run/store/history.ts';
import { type Offer, readIntactPart } from '../run/store/journal.ts';
import { type Run, runFolder } from '../run/store/runs.ts';
import type { Standing } from '../run/store/status.ts';
import { cancelledText } from './cancelled.ts';
import { print } from './print.ts';
import { questionText } from './questions.ts';

/** This program, as whoever reads our output can call it. */
const self = (): string =>
  basename(process.argv[1] ?? '') === 'conclave' ? 'conclave' : `node ${shellWord(launcherPath)}`;

/** Prints a run's result, or hands out the steps that wait. */
export function present(run: Run, standing: Standing): void {
  if (standing.ending) presentEnding(run, standing.ending);
  else presentSteps(run, standing.history);
}

export function stepJson(offer: Offer) {
  const { step: id, kind, agent = null, model = null, brief, answer } = offer;
  const { attempt, continues, question, choices, commands, labels } = offer;
  return { id, kind, agent, model, brief, answer, attempt, continues, question, choices, commands, labels };
}

function presentSteps(run: Run, history: History): void {
  const open = history.openOffers();
  const { fresh, notes } = handOut(run, open, history.notes);
  const steps = open.filter((offer) => fresh.includes(offer) || offer.kind === 'question');
  const started = open.filter((offer) => !steps.includes(offer));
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
      ...steps.filter(({ kind }) => kind === 'question').map((offer) => askingText(run, offer)),
      (agents.length > 0 || steps.length === 0) && `Then: ${next}`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
}

const forTheUser = (notes: string[]): string[] => (notes.length > 0 ? [`Tell the user: ${notes.join('\n')}`] : []);

const startText = (agents: Offer[]): string =>
  [
    agents.length > 1
      ? 'Start these subagents together, each with its prompt alone:'
      : 'Start this subagent, with its prompt alone:',
    ...agents.map(agentLine),
  ].join('\n');

function agentLine({ step, agent, model, brief, continues }: Offer): string {
  const who = `${agent}${model ? `, model ${model}` : ''}${continues ? `, continuing the subagent of ${continues} if you can` : ''}`;
  return `- ${step} (${who}): Follow the brief in ${brief}`;
}

function askingText(run: Run, offer: Offer): string {
  const reply = `${self()} next ${run.id} --reply ${offer.step}`;
  const how = offer.commands
    ? `To run them: ${self()} approve ${run.id} ${offer.commands.map(quotedCommand).join(' ')}\nOtherwise: ${reply} decline`
    : `Answer with: ${reply} ANSWER`;
  return `For the user: ${questionText(offer)}\n${how}`;
}

/** Double quotes spare a command that holds single ones a thicket of escapes, where no shell expands anything in it. */
const quotedCommand = (command: string): string =>
  command.includes("'") && !/[$`\\!\n]/.test(command) ? `"${command.replaceAll('"', '\\"')}"` : shellWord(command);

function presentEnding(run: Run, ending: Ending): void {
  const history = new History(readIntactPart(run.journal));
  const hosted = history.start.host !== null;
  const notes = hosted && ending.status === 'done' ? untoldNotes(run, history.notes) : [];
  if (ending.status === 'done') {
    print({ ...endingJson(ending), ...(hosted && { notes }) }, () =>
      [...forTheUser(notes), reportText(ending, hosted)].join('\n\n'),
    );
  } else {
    if (ending.status === 'failed') tell(`conclave: ${ending.error.problem}\n${ending.error.cure}`);
    print(endingJson(ending), () => (ending.status === 'failed' ? `Run ${run.id} failed.` : cancelledText(run)));
  }
  process.exitCode = ending.status === 'cancelled' ? EXIT.noResult : ending.exitCode;
}

export function endingJson(ending: Ending): object {
  const { run, status } = ending;
  if (status === 'done') return { run, status, steps: [], ...ending.result, report: reportFile(ending) };
  return { run, status, steps: [], ...(status === 'failed' && { error: ending.error }) };
}

/** A host, which knows the subject, gets the verdict; a terminal all but the appendices, and a pipe everything. */
function reportText(ending: Ending & { status: 'done' }, hosted: boolean): string {
  const report = ending.shown ?? ending.report;
  const { headline, blocks } = report.verdict;
  const sections = report.sections.filter(({ appendix }) => !(appendix && process.stdout.isTTY));
  const body = hosted ? `# ${inline(headline)}\n\n${blocksToMarkdown(blocks)}\n` : toMarkdown({ ...report, sections });
  return `${body}\nRun ${ending.run}. The whole report: ${reportFile(ending)}`;
}

export const reportFile = ({ root, run }: Ending): string =>
  join(runFolder(findProject(existsSync(root) ? root : undefined), run), 'report.md');
