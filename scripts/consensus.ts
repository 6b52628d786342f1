import { badInput, EXIT } from './lib/base/errors.ts';
import { printRaw } from './lib/base/output.ts';
import { parseRecords, validate } from './lib/base/parse.ts';
import { columns } from './lib/base/terminal.ts';
import { clip, oneLine } from './lib/base/text.ts';
import { command, main } from './lib/cli/command.ts';
import { inputName, readInput } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { consensus, pollSchema } from './lib/protocols/council/ballot/consensus.ts';
import { type Envelope, type Output, outputFlag, selectOutput } from './lib/protocols/council/ballot/envelope.ts';

const SHAPE = 'Give {"options": [{"id", "text"}], "responses": [{"model", "text"}]}, or one such object a line.';

main(
  command('consensus', 'Read and count answers that you collected yourself.')
    .argument('<file>', 'options and responses as JSON or JSON Lines; - for stdin')
    .addOption(outputFlag())
    .action(async (file: string, { output }: { output: Output }) => {
      const text = await readInput(file);
      const records = parseRecords(text, inputName(file));
      if (records.length === 0) throw badInput(`${inputName(file)} holds no question.`, SHAPE);
      const envelopes = records.map(({ value, source }) => consensus(validate(pollSchema, value, source, SHAPE)));
      const shown = envelopes.map((envelope) => selectOutput(envelope, output));
      const [only] = shown;
      if (only && shown.length === 1 && !/\.(?:jsonl|ndjson)$/i.test(file)) print(only, () => describe(only));
      else printRaw(shown.map((envelope) => `${JSON.stringify(envelope)}\n`).join(''));
      if (envelopes.every(({ synthesized }) => synthesized.outcome === 'no_quorum')) process.exitCode = EXIT.noResult;
    }),
);

function describe({ synthesized, raw_votes = [] }: Partial<Envelope>): string {
  const rows = raw_votes.map(({ model, verdict, rationale }) =>
    [model, verdict ?? '(no choice)', rationale].map((cell) => clip(oneLine(cell), 80)),
  );
  return [synthesized && headline(synthesized), columns(rows, { indent: '  ' })].filter(Boolean).join('\n\n');
}

function headline({ outcome, choice, tally, agreement_ratio, degraded }: Envelope['synthesized']): string {
  if (outcome === 'no_quorum') return 'No quorum: fewer than two answers make a clear choice.';
  const verdict = { unanimous: `Unanimous: ${choice}`, majority: `Majority: ${choice}`, split: 'Split: no majority' };
  const counts = Object.entries(tally).map(([id, count]) => `${id} ${count}`);
  const caveat = degraded ? ' Not every answer makes a clear choice.' : '';
  return `${verdict[outcome]} (${counts.join(', ')}; ${Math.round(agreement_ratio * 100)}% agreement).${caveat}`;
}
