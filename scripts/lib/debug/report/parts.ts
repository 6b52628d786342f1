// The blocks that the reports and the turns' files are made of.
import type { CheckedCitation } from '../../evidence/citation.ts';
import { proofBlocks, suiteBlocks } from '../../proof/blocks.ts';
import { quoted } from '../../proof/explain.ts';
import {
  type Block,
  blocks,
  type Cell,
  exhibits,
  facts,
  type Tone,
  type TreeNode,
  table,
} from '../../report/document.ts';
import { type Attempt, shortcomings } from '../attempt.ts';
import type { Critique } from '../critique.ts';
import type { Diagnosis } from '../diagnosis.ts';
import type { Fix } from '../fix.ts';
import type { Gate } from '../gate.ts';
import { type Mark, markOfClaim, markOfScore } from '../marks.ts';
import { CRITERIA, criteria, type Scorecard } from '../scorecard.ts';
import type { Verification } from '../verify.ts';

const TONES: Record<string, Tone> = {
  pass: 'good',
  ok: 'good',
  verified: 'good',
  confirmed: 'good',
  fail: 'bad',
  problem: 'bad',
  unknown: 'warn',
  open: 'warn',
  not_checked: 'warn',
};

const status = (word: string): Cell => ({ text: word.replaceAll('_', ' '), tone: TONES[word] ?? 'plain' });

export const marked = (claim: string | undefined, mark: Mark = markOfClaim(claim)): string =>
  `${claim || 'Not stated.'} (${mark})`;

export const scorecardTable = (card: Scorecard): Block | undefined =>
  table(
    ['Criterion', 'Result', 'Mark', 'Evidence'],
    criteria.map((each) => [
      CRITERIA[each],
      status(card[each].result),
      status(markOfScore(card, each)),
      card[each].evidence,
    ]),
  );

export const historyTable = (attempts: readonly Attempt[]): Block | undefined =>
  table(
    ['Try', 'Hypothesis', 'Fix', 'What it showed'],
    attempts.map((each, at) => [
      String(at + 1),
      each.diagnosis.root_cause,
      `${each.fix.account?.summary ?? 'None.'}${each.rolledBack ? ' (rolled back)' : ''}`,
      shortcomings(each).join(' ') || each.verdict,
    ]),
  );

export function treeBlocks({ plain, branches }: Diagnosis): Block[] {
  const under = (parent: number): TreeNode[] =>
    branches.flatMap((branch, at) =>
      Math.max(branch.parent ?? 0, 0) === parent && at >= parent
        ? {
            text: `${branch.claim.replace(/\.$/, '')}. ${marked(branch.reason)}`,
            status: status(branch.status),
            children: under(at + 1),
          }
        : [],
    );
  return blocks({ type: 'tree', nodes: [{ text: plain, children: under(0) }] }, citations(branches));
}

export const citations = (claims: readonly { evidence: CheckedCitation[] }[]): Block | undefined =>
  exhibits(claims.flatMap(({ evidence }) => evidence));

export function gateBlocks({ reproducer, reason, output, bisection }: Gate): Block[] {
  return blocks(
    facts({
      Reproducer: reproducer ? quoted(reproducer.repro) : 'None',
      Finding: reason,
      'First bad commit': bisection && bisectionText(bisection),
    }),
    output && { type: 'verbatim', title: 'Its output', text: output },
  );
}

export const bisectionText = (bisection: NonNullable<Gate['bisection']>): string =>
  bisection.outcome === 'found'
    ? marked(`\`${bisection.commit.slice(0, 10)}\` ${bisection.subject}`, 'verified')
    : marked(bisection.reason, 'unknown');

export const fixBlocks = ({ account, patch }: Fix): Block[] =>
  blocks(
    facts({
      Summary: account?.summary,
      'Why it is large': account?.size_reason && marked(account.size_reason),
      'Trade-offs': marked(account?.trade_offs),
      Prevention: marked(account?.prevention),
    }),
    patch && { type: 'verbatim', title: 'The diff', text: patch, language: 'diff', open: true },
  );

export const checkBlocks = ({ proof, suite }: Verification): Block[] => [
  ...(proof ? proofBlocks(proof) : []),
  ...(suite && !proof?.suite ? suiteBlocks(suite) : []),
];

export const critiqueBlocks = ({ findings }: Critique): Block[] =>
  blocks(
    table(
      ['Topic', 'Result', 'Note'],
      findings.map(({ topic, result, note }) => [topic.replaceAll('_', ' '), status(result), marked(note)]),
    ),
    citations(findings),
  );

export const researchTable = (research: Diagnosis['research']): Block | undefined =>
  table(
    ['Search', 'Finding', 'Source'],
    research.map(({ query, finding, source }) => [
      query,
      finding ? marked(finding) : marked('Still to be searched.', 'unknown'),
      source ?? '',
    ]),
  );
