// An independent look at a fix. The critic reports topic by topic, and code draws the verdict from that.
import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Checked, evidence } from '../../run/brief/answers.ts';

/** Every critique covers `cause`: whether the fix removes it, or only hides the symptom. */
export const critiqueSchema = (topics: readonly string[]) =>
  z.object({
    findings: z
      .array(
        z.object({
          topic: oneOf<[string, ...string[]]>(['cause', ...topics]),
          result: oneOf(['ok', 'problem', 'not_checked']),
          note: filled.describe(
            'what you saw, in 30 words at most; for a problem, that first, then all that a fixer needs',
          ),
          evidence,
        }),
      )
      .describe('one for each topic'),
    caveat: z
      .string()
      .optional()
      .describe(
        "one sentence on all side effects that the user should know; it is shown in place of the fixer's trade-offs",
      ),
  });

export type Critique = Checked<z.infer<ReturnType<typeof critiqueSchema>>>;

export const topicFaults = ({ findings }: Critique, topics: readonly string[]): string[] =>
  ['cause', ...topics]
    .filter((topic) => !findings.some((finding) => finding.topic === topic))
    .map((topic) => `There is no finding on ${topic}. If you could not examine it, say "not_checked".`);

export const challengesOf = (critique: Critique | null): Critique['findings'] =>
  critique?.findings.filter(({ result }) => result === 'problem') ?? [];
