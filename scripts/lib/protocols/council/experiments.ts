// Where members differ on something checkable, code runs the check. Predictions are stated first, and code holds them.
import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import { oneLine } from '../../base/text.ts';
import type { CommandResult } from '../../proof/types.ts';
import { action, all, approval, type Flow } from '../../run/flow.ts';
import { matchOption } from './ballot/options.ts';
import { answered, nameOf, type Round, type Sitting } from './record.ts';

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

/** Asks for each of a round's proposals, and runs the approved ones, each in a throwaway worktree. */
export function* runExperiments(sitting: Sitting, round: Round, earlier: readonly Experiment[]): Flow<Experiment[]> {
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
  return yield* all(fresh.map((each) => runOne(`experiment-${round.number}/${each.proposer}`, sitting, each)));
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

function* runOne(name: string, sitting: Sitting, experiment: Experiment): Flow<Experiment> {
  const { proposer, question, command, predictions } = experiment;
  const why = [
    `${nameOf(sitting, proposer)} proposes an experiment: ${oneLine(question)}`,
    ...predictions.map((each) => `If ${oneLine(each.choice)} is right, it ${predictionText(each)}.`),
    `It would run with your permissions, in a throwaway worktree, for ${TIMEOUT_S} s at most.`,
  ].join('\n');
  if (!(yield* approval(`${name}/approve`, { why, commands: [command], optional: true }))) return experiment;

  const result = yield* action(`${name}/run`, async ({ project, run, abort }) => {
    const { runCommands } = await import('../../proof/run-commands.ts');
    const { tree } = sitting.snapshot;
    const request = {
      holder: `${run}-${proposer}`,
      tree,
      commands: [command],
      timeoutMs: TIMEOUT_S * 1000,
      signal: abort,
    };
    return (await runCommands(project, request))[0] ?? null;
  });
  const judged =
    result?.ended === 'exited' && predictions.map((each) => ({ ...each, held: predictionHolds(each, result) }));
  return { ...experiment, result, predictions: judged || predictions };
}
