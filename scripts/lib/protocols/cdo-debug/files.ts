// The file that each turn leaves in the run's folder. A turn that is taken again replaces its file.
import { join } from 'node:path';
import { writeText } from '../../base/files.ts';
import { type Block, blocks, facts, list, table, text } from '../../report/document.ts';
import { blocksToMarkdown } from '../../report/markdown.ts';
import { action, type Flow } from '../../run/flow.ts';
import type { Attempt, Fix } from '../debugging/attempt.ts';
import {
  checkBlocks,
  citations,
  critiqueBlocks,
  fixBlocks,
  historyTable,
  scorecardTable,
} from '../debugging/report/parts.ts';
import type { Hypotheses, Isolation, Trace, Verdicts } from './answers.ts';

const TITLES = {
  '01-reproduce': 'Reproduction',
  '02-isolate': 'Isolation',
  '03a-call-path': 'The failing path',
  '03b-working-code': 'The nearest working path',
  '04-hypotheses': 'Hypotheses',
  '05-verified': 'Verdicts on the hypotheses',
  '06-fix': 'The fix',
  'FINAL-validation': 'Validation',
};

type TurnFile = keyof typeof TITLES;

export const writeTurnFile = (file: TurnFile, content: Block[]): Flow<void> =>
  action(file, ({ folder }) =>
    writeText(join(folder, `${file}.md`), `# ${TITLES[file]}\n\n${blocksToMarkdown(content)}\n`),
  );

export const isolationBlocks = (found: Isolation): Block[] =>
  blocks(
    facts({ 'Smallest case': found.smallest_case, Boundary: found.boundary, 'Ruled out': found.ruled_out.join('; ') }),
    citations([found]),
  );

export const traceBlocks = ({ finding, steps }: Trace): Block[] =>
  blocks(
    text(finding),
    list(
      steps.map(({ step }) => step),
      true,
    ),
    citations(steps),
  );

export const hypothesesBlocks = (hypotheses: Hypotheses): Block[] =>
  blocks(
    table(
      ['Hypothesis', 'From the traces', 'Test'],
      hypotheses.map(({ claim, from_traces, test }) => [claim, from_traces, test]),
    ),
    citations(hypotheses),
  );

export const verdictBlocks = (hypotheses: Hypotheses, { verdicts }: Verdicts): Block[] =>
  blocks(
    table(
      ['Hypothesis', 'Verdict', 'Why'],
      verdicts.map(({ result, reason }, at) => [hypotheses[at]?.claim ?? '', result, reason]),
    ),
    citations(verdicts),
  );

export const fixTurnBlocks = (fix: Fix): Block[] =>
  blocks(facts({ Summary: fix.account?.summary, 'Trade-offs': fix.account?.trade_offs }), ...fixBlocks(fix));

const RESULTS = { fixed: 'Pass', unproven: 'Unproven', failed: 'Fail' };

export const validationBlocks = (last: Attempt, all: readonly Attempt[]): Block[] =>
  blocks(
    facts({ Result: RESULTS[last.verdict] }),
    scorecardTable(last.scorecard),
    ...(last.critique ? critiqueBlocks(last.critique) : []),
    historyTable(all),
    ...(last.checks ? checkBlocks(last.checks) : []),
  );
