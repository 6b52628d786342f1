import { badInput } from './lib/base/errors.ts';
import { parseRecords, validate } from './lib/base/parse.ts';
import { findProject } from './lib/base/places.mjs';
import { tell } from './lib/base/terminal.ts';
import { listed, shellWord } from './lib/base/text.ts';
import {
  addConstraint,
  changeContext,
  constraintsIn,
  readContext,
  removeConstraint,
} from './lib/blackboard/context.ts';
import { draftSchema, outcomeSchema } from './lib/blackboard/experience.ts';
import { entryMaker, findExperience, listExperiences } from './lib/blackboard/listing.ts';
import { listPatterns } from './lib/blackboard/patterns.ts';
import { search } from './lib/blackboard/search/search.ts';
import { setSharing } from './lib/blackboard/share.ts';
import { forgetExperience, recordExperiences, recordOutcome } from './lib/blackboard/store.ts';
import { trackRecords } from './lib/blackboard/track-record.ts';
import * as views from './lib/blackboard/views.ts';
import { commaList, command, main, wholeNumber } from './lib/cli/command.ts';
import { inputName, readInput, textOrStdin } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';

const MAX_QUERY_BYTES = 4 * 2 ** 20;

const program = command('blackboard', "Search and tend the project's memory.");

const subcommand = (usage: string, summary: string, parent = program) => parent.command(usage).description(summary);

const filtered = (usage: string, summary: string, limit: number) =>
  subcommand(usage, summary)
    .option('--type <type>', 'only this task_type, such as bug or council')
    .option('--tags <a,b>', 'only those with all these tags', commaList)
    .option('--limit <n>', 'at most this many', wholeNumber(1, 100_000), limit);

filtered('search <text...>', 'Find the experiences most like a text, or stdin for -.', 5)
  .option('--global', 'look in your other projects too')
  .action(async (words: string[], options) => {
    const text = await textOrStdin(words.join(' '), MAX_QUERY_BYTES);
    if (!text.trim()) throw badInput('There is nothing to search for.', 'Give a question, an error or a stack trace.');
    const result = search(findProject(), text, options);
    print(result, () => views.searchText(result));
  });

subcommand('record <file>', 'Store one experience, an array or JSON Lines; - is stdin.').action(async (file) => {
  const cure = 'An experience needs a task_type and a task_description. Nothing was stored.';
  const records = parseRecords(await readInput(file), inputName(file));
  const drafts = records.map(({ value, source }) => validate(draftSchema, value, source, cure));
  const recorded = await recordExperiences(findProject(), drafts);
  print({ recorded }, () => views.receiptsText(recorded));
});

filtered('list', 'List experiences, newest first.', 50).action((options) => {
  const entries = listExperiences(findProject(), { ...options, limit: options.limit + 1 });
  const experiences = entries.slice(0, options.limit);
  const more = entries.length > options.limit;
  print({ experiences, more }, () => views.entriesText(experiences) + (more ? '\nA higher --limit shows more.' : ''));
});

subcommand('show <id>', 'Print one experience in full.').action(async (id) => {
  const project = findProject();
  const entry = entryMaker(project)(findExperience(project, id).experience);
  const text = await views.entryText(entry);
  print(entry, () => text);
});

subcommand('outcome <id> <held|failed>', 'Say how a verdict or a fix turned out.')
  .option('--note <text>', 'what happened')
  .action(async (id, word, { note }) => {
    const outcome = outcomeSchema.safeParse(word).data;
    if (!outcome) throw badInput(`"${word}" is no outcome.`, 'Say held or failed.');
    await recordOutcome(findProject(), id, outcome, { note });
    print({ id, outcome }, () => `Noted that ${id} ${outcome}.`);
  });

subcommand('forget <id>', 'Delete an experience.').action(async (id) => {
  await forgetExperience(findProject(), id);
  print({ forgotten: id }, () => `Forgot ${id}.`);
});

const constraint = subcommand('constraint', 'List, add or remove the rules that every run is given.');

function printConstraints(): void {
  const constraints = constraintsIn(readContext(findProject()));
  print({ constraints }, () => views.constraintsText(constraints));
}

subcommand('list', 'List them.', constraint).action(printConstraints);
subcommand('add <text...>', 'Add one.', constraint).action((words: string[]) =>
  addConstraint(findProject(), words.join(' ')).then(printConstraints),
);
subcommand('remove <text...>', 'Remove one, by its text or number.', constraint).action((words: string[]) =>
  removeConstraint(findProject(), words.join(' ')).then(printConstraints),
);

subcommand('context', 'Show the current task, recent decisions and constraints.').action(() => {
  const context = readContext(findProject());
  print(context, () => views.contextText(context));
});

subcommand('patterns', 'Show what three or more experiences have in common.').action(() => {
  const patterns = listPatterns(findProject());
  print(patterns, () => views.patternsText(patterns));
});

subcommand('seats', "Show each seat's track record in this project.").action(() => {
  const seats = trackRecords(listExperiences(findProject(), { type: 'council' }));
  print({ seats }, () => views.trackRecordsText(seats));
});

subcommand('import <path>', 'Take in a feed-the-machine blackboard or Markdown notes.').action(async (path) => {
  const { importPath } = await import('./lib/blackboard/import/import.ts');
  const imported = await importPath(findProject(), path);
  for (const problem of imported.skipped) tell(`conclave: left out, because ${problem}`);
  const merged = imported.merged.length > 0 ? ` Merged ${listed(imported.merged)}.` : '';
  print(imported, () => views.receiptsText(imported.recorded) + merged);
});

subcommand(
  'share',
  "Let git see the experiences, the constraints and the project's config, so that the team can commit them.",
)
  .option('--off', 'hide new ones again')
  .action(async ({ off }) => {
    const project = findProject();
    setSharing(project, !off);
    if (!off) await changeContext(project, () => ({}));
    print({ shared: !off }, () =>
      off
        ? `Git ignores new experiences. To untrack the rest: git rm -r --cached ${shellWord(project.store)}`
        : `Git now sees the experiences, the constraints and the config. Read them, then: git add ${shellWord(project.store)}`,
    );
  });

main(program);
