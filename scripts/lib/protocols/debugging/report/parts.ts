// The blocks that the reports and the turns' files are made of.

import { distinctBy } from '../../../base/lists.ts';
import type { Verification } from '../../../change/verify.ts';
import type { CheckedCitation } from '../../../evidence/citation.ts';
import { proofBlocks, suiteBlocks } from '../../../proof/blocks.ts';
import {
  type Block,
  blocks,
  type Cell,
  exhibits,
  facts,
  type Tone,
  type TreeNode,
  table,
} from '../../../report/document.ts';
import { quoted } from '../../../report/gist.ts';
import { type Attempt, type Fix, shortcomings } from '../attempt.ts';
import type { Critique } from '../critique.ts';
import type { Diagnosis } from '../diagnosis.ts';
import type { Gate } from '../gate.ts';
import { markOfScore } from '../incident.ts';
import { CRITERIA, criteria, type Scorecard } from '../scorecard.ts';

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

/** For an item of a section that is marked as assumed. */
export const orUnknown = (claim: string | undefined): string => claim || 'Not stated (unknown).';

export const scorecardTable = (card: Scorecard, shown = criteria): Block | undefined =>
  table(
    ['Criterion', 'Result', 'Mark', 'Evidence'],
    shown.map((each) => [
      CRITERIA[each],
      status(card[each].result),
      status(markOfScore(card, each)),
      card[each].evidence,
    ]),
  );

export const historyTable = (attempts: readonly Attempt[]): Block | undefined =>
  table(
    ['Try', 'Hypothesis (assumed)', 'Fix (assumed)', 'What it showed'],
    attempts.map((each, at) => [
      String(at + 1),
      each.diagnosis.root_cause === attempts[at - 1]?.diagnosis.root_cause ? 'The same.' : each.diagnosis.root_cause,
      `${each.fix.account?.summary ?? 'None.'}${each.rolledBack ? ' (rolled back)' : ''}`,
      shortcomings(each).join(' ') || each.verdict,
    ]),
  );

export function treeBlocks({ branches }: Diagnosis): Block[] {
  const under = (parent: number): TreeNode[] =>
    branches.flatMap((branch, at) =>
      Math.max(branch.parent ?? 0, 0) === parent && at >= parent
        ? {
            text: `${branch.claim}${/[.!?]$/.test(branch.claim) ? '' : '.'} ${branch.reason}`,
            status: status(branch.status),
            children: under(at + 1),
          }
        : [],
    );
  return blocks(branches.length > 0 && { type: 'tree', nodes: under(0) }, citations(branches));
}

/** Each line once, however many claims cite it. */
export function citations(claims: readonly { evidence: CheckedCitation[] }[]): Block | undefined {
  const cited = claims.flatMap(({ evidence }) => evidence);
  return exhibits(distinctBy(cited, ({ path, line, quote }) => `${path}:${line}:${quote}`));
}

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
  bisection.outcome === 'found' ? `\`${bisection.commit.slice(0, 10)}\` ${bisection.subject}` : bisection.reason;

export const fixBlocks = ({ account, patch }: Fix): Block[] =>
  blocks(
    facts({
      'Why it is large (assumed)': account?.size_reason,
      'Prevention (assumed)': orUnknown(account?.prevention),
    }),
    patch && { type: 'verbatim', title: 'The diff', text: patch, language: 'diff', open: true },
  );

export const checkBlocks = ({ proof, suite }: Verification): Block[] => [
  ...(proof ? proofBlocks(proof) : []),
  ...(suite && !proof?.suite ? suiteBlocks(suite) : []),
];

/** The finding on the cause stands in the scorecard. */
export const critiqueBlocks = ({ findings }: Critique): Block[] =>
  blocks(
    table(
      ['Topic', 'Result', 'Note'],
      findings
        .filter(({ topic }) => topic !== 'cause')
        .map(({ topic, result, note }) => [topic.replaceAll('_', ' '), status(result), note]),
    ),
    citations(findings),
  );

export const researchTable = (research: Diagnosis['research']): Block | undefined =>
  table(
    ['Search', 'Finding', 'Source'],
    research.map(({ query, finding, source }) => [query, finding || 'Still to be searched (unknown).', source ?? '']),
  );
