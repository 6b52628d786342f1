// What each protocol adds to an experience. People and repositories write these files too, so a stored experience is
// read through these schemas, and one that does not fit is still found by a search but counts for nothing more.
import * as z from 'zod';
import { oneOf } from '../base/schemas.ts';

const texts = z.array(z.string());

export const citedLinesSchema = z.lazy(() =>
  z.array(z.object({ path: z.string(), line: z.number().nullish(), quote: z.string() })),
);

/** Built on first use, since a command seldom meets more than one kind. */
const shape = <Fields extends z.ZodRawShape>(fields: () => Fields) =>
  z.lazy(() =>
    z.object({
      task_description: z.string(),
      tags: texts.optional(),
      /** The lines that it rests on. It is stale once one of them is gone. */
      cited: citedLinesSchema.optional(),
      ...fields(),
    }),
  );

export const councilSchema = shape(() => ({
  task_type: oneOf(['council']),
  domain: z.string().nullish(),
  /** The chosen option, spelled as in `votes`; null when none won. */
  verdict: z.string().nullable(),
  /** The chosen option in full. */
  verdict_text: z.string().nullish(),
  margin: z.string().optional(),
  round: z.number().optional(),
  agreed_by: texts.optional(),
  dissent: z.array(z.object({ seat: z.string(), choice: z.string().nullable(), reason: z.string() })).optional(),
  /** Each seat's last counted choice. */
  votes: z.record(z.string(), z.string().nullable()).optional(),
  changed_blind_leader: z.boolean().optional(),
}));

export const bugSchema = shape(() => ({
  task_type: oneOf(['bug']),
  /** The failure as it showed: the message, the stack, the failing test. */
  symptom: z.string().optional(),
  root_cause: z.string().nullish(),
  hypotheses: z.array(z.object({ claim: z.string(), result: z.string() })).optional(),
  failed_fixes: z.array(z.object({ summary: z.string(), why: z.string() })).optional(),
  fix: z
    .object({
      summary: z.string().optional(),
      files: texts.optional(),
      patch: z.string().optional(),
      reproducer: z.object({ command: z.string(), expect: z.string().nullish() }).nullish(),
      proof: z
        .looseObject({ verdict: z.string(), base_tree: z.string().optional(), fix_tree: z.string().optional() })
        .nullish(),
    })
    .nullish(),
  check_first: texts.optional(),
}));

export const planSchema = shape(() => ({
  task_type: oneOf(['plan']),
  feature: z.string(),
  mode: z.string(),
  status: z.string(),
  must_haves: texts,
  cut: texts.optional(),
  risks: texts.optional(),
  overridden: z.boolean().optional(),
}));

export const implementationSchema = shape(() => ({
  task_type: oneOf(['implementation']),
  feature: z.string(),
  must_haves: z.array(z.object({ id: z.string(), status: z.string() })),
  files: texts.optional(),
  stray_paths: texts.optional(),
  reworks: z.number().optional(),
}));

const deliberationSchema = shape(() => ({
  task_type: oneOf(['deliberation']),
  domain: z.string().nullish(),
  preset: z.string().optional(),
  verdict: z.string().nullable(),
  dissent: texts.optional(),
  reopen_if: texts.optional(),
}));

type Open<Schema extends z.ZodType> = z.infer<Schema> & Record<string, unknown>;

export type CouncilExperience = Open<typeof councilSchema>;
export type BugExperience = Open<typeof bugSchema>;
export type PlanExperience = Open<typeof planSchema>;
type ImplementationExperience = Open<typeof implementationSchema>;
export type DeliberationExperience = Open<typeof deliberationSchema>;

export type NewExperience =
  CouncilExperience | BugExperience | PlanExperience | ImplementationExperience | DeliberationExperience;
