// What code decides from the debaters' answers. No model's summary enters here.

import { distinctBy } from '../../base/lists.ts';
import { slug } from '../../base/text.ts';
import type { Confidence, Size } from './design.ts';
import { type Design, taskWording } from './design.ts';
import { type Mode, riskWordsIn } from './mode.ts';

const MOST_BACKEND_TASKS = 5;

export type ScopeStatus = 'locked' | 'deferred' | 'rejected' | 'unresolved';
export type RiskOutcome = 'accepted' | 'mitigated' | 'refuted' | 'unresolved';
type Stance<Word> = { stance: Word } | undefined;

/** Where the debate stands after its last round. */
export interface Assessment {
  confidence: { manager?: Confidence; architect?: Confidence; advocate?: Confidence };
  /** The advocate's reason, if it says kill. */
  kill: string | null;
  /** Whether the case against building got a sound answer. Only round 3 makes that case. */
  caseAnswered?: boolean;
  unresolved: string[];
  accepted: string[];
  /** The mitigations that were promised. */
  conditions: string[];
  killCriteria: string[];
}

/** A must-have is locked if nobody objects, and cut if its proposer gives it up. */
export function scopeStatus(
  answers: readonly Stance<string>[],
  reply?: Stance<'keep' | 'defer' | 'reject'>,
): ScopeStatus {
  if (answers.every((answer) => !answer || answer.stance === 'keep')) return 'locked';
  return ({ keep: 'unresolved', defer: 'deferred', reject: 'rejected' } as const)[reply?.stance ?? 'keep'];
}

/** Each once, whatever its case and punctuation, and none that is a must-have itself. */
export function mergedExclusions(
  exclusions: readonly string[],
  mustHaves: readonly { requirement: string }[],
): string[] {
  const bare = (words: string): string => slug(words, words.length) || words;
  const wanted = mustHaves.map(({ requirement }) => bare(requirement));
  return distinctBy(exclusions, bare).filter((exclusion) => !wanted.includes(bare(exclusion)));
}

export function riskOutcome(
  replies: readonly Stance<'accept' | 'reject' | 'mitigate'>[],
  satisfied: boolean,
): RiskOutcome {
  const stances = replies.flatMap((reply) => reply?.stance ?? []);
  if (!satisfied || stances.length === 0) return 'unresolved';
  if (stances.includes('mitigate')) return 'mitigated';
  return stances.includes('accept') ? 'accepted' : 'refuted';
}

/** Why code cannot approve the plan; empty if it can. A debater who was not heard has agreed to nothing. */
export function obstacles(mode: Mode, assessment: Assessment, gaps: readonly string[]): string[] {
  const open = [...assessment.unresolved.map((claim) => `Unresolved: ${claim}`), ...gaps];
  if (mode === 'lite') return open;
  const { confidence, kill, caseAnswered } = assessment;
  const confident = (given?: Confidence): boolean => given === 'high' || given === 'medium';
  return [
    kill !== null && `The devil's advocate says kill: ${kill}`,
    confidence.advocate === 'low' && "The devil's advocate has low confidence.",
    Object.values(confidence).filter(confident).length < 2 && 'Fewer than two roles have at least medium confidence.',
    mode === 'full' && !caseAnswered && 'The case against building it got no sound answer.',
    ...open,
  ].filter((obstacle) => obstacle !== false);
}

/** Lite has no advocate, so code points to what one would have asked about. */
export function riskNotes(
  mustHaves: readonly { id: string; requirement: string; size?: Size }[],
  { tasks, data_changes }: Pick<Design, 'tasks' | 'data_changes'>,
  brief: string,
): string[] {
  const isLarge = (size?: Size): boolean => size === 'L' || size === 'XL';
  const large = mustHaves.filter(
    ({ id, size }) => isLarge(size) || tasks.some((task) => isLarge(task.size) && task.serves.join() === id),
  );
  const said = [brief, ...mustHaves.map((item) => item.requirement), ...tasks.map(taskWording)];
  const words = riskWordsIn(said.join(' '));
  const migrates = words.includes('migration') || data_changes.some(({ kind }) => kind === 'migration');
  const backend = tasks.filter(({ layer }) => layer === 'backend').length;
  return [
    ...large.map(({ id }) => `${id} is of size L or more. See whether a part of it could ship first.`),
    words.includes('auth') && 'It touches auth. Have someone check who can reach each new path.',
    words.some((word) => word === 'payment' || word === 'billing') &&
      'It touches payments. Test retries, double charges and refunds.',
    migrates && 'It migrates data. Rehearse that on a copy, and know the way back.',
    backend > MOST_BACKEND_TASKS && `It has ${backend} backend tasks, which is more than a lite debate examines well.`,
    ...data_changes.map(
      ({ kind, change }) => kind === 'new_table' && `It adds a table, which is hard to take back: ${change}`,
    ),
  ].filter((note) => note !== false);
}
