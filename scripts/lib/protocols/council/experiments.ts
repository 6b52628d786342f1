// Where members differ on something checkable, code runs the check. Predictions are stated first, and code holds them.
import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import { oneLine } from '../../base/text.ts';
import { approveCommands } from '../../change/approve.ts';
import type { CommandResult } from '../../proof/types.ts';
import { action, all, type Flow } from '../../run/flow.ts';
import { matchOption } from './ballot/options.ts';
import { answered, type Council, lastOf, nameOf, type Round } from './record.ts';

const TIMEOUT_S = 120;
const MAX_COMMAND_LENGTH = 4000;

const exitCode = z.union([z.number().int(), z.string().regex(/^\d+$/).transform(Number)]);

const predictionSchema = z
  .object({ choice: filled, exit_code: exitCode.nullish(), output_contains: filled.nullish() })
  .refine(({ exit_code, output_contains }) => typeof exit_code === 'number' || output_contains);

const proposalSchema = z.object({
  question: filled.catch('What does this command show?'),
  command: filled.max(MAX_COMMAND_LENGTH),
  predictions: z.array(predictionSchema).min(1),
});

type Prediction = z.infer<typeof predictionSchema>;

export interface Experiment {
  proposer: string;
  question: string;
  command: string;
  /** `held` is set once the command has run to its end. */
  predictions: (Prediction & { held?: boolean })[];
  /** Null if the user declined it. */
  result: CommandResult | null;
}

/** Asks for each of the last round's proposals, and runs the approved ones, each in a throwaway worktree. */
export function* runExperiments(council: Council, rounds: readonly Round[]): Flow<Experiment[]> {
  const [round, earlier] = [lastOf(rounds), rounds.flatMap(({ experiments }) => experiments)];
  const proposals = answered(round).flatMap(({ member, ballot, counted }) => {
    const proposal = counted && proposalSchema.safeParse(ballot?.experiment).data;
    if (!proposal) return [];
    const predictions = proposal.predictions.map((each) => ({
      ...each,
      choice: matchOption(each.choice, round.options)?.id ?? each.choice,
    }));
    return [{ ...proposal, predictions, proposer: member, result: null }];
  });
  const fresh = proposals.filter(
    ({ command }, at) => ![...earlier, ...proposals.slice(0, at)].some((other) => other.command === command),
  );
  return yield* all(fresh.map((each) => runOne(`experiment-${round.number}/${each.proposer}`, council, each)));
}

function predictionHolds({ exit_code, output_contains }: Prediction, { code, output }: CommandResult): boolean {
  return (exit_code ?? code) === code && output.includes(output_contains ?? '');
}

export const predictionText = ({ exit_code, output_contains }: Prediction): string =>
  [
    typeof exit_code === 'number' && `exits ${exit_code}`,
    output_contains && `prints ${JSON.stringify(output_contains)}`,
  ]
    .filter(Boolean)
    .join(' and ');

function* runOne(name: string, council: Council, experiment: Experiment): Flow<Experiment> {
  const { proposer, question, command, predictions } = experiment;
  const why = [
    `${nameOf(council, proposer)} proposes an experiment: ${oneLine(question)}`,
    ...predictions.map((each) => `If ${oneLine(each.choice)} is right, it ${predictionText(each)}.`),
    `It would run with your permissions, in a throwaway worktree, for ${TIMEOUT_S} s at most.`,
  ].join('\n');
  const approved = yield* approveCommands(`${name}/approve`, why, { experiment: command }, { optional: true });
  if (!approved) return experiment;

  const result = yield* action(`${name}/run`, async (context) => {
    const { runOn } = await import('../../change/commands.ts');
    return (await runOn(context, { timeout: TIMEOUT_S }, council.snapshot.tree, [approved.experiment]))[0] ?? null;
  });
  const judged =
    result?.ended === 'exited' && predictions.map((each) => ({ ...each, held: predictionHolds(each, result) }));
  return { ...experiment, result, predictions: judged || predictions };
}
