import { gist } from '../../report/gist.ts';
import { type Flow, note } from '../../run/flow.ts';
import { type Advice, adviceMaterial, takeAdvice } from './advice.ts';
import type { Design } from './design.ts';
import { feasibilityRound } from './feasibility.ts';
import type { PlanFrame } from './frame.ts';
import { riskRound } from './risk.ts';
import { riskNotes, type Stances } from './rules.ts';
import { locked, type Scope, scopeMaterial } from './scope.ts';
import type { RecordedRound, Stage } from './stage.ts';

/** The plan has a longer verdict in full. */
const MAX_ANNOUNCED = 400;

export interface Debate {
  frame: PlanFrame;
  scope: Scope;
  design: Design;
  /** What the debate changed in the design. */
  changed: string[];
  advice: Advice;
  standing: Stances;
  riskNotes: string[];
  rounds: RecordedRound[];
}

/** The rounds that follow the scope. The specialists' advice goes to the last of them. */
export function* debateDesign(given: Stage, frame: PlanFrame, scope: Scope): Flow<Debate> {
  const scoped = told(given, scopeMaterial(scope));
  const advice = yield* takeAdvice(scoped, frame);
  const advised = told(scoped, adviceMaterial(advice));

  const full = frame.mode === 'full';
  const second = yield* feasibilityRound(full ? scoped : advised, scope);
  yield* announce(2, second.round);
  const third = full ? yield* riskRound(advised, second) : undefined;
  if (third) yield* announce(3, third.round);

  return {
    frame,
    scope,
    advice,
    design: second.design,
    changed: second.changed,
    standing: (third ?? second).standing,
    riskNotes: frame.mode === 'lite' ? riskNotes(locked(scope), second.design, frame.brief) : [],
    rounds: [scope.round, second.round, ...(third ? [third.round] : [])],
  };
}

export function announce(number: number, { title, verdict, gaps }: RecordedRound): Flow<void> {
  const words = [`Round ${number}, ${title.toLowerCase()}:`, gist(verdict ?? 'held.', MAX_ANNOUNCED), ...gaps];
  return note(`round-${number}/verdict`, words.join(' '));
}

const told = (stage: Stage, material: object): Stage => ({ ...stage, context: { ...stage.context, ...material } });
