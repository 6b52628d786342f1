import { findProject } from './lib/base/places.mjs';
import { oneLine } from './lib/base/text.ts';
import { command, main } from './lib/cli/command.ts';
import { print } from './lib/cli/print.ts';
import { findSession, readTranscript, type TranscriptEntry } from './lib/protocols/council/transcript.ts';

main(
  command('transcript', 'Show everything that was said in a run or session.')
    .argument('<id>', "a run's id, `last`, or the id given to save-transcript")
    .action((given: string) => {
      const project = findProject();
      const id = findSession(project, given);
      const entries = readTranscript(project, id);
      print({ session_id: id, entries }, () => entries.map(describe).join('\n\n') || `Nothing was said in ${id} yet.`);
    }),
);

/** The text is indented, so that it cannot pass for another entry's heading. */
function describe({ round, persona_name, entry_type, timestamp, raw_text }: TranscriptEntry): string {
  const heading = [persona_name, round > 0 && `round ${round}`, entry_type, timestamp].filter(Boolean).join(' · ');
  return `${oneLine(heading)}\n\n${raw_text.trimEnd().replace(/^(?=.)/gm, '    ')}`;
}
