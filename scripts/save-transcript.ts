import { parseRecords, validate } from './lib/base/parse.ts';
import { findProject } from './lib/base/places.mjs';
import { plural } from './lib/base/text.ts';
import { command, main } from './lib/cli/command.ts';
import { inputName, readInput } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { newEntrySchema, saveTranscript } from './lib/protocols/council/transcript.ts';

const SHAPE =
  'Give an array of {"round", "persona_name", "persona_type", "raw_text", "entry_type"}. Nothing was saved.';

main(
  command('save-transcript', "Add entries to a session's transcript.")
    .requiredOption('--session-id <id>', "a run's id, or a name of your own")
    .requiredOption('--entries <json>', 'a JSON array, @FILE, or - for stdin')
    .action(async ({ sessionId, entries }: { sessionId: string; entries: string }) => {
      const file = entries === '-' ? '-' : /^@(.+)/s.exec(entries)?.[1];
      const records = file ? parseRecords(await readInput(file), inputName(file)) : parseRecords(entries, '--entries');
      const given = records.map(({ value, source }) => validate(newEntrySchema, value, source, SHAPE));
      const saved = saveTranscript(findProject(), sessionId, given);
      print(
        { session_id: sessionId, entries: saved },
        () => `Saved ${plural(saved.length, 'entry', 'entries')} to ${sessionId}.`,
      );
    }),
);
