import { loadConfig } from '../../base/config.ts';
import { likelyMatches, quoteMatches } from '../../blackboard/memory.ts';
import { action, all, budget, type Flow, note } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { emit, recall, snapshot as takeSnapshot } from '../../run/steps.ts';
import { conclude, concludeEmpty } from './conclude.ts';
import { announce, debateDesign } from './debate.ts';
import { decide } from './decide.ts';
import { type PlanFrame, frame as settleFrame } from './frame.ts';
import { plannedCalls } from './mode.ts';
import type { PlanRequest } from './request.ts';
import { savePlan } from './save.ts';
import { locked, scopeRound } from './scope.ts';
import { scout } from './scout.ts';
import type { Stage } from './stage.ts';

const HOST_ALONE = "The host's subagents take every role, so the code goes to no other vendor.";

interface PlanningInput {
  request: PlanRequest;
  seats?: string[];
  timeout?: number;
}

export const planning: Protocol<PlanningInput> = {
  name: 'planning',
  version: 1,
  phases: ['frame', 'scout', 'round', 'advice', 'decision', 'plan'],

  *flow(input): Flow<Conclusion> {
    const frame = yield* settleFrame(input.request);
    const bare = yield* setStage(frame, input);
    yield* budget('frame/calls', plannedCalls(frame.mode, frame));
    const stage = yield* scout(bare);

    const scope = yield* scopeRound(stage);
    yield* announce(1, scope.round);
    if (locked(scope).length === 0) return yield* concludeEmpty(frame, scope);
    const debate = yield* debateDesign(stage, frame, scope);

    const decision = yield* decide(debate);
    if (decision.status === 'rejected') return yield* conclude(debate, decision, null);
    const saved = yield* savePlan(debate, decision);
    const override = decision.status === 'user_override';
    yield* emit('plan/approved', 'plan_approved', { plan: frame.feature, mode: frame.mode, override });
    return yield* conclude(debate, decision, saved);
  },
};

function* setStage({ feature, brief, mode }: PlanFrame, { seats, timeout }: PlanningInput): Flow<Stage> {
  const memory = yield* recall('frame/memory', { skill: 'planning', task: `${feature}: ${brief}` });
  const [players, snapshot, team] = yield* all([
    findPlayers('frame/cast', { seats, outsiders: mode !== 'lite' }),
    takeSnapshot('frame/snapshot'),
    action('frame/team', ({ project }) => loadConfig(project).team ?? null),
  ]);
  // Where seats were looked for, the players has said who sees the code.
  if (mode === 'lite' && players.seats.length === 0) yield* note('frame/readers', HOST_ALONE);
  const context = {
    Feature: { name: feature, debate_mode: mode, team: team ?? 'not stated; assume one developer with coding agents' },
    Brief: brief,
    Constraints: memory.constraints,
    'Related work in this project': quoteMatches(likelyMatches(memory)),
  };
  return { players, snapshot, mode, timeout, context };
}
