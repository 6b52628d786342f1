import type { AgentFailure, AgentOutcome, AgentStep } from '../../run/agent.ts';
import { agent, budget, type Flow, Halt, note } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { endsTurns } from '../../run/signals.ts';
import type { Framing } from './record.ts';

/** One agent step. Every brief opens with the problem, and "ship it" or "stop" withdraws the step even as it runs. */
export function ask<T>(name: string, framing: Framing, step: AgentStep<T>): Flow<AgentOutcome<T>> {
  const { problem, constraints, corrections, players, snapshot, timeout } = framing;
  return agent(name, {
    player: playerFor(players),
    workspace: { access: 'read', snapshot },
    timeout,
    until: endsTurns,
    ...step,
    material: {
      Problem: problem,
      "The user's later corrections, which outrank all else here": corrections,
      "The project's constraints": constraints,
      ...step.material,
    },
  });
}

/** The same, where a failure needs no explaining. */
export function* askFor<T>(name: string, framing: Framing, step: AgentStep<T>): Flow<T | undefined> {
  const outcome = yield* ask(name, framing, step);
  return outcome.ok ? outcome.value : undefined;
}

/** For what the run cannot go on without. Gives nothing only when a signal withdrew the step. */
export function* askOrHalt<T>(name: string, framing: Framing, step: AgentStep<T>, lack: string): Flow<T | undefined> {
  const outcome = yield* ask(name, framing, step);
  if (outcome.ok) return outcome.value;
  if (outcome.kind === 'withdrawn') return undefined;
  throw new Halt(`${lack} (${outcome.kind}: ${outcome.reason}).`, outcome.cure ?? 'Start the run again.');
}

/** Allows the calls that come before the preview, and says that they are not the whole run's. */
export function* budgetAhead(name: string, calls: number, purpose: string): Flow<void> {
  yield* note(`${name}-purpose`, `First, only to ${purpose}:`);
  yield* budget(name, calls);
}

export const failureText = ({ kind, reason, cure }: AgentFailure): string => `${kind}: ${reason} ${cure ?? ''}`.trim();
