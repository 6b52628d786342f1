import { clip, oneLine } from '../../../base/text.ts';
import { appendix, facts, list, type Report, type Section, section } from '../../../report/document.ts';
import { isConfirmed } from '../diagnosis.ts';
import { confirmationsOf, type Incident, remainingAttempt } from '../incident.ts';
import {
  checkBlocks,
  critiqueBlocks,
  fixBlocks,
  gateBlocks,
  historyTable,
  researchTable,
  scorecardTable,
  treeBlocks,
} from './parts.ts';
import { type Locations, verdictOf } from './verdict.ts';

export const incidentReport = (incident: Incident, locations: Locations): Report => ({
  kind: incident.kind,
  subject: clip(oneLine(incident.bug.problem), 300),
  verdict: verdictOf(incident, locations),
  sections: sectionsOf(incident, locations),
});

function sectionsOf(incident: Incident, { patch }: Locations): Section[] {
  const { diagnosis, gate, attempts, stop, sections = [] } = incident;
  const remaining = remainingAttempt(incident);
  const { checks, critique, scorecard } = attempts.at(-1) ?? {};
  const { chain = [], support = [], research = [] } = diagnosis ?? {};
  const seen = confirmationsOf(incident);
  const details = support.map((each) => {
    const unrun = each.kind === 'experiment' || each.kind === 'log' ? ', which code did not run' : '';
    return `From ${each.kind}${isConfirmed(each, seen) ? ', which code confirmed' : unrun}: ${each.finding}`;
  });
  const change = facts({
    Patch: patch && `\`${patch}\``,
    // Where the critic has no caveat, they stand in the verdict.
    "The fixer's trade-offs (assumed)": remaining?.critique?.caveat && remaining.fix.account?.trade_offs,
  });
  return [
    ...section('Scorecard', checks && scorecard && scorecardTable(scorecard)),
    ...section('Why (assumed)', list(chain, true)),
    ...section('Details (assumed)', list(details)),
    ...section('Causal tree (assumed)', ...(diagnosis ? treeBlocks(diagnosis) : [])),
    ...sections,
    ...section('The change', change, ...(remaining ? fixBlocks(remaining.fix) : [])),
    ...section('Critique (assumed)', ...(critique ? critiqueBlocks(critique) : [])),
    ...section('Research (assumed)', researchTable(research)),
    ...section('History', !stop && historyTable(attempts.slice(0, -1))),
    ...section('Gaps (unknown)', list(gapsOf(incident))),
    ...appendix('Reproduction', ...(gate && !checks?.proof ? gateBlocks(gate) : [])),
    ...appendix('Proof', ...(checks ? checkBlocks(checks) : [])),
  ];
}

function gapsOf({ diagnosis, attempts }: Incident): string[] {
  const { fix, failure } = attempts.at(-1) ?? {};
  return [
    ...(diagnosis?.gaps ?? []),
    ...(fix?.account && !fix.account.trade_offs ? ['The fixer named no trade-offs.'] : []),
    ...(failure ? [`A role gave no answer: ${failure.reason}.`] : []),
  ];
}
