// What a member is asked in each of a review's two rounds.

import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { allNotFound } from '../../evidence/citation.ts';
import { type AgentFailure, failureOf } from '../../run/agent.ts';
import { evidence, json } from '../../run/brief/answers.ts';
import { answeredOnce, id } from '../../run/brief/fields.ts';
import { agent, all, type Flow } from '../../run/flow.ts';
import { voter } from '../../run/players.ts';
import { personaValues } from '../council/members.ts';
import type { Council, Member } from '../council/record.ts';
import type { Change } from './change.ts';
import { type Claim, claimSchema, type Finding, type Opinion, raisers } from './findings.ts';

const PARTS_AT_ONCE = 2;

/** One member's look at one part. */
export interface Look {
  member: string;
  part: number;
  text: string;
  claims: Claim[];
  failure?: AgentFailure;
}

/** What one member made of the others' findings. */
export interface Examination {
  member: string;
  text: string;
  opinions: (Opinion & { id: string })[];
  failure?: AgentFailure;
}

const findingsSchema = z.object({ findings: z.array(claimSchema).describe('empty if you found nothing') });

const opinionsSchema = z.object({
  opinions: z.array(z.object({ id, verdict: oneOf(['confirmed', 'refuted', 'unsure']), reason: filled, evidence })),
});

export function lookAtParts(council: Council, change: Change, member: Member): Flow<Look[]> {
  function* look(diff: string, at: number): Flow<Look> {
    const { frame, snapshot, settings } = council;
    const split = change.parts.length > 1;
    const outcome = yield* agent(`round-1/${member.key}${split ? `/part-${at + 1}` : ''}`, {
      role: 'councillor',
      task: 'council/review',
      values: { persona: personaValues(member), split: split && { part: at + 1, parts: change.parts.length } },
      material: {
        Intent: frame.question,
        Commits: change.commits,
        Criteria: frame.criteria,
        Constraints: frame.constraints,
        'All changed files': split && change.paths,
        Diff: diff,
      },
      answer: json(findingsSchema),
      player: voter(member.seat),
      workspace: { access: 'read', snapshot },
      timeout: settings.timeout,
    });
    const base = { member: member.key, part: at + 1, text: outcome.text };
    if (!outcome.ok) return { ...base, claims: [], failure: failureOf(outcome) };
    return { ...base, claims: outcome.value.findings.map((claim) => ({ ...claim, member: member.key })) };
  }
  return all(change.parts.map(look), PARTS_AT_ONCE);
}

/** Has a member confirm or refute each finding that one other member alone raised. */
export function* examine(council: Council, member: Member, findings: readonly Finding[]): Flow<Examination> {
  const lone = findings.filter((finding) => raisers(finding).length === 1 && !raisers(finding).includes(member.key));
  if (lone.length === 0) return { member: member.key, text: '', opinions: [] };
  const outcome = yield* agent(`round-2/${member.key}`, {
    role: 'councillor',
    task: 'council/examine',
    material: { Intent: council.frame.question, Findings: lone.map(shown) },
    answer: json(opinionsSchema, ({ opinions }) => answeredOnce(lone, opinions)),
    player: voter(member.seat),
    workspace: { access: 'read', snapshot: council.snapshot },
    timeout: council.settings.timeout,
  });
  const base = { member: member.key, text: outcome.text };
  if (!outcome.ok) return { ...base, opinions: [], failure: failureOf(outcome) };
  const sound = outcome.value.opinions.filter(
    ({ id, evidence: cited }) => lone.some((finding) => finding.id === id) && !allNotFound(cited),
  );
  return { ...base, opinions: sound.map((opinion) => ({ ...opinion, member: member.key })) };
}

function shown({ id, severity, place, claims: [{ quote, title, detail }] }: Finding): object {
  const { path, line, removed, excerpt } = place;
  return {
    id,
    severity,
    title,
    detail,
    path,
    line,
    removed_by_the_change: removed,
    quote,
    lines_around: excerpt?.text,
  };
}
