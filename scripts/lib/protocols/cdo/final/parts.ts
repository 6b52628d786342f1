// Blocks that the turns' files and the final report are made of.

import type { CheckedCitation } from '../../../evidence/citation.ts';
import { type Block, type Cell, type Tone, type TreeNode, table } from '../../../report/document.ts';
import { gist } from '../../../report/gist.ts';
import { judgedCriteria } from '../modifiers/judge.ts';
import type { Reality } from '../modifiers/reality.ts';
import { answered, type Deliberation, type GateResult, type Role, type TurnRecord } from '../record.ts';
import type { RuledClaim } from '../rules/claims.ts';
import { type LedgerPoint, ledgerOf } from '../rules/ledger.ts';
import { agreementOf, percent } from '../rules/lineup.ts';

const MAX_GIST = 300;
const VERDICTS: Record<RuledClaim['verdict'], Cell> = {
  survived: { text: 'survived this check', tone: 'good' },
  downgraded: { text: 'downgraded', tone: 'warn' },
  retracted: { text: 'retracted', tone: 'bad' },
  unchecked: { text: 'not checked', tone: 'warn' },
};
const GOAL_TONES: Record<string, Tone> = { met: 'good', partial: 'warn', missing: 'bad' };
const WAVE_CHANGES = { keep: 'kept', amend: 'amended', replace: 'replaced' };

export const claimTable = (claims: readonly RuledClaim[]): Block | undefined =>
  table(
    ['Id', 'Claim', 'Layers', 'Validation', 'Why'],
    claims.map(({ id, claim, source, layers, candidate, verdict, reason, drafted }) => [
      id,
      source ? `${claim} (${source})` : claim,
      candidate ? { text: `${layers.join(', ')}: CANDIDATE`, tone: 'warn' } : layers.join(', ') || 'not structural',
      VERDICTS[verdict],
      drafted ? `${reason} It first read: "${drafted}"` : reason,
    ]),
  );

export const criteriaTable = (state: Deliberation): Block | undefined =>
  table(
    ['Id', 'Criterion', 'Verdict', 'Why'],
    judgedCriteria(state).map(({ id, text, met, reason }) => [
      id,
      text,
      met ? { text: 'met', tone: 'good' } : { text: 'unmet', tone: 'bad' },
      reason,
    ]),
  );

export function planTable({ waves, turns }: Deliberation): Block | undefined {
  if (!waves) return undefined;
  const rows = Array.from({ length: Math.max(waves.length, turns.length) }, (_, at) => {
    const lineup = turns[at]?.lineup;
    const fate = lineup?.wave ? WAVE_CHANGES[lineup.wave] : 'added';
    return [`${at + 1}`, namesOf(waves[at]), namesOf(lineup?.roles), lineup ? fate : 'not run'];
  });
  return table(['Wave', 'Planned', 'Actual', 'Change'], rows);
}

export const goalTable = ({ goals }: Reality): Block | undefined =>
  table(
    ['Goal', 'Declared at', 'Status', 'The code'],
    goals.map(({ goal, status, declared, code }) => [
      goal,
      placesOf(declared.evidence),
      { text: status, tone: GOAL_TONES[status] ?? 'plain' },
      `${code.finding} ${placesOf(code.evidence)}`,
    ]),
  );

export const passTable = (turns: readonly TurnRecord[]): Block | undefined =>
  table(
    ['Turn', 'Operator', 'Claim', 'Audit'],
    turns.flatMap(({ number, passes = [] }) =>
      passes.flatMap(({ operator, claims }) =>
        claims.map(({ claim, audit }) => [
          `${number}`,
          operator,
          claim,
          audit ? `${audit.verdict}: ${audit.reason}` : 'none',
        ]),
      ),
    ),
  );

export const turnTable = (turns: readonly TurnRecord[]): Block | undefined =>
  table(
    ['Turn', 'Agents', 'Confidence', 'Agreement', 'Focus'],
    turns.map((turn) => [
      `${turn.number}${turn.lineup.strategy ? ` (${turn.lineup.strategy})` : ''}`,
      namesOf(answered(turn).map(({ role }) => role)),
      `${turn.synthesis?.directive.confidence ?? '–'}`,
      turn.synthesis ? percent(agreementOf(turn)) : '–',
      turn.lineup.focus ?? '–',
    ]),
  );

/** What each turn found: its answer, the points that it opened and closed, and each agent's position in brief. */
export function turnTree(turns: readonly TurnRecord[]): Block | undefined {
  const points = ledgerOf(turns);
  const nodes = turns.map((turn): TreeNode => {
    const { number, synthesis } = turn;
    const marked = (kept: LedgerPoint[], status: Cell): TreeNode[] =>
      kept.map(({ id, text }) => ({ text: `${id}: ${text}`, status }));
    const children = [
      ...answered(turn).map(({ role, work }) => ({ text: `${role.name}: ${gist(work?.position ?? '', MAX_GIST)}` })),
      ...(synthesis?.surprises ?? []).map((text) => ({ text, status: 'surprise' })),
      ...marked(
        points.filter(({ opened }) => opened === number),
        { text: 'opened', tone: 'warn' },
      ),
      ...marked(
        points.filter(({ closed }) => closed === number),
        { text: 'closed', tone: 'good' },
      ),
    ];
    return { text: `Turn ${number}: ${gist(synthesis?.answer ?? 'no synthesis', MAX_GIST)}`, children };
  });
  return nodes.length > 0 ? { type: 'tree', nodes } : undefined;
}

export const gateTable = (gates: readonly GateResult[]): Block | undefined =>
  table(
    ['Turn', 'Gate', 'Passed', 'Measured'],
    gates.map(({ turn, gate, passed, detail }) => [
      `${turn || 'final'}`,
      gate,
      passed ? { text: 'yes', tone: 'good' } : { text: 'no', tone: 'plain' },
      detail,
    ]),
  );

const namesOf = (roles: readonly Role[] = []): string => roles.map(({ name }) => name).join(', ') || '–';

const placesOf = (evidence: readonly CheckedCitation[]): string =>
  evidence
    .filter(({ status }) => status !== 'not_found')
    .map(({ path, line }) => `\`${line ? `${path}:${line}` : path}\``)
    .join(', ');
