import type { DeliberationExperience } from '../../../blackboard/shapes.ts';
import { foundLines } from '../../../evidence/citation.ts';
import { type Decision, groundsOf } from '../../../report/decision.ts';
import { answered, type Deliberation } from '../record.ts';
import { confidenceInWords } from '../rules/claims.ts';
import { openPoints } from '../rules/ledger.ts';
import { dissentersOf } from '../rules/lineup.ts';
import { ADVOCATE } from '../rules/names.ts';
import type { Final } from './write.ts';

export function decisionOf(state: Deliberation, final: Final): Decision {
  const { problem, criteria = [], constraints, corrections, turns } = state;
  const last = turns.findLast(({ synthesis }) => synthesis);
  const others = [ADVOCATE, ...(last ? dissentersOf(last) : [])];
  const chosen = final.options.find((option) => option.chosen)?.name;
  const options = final.options.map(({ name, pros, cons }) => ({ name, pros, cons }));
  const upheld = final.claims.filter(({ verdict }) => verdict !== 'retracted');
  return {
    context: problem,
    drivers: [...criteria.map(({ text }) => text), ...constraints, ...corrections],
    options: chosen ? options : [{ name: final.headline, pros: [], cons: [] }, ...options],
    chosen: chosen ?? final.headline,
    because: final.answer,
    deciders: (last ? answered(last) : []).map(({ role }) => role.name).filter((name) => !others.includes(name)),
    standing: `confidence ${final.confidence} (${confidenceInWords(final.confidence)})`,
    risks: openPoints(turns).map(({ text }) => text),
    evidence: foundLines(upheld.flatMap(({ evidence }) => evidence)),
    dissent: final.minority.map(({ who, position }) => `${who}: ${position}`),
    reopenIf: final.minority.map(({ right_if }) => right_if),
  };
}

export function experienceOf(state: Deliberation, final: Final): DeliberationExperience {
  const decision = decisionOf(state, final);
  return {
    task_type: 'deliberation',
    task_description: state.problem,
    domain: state.domain,
    preset: state.preset.name,
    verdict: final.headline,
    dissent: decision.dissent,
    reopen_if: decision.reopenIf,
    ...groundsOf(decision),
  };
}
