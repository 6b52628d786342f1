// The clerk words and groups what code cannot. It sees the ballots unnamed, and code checks that it placed each once.
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled } from '../../base/schemas.ts';
import type { AgentStep } from '../../run/agent.ts';
import { json } from '../../run/brief/answers.ts';
import { agent, type Flow } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { citationLines, frameMaterial, letterOf } from './briefs.ts';
import { lastOf, margin, type Round, type Sitting, type Vote } from './record.ts';

const CLERK_TIMEOUT_S = 120;

export const ballotLetters = z.array(z.string().trim().toUpperCase()).min(1).describe('their letters');

const minutesSchema = z.object({
  risks: z.array(z.object({ risk: filled, ballots: ballotLetters })).describe('top risks that say the same, as one'),
  why: z.string().optional().describe('with a winner: the reason that carried it'),
  main_risk: z.string().optional().describe("with a winner: that option's gravest risk"),
  dissent: z.string().optional().describe('what in the dissent, earlier rounds included, nobody has answered'),
  fault_line: z
    .string()
    .optional()
    .describe('if they differ, even on how to carry out one choice: the one trade-off or fact that they differ on'),
  tie_breaker: z.string().optional().describe('on a split: the fact or test that would settle it'),
  next_action: z.string().optional().describe('one concrete step for the developer'),
  domain: z.string().optional().describe('one word, such as storage or auth'),
});

/** The risks' `ballots` are members' keys here. */
export type Minutes = z.infer<typeof minutesSchema>;

/** Null without a clerk, or if it fails: the report is plainer then, and the verdict stands. */
export function* takeMinutes(sitting: Sitting, rounds: readonly Round[]): Flow<Minutes | null> {
  const { votes, options, count } = lastOf(rounds);
  const counted = votes.filter((vote) => vote.counted);
  const risky = counted.filter(({ ballot }) => ballot?.top_risk);
  const earlier = rounds.slice(0, -1).map((round) => [`Round ${round.number}`, ballotsFor(sitting, round.votes)]);
  const minutes = yield* askClerk('clerk/minutes', sitting, counted, {
    task: 'council/minutes',
    values: { outcome: count.outcome, margin: margin(count) },
    material: {
      ...frameMaterial(sitting.frame, options),
      ...Object.fromEntries(earlier),
      'Final ballots': ballotsFor(sitting, counted),
      Winner: count.choice,
    },
    answer: json(minutesSchema, ({ risks }) => placementFaults(sitting, risky, risks)),
  });
  return (
    minutes && { ...minutes, risks: minutes.risks.map((risk) => ({ ...risk, ballots: keysOf(sitting, risk.ballots) })) }
  );
}

/** A member that answered takes the step; a seat if possible, which spares the host a subagent. */
export function* askClerk<T>(
  name: string,
  { members, settings, snapshot }: Sitting,
  votes: readonly Vote[],
  spec: Pick<AgentStep<T>, 'task' | 'values' | 'material' | 'answer'>,
): Flow<T | null> {
  const able = members.filter(({ key }) => votes.some((vote) => vote.member === key && !vote.failure));
  const clerk = able.find(({ seat }) => seat) ?? able[0];
  if (!settings.clerk || !clerk || votes.length < 2) return null;
  const seats = able.flatMap(({ seat }) => seat ?? []);
  const player = playerFor({ subagents: seats.length < able.length, seats }, clerk.seat);
  const timeout = settings.timeout ?? CLERK_TIMEOUT_S;
  const outcome = yield* agent(name, {
    ...spec,
    role: 'clerk',
    player,
    workspace: { access: 'read', snapshot },
    timeout,
  });
  return outcome.ok ? outcome.value : null;
}

export function ballotsFor(sitting: Sitting, votes: readonly Vote[]): object[] {
  const lettered = votes.flatMap((vote) => {
    const prose = vote.ballot?.position || vote.ballot?.reasoning ? undefined : vote.text;
    const shown = {
      ballot: letterOf(sitting, vote.member),
      ...vote.ballot,
      prose,
      citations: citationLines(vote) || undefined,
    };
    return vote.ballot ? [shown] : [];
  });
  return lettered.sort((a, b) => (a.ballot < b.ballot ? -1 : 1));
}

/** Each of these votes must stand in exactly one group, and no other may. */
export function placementFaults(
  sitting: Sitting,
  votes: readonly Vote[],
  groups: readonly { ballots: string[] }[],
): string[] {
  const wanted = votes.map(({ member }) => letterOf(sitting, member));
  const placed = groups.flatMap(({ ballots }) => ballots);
  return distinct([...wanted, ...placed]).flatMap((letter) => {
    const times = placed.filter((each) => each === letter).length;
    if (!wanted.includes(letter))
      return [`Ballot ${letter} is not one to place. Place ${wanted.join(', ') || 'none'}.`];
    return times === 1 ? [] : [`Ballot ${letter} is placed ${times} times. Place it exactly once.`];
  });
}

export const keysOf = (sitting: Sitting, letters: readonly string[]): string[] =>
  sitting.members.map(({ key }) => key).filter((key) => letters.includes(letterOf(sitting, key)));
