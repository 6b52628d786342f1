import { distinctBy } from '../../../base/lists.ts';
import { duration, oneLine, plural } from '../../../base/text.ts';
import {
  appendix,
  type Block,
  blocks,
  exhibits,
  facts,
  list,
  prose,
  type Report,
  type Section,
  section,
  table,
  text,
} from '../../../report/document.ts';
import { gist } from '../../../report/gist.ts';
import type { Spending } from '../../../run/store/history.ts';
import { unmetCriteria } from '../modifiers/judge.ts';
import { agentsHeard, type Deliberation, latest, type StopReason, uses } from '../record.ts';
import { confidenceInWords, type RuledClaim } from '../rules/claims.ts';
import { openPointLines } from '../rules/ledger.ts';
import { claimTable, criteriaTable, gateTable, goalTable, passTable, planTable, turnTable, turnTree } from './parts.ts';
import type { Final } from './write.ts';

const STOP_REASONS: Record<StopReason, string> = {
  converged: 'it converged',
  accepted: 'the judge found every criterion met',
  stalled: 'two turns brought nothing new',
  turn_limit: 'it had used all its turns',
  call_limit: 'it ran out of model calls',
  failed: 'a turn gave no synthesis',
  shipped: 'you said to ship it',
  stopped: 'you said to stop',
};

const MAX_REASON = 240;
/** A host has just written the problem, often with a page of facts, and need not read it again. */
const MAX_SUBJECT = 200;

/** FINAL.md: the deliverable, without the workings. */
export const deliverable = (state: Deliberation, final: Final): Report => ({
  kind: 'CDO',
  subject: state.problem,
  verdict: { headline: final.headline, tone: 'plain', blocks: blocks(list(warningsOf(state, final))) },
  sections: [
    ...section('Answer', prose(final.answer), prose(final.details)),
    ...section('Confidence', text(confidenceText(final)), text(stopReasonText(state)), text(judgedText(state))),
    ...findings(state, final),
  ],
});

/** The run's report. With no final answer, it gives what the turns had reached. */
export function cdoReport(
  state: Deliberation,
  final: Final | undefined,
  run: { cost: Spending; file: string },
): Report {
  const warnings = warningsOf(state, final);
  const cost = `${plural(run.cost.calls, 'model call')}, ${duration(run.cost.ms)}.`;
  const summary = facts({
    Confidence: final && confidenceText(final),
    Run: [stopReasonText(state), final && judgedText(state), cost].filter(Boolean).join(' '),
    'Details and action items': final && `\`${run.file}\``,
  });
  const failures = state.turns.flatMap(({ number, contributions }) =>
    contributions.flatMap(({ role, failure }) => (failure ? `Turn ${number}, ${role.name}: ${failure}` : [])),
  );
  const unanswered = state.stopReason === 'stopped' ? 'Stopped, with no final answer' : 'No final answer was reached';
  const problem = oneLine(state.problem);
  return {
    kind: 'CDO',
    subject: gist(problem, MAX_SUBJECT),
    verdict: {
      headline: final?.headline ?? unanswered,
      tone: !final ? 'bad' : warnings.length > 0 ? 'warn' : 'good',
      blocks: blocks(...answerBlocks(state, final), summary, list(warnings)),
    },
    sections: [
      ...section('Details', prose(final?.details)),
      ...(final ? findings(state, final) : section('Acceptance criteria', criteriaTable(state))),
      ...section('Turns', turnTable(state.turns)),
      ...appendix('The whole problem', problem.length > MAX_SUBJECT && text(state.problem)),
      ...appendix('What each turn found', turnTree(state.turns)),
      ...appendix('Agents that gave no answer', list(failures)),
      ...appendix('Reasoning operators', passTable(state.turns)),
      ...appendix('Deliberated before', list(state.earlier)),
      ...appendix('Gates', gateTable(state.gates)),
    ],
  };
}

function answerBlocks(state: Deliberation, final?: Final): Block[] {
  if (final) return blocks(prose(final.answer));
  const answer = latest(state, 'synthesis')?.answer;
  return blocks(answer && text('The last synthesis, which nobody has validated:'), prose(answer));
}

function findings(state: Deliberation, { tensions, minority, actions, claims }: Final): Section[] {
  const reality = latest(state, 'reality');
  const tensionRows = tensions.map(({ tension, won, why }) => [tension, won, why]);
  const dissent = minority.map(({ who, position, right_if }) => `${who}: ${position} Right if: ${right_if}`);
  const cited = claims.flatMap(({ id, evidence }) => evidence.map((citation) => ({ ...citation, note: id })));
  const byPlace = distinctBy(cited, ({ note, path, line }) => `${note} ${path} ${line}`);
  return [
    ...section('Key tensions', table(['Tension', 'What won', 'Why'], tensionRows)),
    ...section('Minority reports', list(dissent)),
    ...section('Action items', list(actions, true)),
    ...section('Claims and layer tags', claimTable(claims), exhibits(byPlace)),
    ...section('Left open by the turns', list(openPointLines(state.turns))),
    ...section('Acceptance criteria', criteriaTable(state)),
    ...section('Planned against actual', planTable(state)),
    ...section('Goals against the code', reality && (goalTable(reality) ?? text('The project declares no goals.'))),
    ...section('Steps to close the gap', list(reality?.steps ?? [], true)),
    ...section("The user's corrections", list(state.corrections)),
  ];
}

const confidenceText = ({ confidence, confidence_reason }: Final): string =>
  `${confidence} (${confidenceInWords(confidence)}). ${confidence_reason}`;

const stopReasonText = ({ preset, turns, stopReason = 'failed' }: Deliberation): string =>
  `The ${preset.name} preset heard ${plural(agentsHeard(turns), 'agent')} in ${plural(turns.length, 'turn')}, and ended because ${STOP_REASONS[stopReason]}.`;

function judgedText({ turns }: Deliberation): string | undefined {
  const judged = turns.findLast(({ judgement }) => judgement);
  return judged && `The judge ruled on the synthesis of turn ${judged.number}, and did not see this text.`;
}

function doubtText({ id, claim, drafted, verdict, reason }: RuledClaim): string {
  const remainder = drafted ? ` What holds: ${claim}` : '';
  return `Claim ${id} is ${verdict}: "${drafted ?? claim}" Why: ${gist(reason, MAX_REASON)}${remainder}`;
}

/** What a reader of the answer alone would be misled without. */
function warningsOf(state: Deliberation, final?: Final): string[] {
  const last = state.turns.at(-1);
  const failure = state.stopReason === 'failed' && last?.contributions.find((each) => each.failure)?.failure;
  const short = state.gates.filter(
    ({ turn, gate, passed }) => turn === last?.number && gate.startsWith('minimum') && !passed,
  );
  const doubted = (final?.claims ?? []).filter(({ verdict }) => verdict !== 'survived');
  return [
    ...(failure ? [`An agent failed (${failure})`] : []),
    ...(state.late ?? []).map((correction) => `This came too late for the answer: ${correction}`),
    ...unmetCriteria(state).map((criterion) => `Unmet: ${criterion}`),
    ...(uses(state, 'autoresearch') ? short.map(({ gate, detail }) => `Short of the ${gate}: ${detail}.`) : []),
    ...doubted.map(doubtText),
    ...(final?.checks ?? []).flatMap(({ gate, passed, detail }) => (gate === 'sections' && !passed ? detail : [])),
  ];
}
