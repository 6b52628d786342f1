import { loadConfig } from '../../base/config.ts';
import { likelyMatches } from '../../blackboard/likely-matches.ts';
import { quoteMatches } from '../../blackboard/memory.ts';
import { action, all, budget, type Flow, note, within } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall, snapshot as takeSnapshot } from '../../run/steps.ts';
import { adviceMaterial, scout, takeAdvice } from './advisers.ts';
import { conclude, concludeEmpty } from './conclude.ts';
import { debateOf, round } from './debate.ts';
import { decide } from './decide.ts';
import { feasibilityRound } from './feasibility.ts';
import { fitOf } from './fit.ts';
import { type PlanFrame, frame as settleFrame } from './frame.ts';
import { likelyCalls, plannedCalls } from './mode.ts';
import type { PlanRequest } from './request.ts';
import { type RevisionInput, revisionRun } from './revise.ts';
import { riskRound } from './risk.ts';
import { type RoleContext, withMaterial } from './roles.ts';
import { savePlan } from './save.ts';
import { locked, scopeMaterial, scopeRound } from './scope.ts';

const HOST_ALONE = "The host's subagents take every role, so the code goes to no other vendor.";

interface PlanningInput {
  request: PlanRequest;
  seats?: string[];
  timeout?: number;
}

export const planning: Protocol<PlanningInput | RevisionInput> = {
  name: 'planning',
  version: 2,
  phases: ['frame', 'scout', 'round', 'advice', 'decision', 'plan', 'revision'],

  *flow(input): Flow<Conclusion> {
    if ('file' in input) return yield* within('revision', revisionRun(input));
    const frame = yield* settleFrame(input.request);
    const scouted = yield* scout(yield* prepareRoles(frame, input));

    const scope = yield* round(1, scopeRound(scouted));
    if (locked(scope).length === 0) return yield* concludeEmpty(frame, scope);
    const scoped = withMaterial(scouted, scopeMaterial(scope));

    // The specialists' advice goes to the last round, so in full mode round 2 need not wait for it.
    const full = frame.mode === 'full';
    const early = full ? yield* all([takeAdvice(scoped, frame), round(2, feasibilityRound(scoped, scope))]) : undefined;
    const advice = early?.[0] ?? (yield* takeAdvice(scoped, frame));
    const advised = withMaterial(scoped, adviceMaterial(advice));
    const feasibility = early?.[1] ?? (yield* round(2, feasibilityRound(advised, scope)));
    const risk = full ? yield* round(3, riskRound(advised, feasibility)) : undefined;
    const debate = debateOf({ frame, scope, advice }, feasibility, risk);

    const decision = yield* decide(debate);
    const plan = decision.status === 'rejected' ? null : yield* savePlan(debate, decision);
    return yield* conclude(debate, decision, plan);
  },
};

function* prepareRoles(frame: PlanFrame, { seats, timeout }: PlanningInput): Flow<RoleContext> {
  const { feature, brief, mode } = frame;
  const memory = yield* recall('frame/memory', { skill: 'planning', task: `${feature}: ${brief}` });
  const [players, snapshot, team] = yield* all([
    findPlayers('frame/cast', { seats, outsiders: mode !== 'lite' }),
    takeSnapshot('frame/snapshot'),
    action('frame/team', ({ project }) => loadConfig(project).team ?? null),
  ]);
  // Where seats were looked for, a note has said who sees the code.
  if (mode === 'lite' && players.seats.length === 0) yield* note('frame/readers', HOST_ALONE);
  yield* budget('frame/calls', plannedCalls(mode, frame), likelyCalls(mode, frame));
  const fit = yield* action('frame/fit', ({ project }) => fitOf(project, snapshot.tree, brief));
  const material = {
    Feature: { name: feature, debate_mode: mode, team: team ?? 'not stated; assume one developer with coding agents' },
    Brief: brief,
    Constraints: memory.constraints,
    'Related work in this project': quoteMatches(likelyMatches(memory)),
  };
  return { players, snapshot, mode, fit, timeout, material };
}
