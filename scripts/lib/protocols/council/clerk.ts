// The clerk words and groups what code cannot. It sees the ballots unnamed, and code checks that it placed each once.
import * as z from 'zod';
import { distinct } from '../../base/lists.ts';
import { filled } from '../../base/schemas.ts';
import type { AgentStep } from '../../run/agent.ts';
import { json } from '../../run/brief/answers.ts';
import { agent, type Flow } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { makeOptions, matchOption, type Option } from './ballot/options.ts';
import { citationLines, frameMaterial, letterOf } from './briefs.ts';
import { type Council, lastOf, margin, type Round, type Vote } from './record.ts';

const CLERK_TIMEOUT_S = 120;

const ballotLetters = z.array(z.string().trim().toUpperCase()).min(1).describe('their letters');

const positionsSchema = z.object({
  positions: z.array(z.object({ label: filled.max(120).describe('a few words'), ballots: ballotLetters })),
});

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
export function* takeMinutes(council: Council, rounds: readonly Round[]): Flow<Minutes | null> {
  const { votes, options, count } = lastOf(rounds);
  const counted = votes.filter((vote) => vote.counted);
  const risky = counted.filter(({ ballot }) => ballot?.top_risk);
  const earlier = rounds.slice(0, -1).map((round) => [`Round ${round.number}`, ballotsFor(council, round.votes)]);
  const minutes = yield* askClerk('clerk/minutes', council, counted, {
    task: 'council/minutes',
    values: { outcome: count.outcome, margin: margin(count) },
    material: {
      ...frameMaterial(council.frame, options),
      ...Object.fromEntries(earlier),
      'Final ballots': ballotsFor(council, counted),
      Winner: count.choice,
    },
    answer: json(minutesSchema, ({ risks }) => placementFaults(council, risky, risks)),
  });
  return (
    minutes && { ...minutes, risks: minutes.risks.map((risk) => ({ ...risk, ballots: keysOf(council, risk.ballots) })) }
  );
}

/** For an open question: gives each ballot the option that the clerk groups it under, or else its own label. */
export function* groupPositions(
  name: string,
  council: Council,
  given: readonly Vote[],
  known: readonly Option[],
): Flow<Pick<Round, 'options' | 'votes' | 'grouped'>> {
  const ballots = given.filter(({ choice }) => choice !== null);
  const plain = adopt(given, known, ({ choice }) => choice);
  if (plain.options.length <= Math.max(1, known.length)) return { ...plain, grouped: true };

  const answer = yield* askClerk(name, council, ballots, {
    task: 'council/positions',
    material: { ...frameMaterial(council.frame, known), Ballots: ballotsFor(council, ballots) },
    answer: json(positionsSchema, ({ positions }) => placementFaults(council, ballots, positions)),
  });
  if (!answer) return { ...plain, grouped: false };
  const labelOf = ({ member }: Vote): string | null =>
    answer.positions.find((position) => keysOf(council, position.ballots).includes(member))?.label ?? null;
  return { ...adopt(given, known, labelOf), grouped: true };
}

/** Known options keep their ids. */
function adopt(
  given: readonly Vote[],
  known: readonly Option[],
  labelOf: (vote: Vote) => string | null,
): Pick<Round, 'options' | 'votes'> {
  const options = [...known];
  const optionFor = (label: string): Option => {
    const option =
      matchOption(label, options) ?? (makeOptions([...options.map(({ id }) => id), label]).at(-1) as Option);
    if (!options.includes(option)) options.push(option);
    return option;
  };
  const votes = given.map((vote) => {
    const label = labelOf(vote);
    return { ...vote, choice: label === null ? null : optionFor(label).id };
  });
  return { options, votes };
}

/** A member that answered takes the step; a seat if possible, which spares the host a subagent. */
function* askClerk<T>(
  name: string,
  { members, settings, snapshot }: Council,
  votes: readonly Vote[],
  spec: Pick<AgentStep<T>, 'task' | 'values' | 'material' | 'answer'>,
): Flow<T | null> {
  const able = members.filter(({ key }) => votes.some((vote) => vote.member === key && !vote.failure));
  const clerk = able.find(({ seat }) => seat) ?? able[0];
  if (!settings.clerk || !clerk || votes.length < 2) return null;
  const seats = able.flatMap(({ seat }) => seat ?? []);
  const player = playerFor({ subagents: seats.length < able.length, seats }, clerk.seat);
  const timeout = settings.timeout ?? CLERK_TIMEOUT_S;
  const workspace = { access: 'read', snapshot } as const;
  const outcome = yield* agent(name, { ...spec, role: 'clerk', player, workspace, timeout });
  return outcome.ok ? outcome.value : null;
}

function ballotsFor(council: Council, votes: readonly Vote[]): object[] {
  const lettered = votes.flatMap((vote) => {
    const prose = vote.ballot?.position || vote.ballot?.reasoning ? undefined : vote.text;
    const shown = {
      ballot: letterOf(council, vote.member),
      ...vote.ballot,
      prose,
      citations: citationLines(vote) || undefined,
    };
    return vote.ballot ? [shown] : [];
  });
  return lettered.sort((a, b) => (a.ballot < b.ballot ? -1 : 1));
}

/** Each of these votes must stand in exactly one group, and no other may. */
function placementFaults(council: Council, votes: readonly Vote[], groups: readonly { ballots: string[] }[]): string[] {
  const wanted = votes.map(({ member }) => letterOf(council, member));
  const placed = groups.flatMap(({ ballots }) => ballots);
  return distinct([...wanted, ...placed]).flatMap((letter) => {
    const times = placed.filter((each) => each === letter).length;
    if (!wanted.includes(letter))
      return [`Ballot ${letter} is not one to place. Place ${wanted.join(', ') || 'none'}.`];
    return times === 1 ? [] : [`Ballot ${letter} is placed ${times} times. Place it exactly once.`];
  });
}

const keysOf = (council: Council, letters: readonly string[]): string[] =>
  council.members.map(({ key }) => key).filter((key) => letters.includes(letterOf(council, key)));
