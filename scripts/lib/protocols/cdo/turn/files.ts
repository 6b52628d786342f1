// The files that a turn leaves in the run's folder.
import { join } from 'node:path';
import { writeText } from '../../../base/files.ts';
import {
  type Block,
  blocks,
  exhibits,
  facts,
  list,
  prose,
  type Report,
  section,
  text,
} from '../../../report/document.ts';
import { toMarkdown } from '../../../report/markdown.ts';
import { type Flow, quickAction } from '../../../run/flow.ts';
import { criteriaTable, gateTable, passTable } from '../final/parts.ts';
import type { Contribution, Deliberation, TurnRecord } from '../record.ts';
import { ledgerOf } from '../rules/ledger.ts';
import type { CitedClaim, Synthesis } from './answers.ts';

export const writeWorkFiles = (name: string, { number, contributions }: TurnRecord): Flow<void> =>
  quickAction(name, ({ folder }) => {
    for (const each of contributions) {
      writeText(join(folder, `t${number}-${each.role.name}.md`), toMarkdown(workPage(number, each)));
    }
  });

export const writeSynthesisFile = (name: string, state: Deliberation, turn: TurnRecord): Flow<void> =>
  quickAction(name, ({ folder }) => {
    if (!turn.synthesis) return;
    writeText(join(folder, `t${turn.number}-synthesis.md`), toMarkdown(synthesisPage(state, turn, turn.synthesis)));
  });

function workPage(turn: number, { role, seat, work, failure }: Contribution): Report {
  const who = facts({ Player: seat ?? 'a subagent', Skills: role.skills?.join(', '), 'No answer': failure });
  return {
    kind: 'Viewpoint',
    subject: role.viewpoint,
    verdict: { headline: `Turn ${turn}: ${role.name}`, tone: 'plain', blocks: blocks(who, prose(work?.position)) },
    sections: [
      ...section('Claims', ...(work?.claims ?? []).flatMap(claimBlocks)),
      ...section('Unknowns', list(work?.unknowns ?? [])),
    ],
  };
}

function synthesisPage(state: Deliberation, turn: TurnRecord, { directive, ...synthesis }: Synthesis): Report {
  const points = ledgerOf(state.turns).filter(({ closed }) => (closed ?? turn.number) === turn.number);
  const lines = (wanted: string): string[] =>
    points.flatMap(({ id, kind, text, closed }) =>
      kind === wanted ? `${id}${closed ? ', closed' : ''}: ${text}` : [],
    );
  const claims = synthesis.claims.map((each) => ({
    ...each,
    claim: `${each.claim} (${each.verdict}; ${each.source})`,
  }));
  const summary = facts({
    Confidence: `${directive.confidence}`,
    'Thinks it has converged': directive.converged ? 'yes' : 'no',
    Agreeing: directive.agreeing.join(', '),
    Unheard: directive.unheard.join('; '),
    'Answer changed': directive.answer_changed ? 'yes' : 'no',
    'Next focus': directive.next.focus,
    'Next roles': directive.next.roles.map(({ name }) => name).join(', '),
  });
  return {
    kind: 'Focus',
    subject: turn.lineup.focus ?? 'the problem as a whole',
    verdict: { headline: `Turn ${turn.number}: synthesis`, tone: 'plain', blocks: blocks(prose(synthesis.answer)) },
    sections: [
      ...section('Common ground', list(synthesis.common_ground)),
      ...section('Tensions', list(lines('tension'))),
      ...section('Gaps', list(lines('gap'))),
      ...section('Surprises', list(synthesis.surprises)),
      ...section('Claims', ...claims.flatMap(claimBlocks)),
      ...section('Reasoning operators', passTable([turn])),
      ...section('Directive', summary),
      ...section('Acceptance criteria', criteriaTable(state)),
      ...section('Gates', gateTable(state.gates.filter((gate) => gate.turn === turn.number))),
    ],
  };
}

const claimBlocks = ({ claim, evidence }: CitedClaim): Block[] => blocks(text(claim), exhibits(evidence));
