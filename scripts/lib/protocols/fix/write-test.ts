// The call that writes a reproducer. Its files are read from the worktree, so words alone will do for an answer.
import * as z from 'zod';
import { clip } from '../../base/text.ts';
import { edit } from '../../change/edit.ts';
import { commandFaults, patternFaults } from '../../change/reproducer.ts';
import { lastJsonBlock, withoutLastBlock } from '../../evidence/json-block.ts';
import { isTestPath } from '../../proof/rules/paths.ts';
import { gist } from '../../report/gist.ts';
import { type AgentFailure, type AnswerFormat, failureOf } from '../../run/agent.ts';
import { shapeOf } from '../../run/brief/shape.ts';
import { action, type Flow } from '../../run/flow.ts';
import { findCommands } from '../../runners/find-commands.ts';
import { forBrief, stepFor } from './fix.ts';
import type { Fixer } from './ladder.ts';
import type { WithMemory } from './memory.ts';
import type { Setting } from './start.ts';

const MAX_NOTES = 2500;

const text = (meaning: string) => z.string().trim().min(1).optional().catch(undefined).describe(meaning);
const flag = (meaning: string) => z.boolean().optional().catch(undefined).describe(meaning);

const hintsSchema = z.object({
  command: text("runs your test alone, from the project's root; leave it out if you wrote none and found none"),
  expect: text('a regular expression for this very symptom in what the test prints'),
  suite: text("runs all tests, as TAP or JUnit XML if it can; only if the brief's suite is missing or cannot run"),
  flaky: flag('true if it fails only at times'),
  hangs: flag('true if the bug is that it never ends'),
});

type Hints = z.infer<typeof hintsSchema>;

/** A reproducer that code has not run yet: the tree that holds it, and its files there. */
export interface Draft extends Omit<Hints, 'command'> {
  repro: string;
  tree: string;
  files: string[];
  /** Where the user can read them. */
  folder?: string;
  /** What its author saw on the way. */
  notes?: string;
}

/** Why a test does not count. */
export interface Fault {
  reason: string;
  output?: string;
}

const answer: AnswerFormat<Hints> = {
  shape: () => shapeOf(hintsSchema),
  read(words, { folder }) {
    const block = lastJsonBlock(words);
    const hints = hintsSchema.safeParse('value' in block && block.value).data ?? {};
    const { command, suite, expect = '' } = hints;
    const faults = commandFaults({ command, suite }, folder);
    // A useless pattern is not worth another call.
    const value = { ...hints, expect: patternFaults(expect).length > 0 ? undefined : expect };
    return faults.length > 0 ? { faults } : { value };
  },
};

export function* writeTest(
  setting: WithMemory<Setting>,
  fixer: Fixer,
  folder: string,
  last?: Fault,
): Flow<{ failure: AgentFailure } | { draft?: Draft; touched: string[]; words: string }> {
  const { base } = setting;
  const { change, outcome } = yield* edit('reproducer', { base, folder, start: base }, () =>
    stepFor(setting, fixer, {
      role: 'investigator',
      task: 'fix/reproduce',
      values: { again: last !== undefined },
      material: {
        'Commands that you may run': { suite: setting.checks.suite, lint: setting.checks.lint },
        'What the failure must print': setting.expect,
        'Why the last test did not count': last && { reason: last.reason, output: forBrief(setting, last.output) },
      },
      answer,
    }),
  );
  if (!outcome.ok) return { failure: failureOf(outcome) };

  const { command, ...hints } = outcome.value;
  const { tree, touched } = change;
  const found = yield* action('tests', ({ project }) => findCommands(project, { tree, base }));
  const files = touched.filter((path) => isTestPath(path) || found.tests.includes(path));
  const repro = command ?? found.repro ?? (files.length > 0 ? setting.checks.suite : undefined);
  const notes = clip(withoutLastBlock(outcome.text), MAX_NOTES);
  return {
    draft: repro ? { ...hints, repro, tree, files, folder, notes } : undefined,
    touched,
    words: gist(outcome.text, 400),
  };
}
