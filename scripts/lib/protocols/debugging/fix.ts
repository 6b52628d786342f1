// The Fix phase: a fixer's edit, and its account of it.
import * as z from 'zod';
import type { Project } from '../../base/places.mjs';
import { filled, oneOf } from '../../base/schemas.ts';
import { type Change, edit, linesIn, sourceDiff } from '../../change/edit.ts';
import { NOTHING_RUN } from '../../change/verify.ts';
import { isAmong } from '../../change/worktree.ts';
import { jsonBlocks } from '../../evidence/json-block.ts';
import { gist } from '../../report/gist.ts';
import { type AgentFailure, type AnswerFormat, failureOf } from '../../run/agent.ts';
import { json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import type { Flow } from '../../run/flow.ts';
import { emit } from '../../run/steps.ts';
import { type Attempt, editTaskOf, type Fix, type FixTask, taskMaterial } from './attempt.ts';
import { aboutCase } from './case.ts';
import { evidenceLevel } from './diagnosis.ts';
import { scoreFix } from './scorecard.ts';

const accountSchema = z.object({
  outcome: oneOf(['changed', 'cannot']).describe('cannot: you found no honest fix, and left no edit'),
  summary: filled.describe(
    'one sentence on the whole change as it now stands, not its cause or its tests; or why you cannot',
  ),
  files: texts('each file that you changed'),
  trade_offs: z.string().optional().describe('one sentence on what else it changes or costs, if only "Nothing"'),
  prevention: z.string().optional().describe('a test, type or check that would stop this kind of bug'),
  size_reason: z.string().optional().describe('for a large fix: why no smaller one will do'),
  user_check: z.string().optional().describe('with no reproducer: the one check that only the user can make'),
});

export type Account = z.infer<typeof accountSchema>;

/** `kept` is a fix to examine again, in place of a new one. */
export function* makeFix(task: FixTask, kept?: Fix): Flow<Attempt<never>> {
  const { bug, gate, diagnosis, earlier, folder, maxLines, continues, tidying } = task;
  const found = { skill: bug.skill, iteration: earlier.length + 1, evidence: evidenceLevel(diagnosis) };
  if (!tidying) yield* emit('event', 'issue_found', found);
  if (kept) return unchecked(task, kept);

  const { change, outcome } = yield* edit('fixer', editTaskOf(task), (changeSoFar) =>
    aboutCase(bug, {
      role: 'fixer',
      task: 'debug/fix',
      values: {
        inPlace: !folder && !bug.players,
        bySeat: bug.players !== undefined,
        reproduced: gate.reproducer !== null,
        again: !tidying && (earlier.length > 0 || !!bug.from?.edited?.length),
        tidying,
        maxLines,
      },
      material: taskMaterial(task),
      answer: accountFormat(task, changeSoFar),
      continues,
    }),
  );
  if (outcome.ok) return unchecked(task, { ...change, account: outcome.value, seat: outcome.seat ?? undefined });
  return unchecked(task, { ...change, account: null }, failureOf(outcome));
}

const unchecked = ({ diagnosis }: FixTask, fix: Fix, failure?: AgentFailure): Attempt<never> => ({
  diagnosis,
  fix,
  checks: null,
  critique: null,
  scorecard: scoreFix(NOTHING_RUN, null),
  verdict: fix.account?.outcome === 'changed' ? 'unproven' : 'failed',
  failure,
});

/** A user's own seat answers in free text, so its account is then read from its files. */
function accountFormat(task: FixTask, changeSoFar: (project: Project) => Promise<Change>): AnswerFormat<Account> {
  const format = json(accountSchema, async (account, { project }) =>
    account.outcome === 'cannot' ? [] : accountFaults(project, task, account, await changeSoFar(project)),
  );
  const read: typeof format.read = async (text, context) => {
    if (!task.bug.players || jsonBlocks(text).some((block) => 'outcome' in Object(block)))
      return format.read(text, context);
    const { touched: files } = await changeSoFar(context.project);
    const account = {
      outcome: files.length > 0 ? 'changed' : 'cannot',
      summary: gist(text, 400) || 'It gave no summary.',
      files,
    };
    return format.read(JSON.stringify(account), context);
  };
  return { ...format, read };
}

async function accountFaults(project: Project, task: FixTask, account: Account, change: Change): Promise<string[]> {
  if (!change.touched.some((path) => isAmong(account.files, path))) {
    return ['None of the files that you list has changed; edits to the frozen reproducer do not count. Make the fix.'];
  }
  if (task.earlier.some(({ checks, verdict, fix }) => checks && verdict === 'failed' && fix.id === change.id)) {
    return ['This very diff has failed already. Make another, or answer "cannot".'];
  }
  if (!task.maxLines || account.size_reason) return [];
  const lines = linesIn(await sourceDiff(project, change));
  return lines > task.maxLines ? [`The fix changes ${lines} lines. Make it smaller, or give a size_reason.`] : [];
}
