import { join, relative } from 'node:path';
import { EXIT, type ExitCode } from '../../../base/errors.ts';
import { writeText } from '../../../base/files.ts';
import { clip, oneLine } from '../../../base/text.ts';
import { toMarkdown } from '../../../report/markdown.ts';
import { action, type Flow, within } from '../../../run/flow.ts';
import type { Conclusion } from '../../../run/protocol.ts';
import { emit, remember } from '../../../run/steps.ts';
import { closeEpic } from '../modifiers/beads.ts';
import { judgedCriteria, unmetCriteria } from '../modifiers/judge.ts';
import { agentsHeard, type Deliberation, type TurnRecord, withGates } from '../record.ts';
import { agreementOf } from '../rules/lineup.ts';
import { applySignals } from '../user.ts';
import { decisionOf, experienceOf } from './decision.ts';
import { cdoReport, deliverable } from './report.ts';
import { type Draft, type Final, writeFinal } from './write.ts';

/** Writes FINAL.md, closes the epic, and tells the project's memory. */
export function* conclude(deliberated: Deliberation, epic: string | null, draft?: Draft): Flow<Conclusion> {
  const { stopReason, turns } = deliberated;
  const answerable = stopReason === 'shipped' || (stopReason !== 'stopped' && agentsHeard(turns) > 0);
  const final = answerable ? yield* writeFinal(deliberated, draft) : undefined;
  const heard = yield* applySignals('signals', deliberated);
  const late = heard.corrections.slice(deliberated.corrections.length);
  const state = withGates({ ...deliberated, stopReason: heard.stopReason, late }, 0, final?.checks ?? []);
  const outcome = state.stopReason ?? 'failed';

  const { file, shown, cost } = yield* action('deliverable', ({ project, folder, spending }) => {
    const path = join(folder, 'FINAL.md');
    if (final) writeText(path, toMarkdown(deliverable(state, final)));
    return { file: path, shown: relative(project.root, path), cost: spending };
  });
  if (epic) yield* within('bd', closeEpic(epic, clip(oneLine(final?.headline ?? `No answer: ${outcome}`), 300)));
  const learned = final && { experience: experienceOf(state, final), decision: clip(oneLine(final.headline), 200) };
  const experience = yield* remember('memory', { status: outcome, ...learned });
  const findings = final?.claims.filter(({ verdict }) => verdict !== 'survived').length;
  yield* emit('event', 'review_complete', { skill: 'cdo', outcome, rounds: turns.length, findings });

  return {
    result: { ...resultOf(state, final), outcome, final: final ? file : null, epic, experience },
    report: cdoReport(state, final, { cost, file: shown }),
    outcome,
    exitCode: exitCodeOf(state, final),
    kept: final && { decision: decisionOf(state, final) },
  };
}

function exitCodeOf(state: Deliberation, final?: Final): ExitCode {
  if (!final) return EXIT.noResult;
  return unmetCriteria(state).length > 0 && state.stopReason !== 'shipped' ? EXIT.checkFailed : EXIT.done;
}

const resultOf = (state: Deliberation, final?: Final): object => ({
  preset: state.preset.name,
  modifiers: state.modifiers,
  domain: state.domain,
  problem: state.problem,
  headline: final?.headline ?? null,
  answer: final?.answer ?? null,
  details: final?.details || null,
  confidence: final?.confidence ?? null,
  actions: final?.actions ?? [],
  claims: final?.claims ?? [],
  criteria: judgedCriteria(state),
  turns: state.turns.map(turnJson),
  gates: state.gates,
});

const turnJson = (turn: TurnRecord): object => ({
  turn: turn.number,
  agents: turn.contributions.map(({ role, seat, failure }) => ({
    role: role.name,
    skills: role.skills,
    seat,
    failure,
  })),
  confidence: turn.synthesis?.directive.confidence ?? null,
  agreement: turn.synthesis ? agreementOf(turn) : null,
  strategy: turn.lineup.strategy,
  pivot: turn.lineup.pivot,
  wave: turn.lineup.wave,
});
