import { duration } from '../base/text.ts';
import { type Block, blocks, type Cell, facts, list, type Tone, table, text } from '../report/document.ts';
import { quoted, someOf } from '../report/gist.ts';
import { baseRuns, fixRuns } from './explain.ts';
import { failingAssertion } from './reports/failing-assertion.ts';
import type { CommandResult, Proof, SuiteComparison, Verdict, Warning } from './types.ts';

export const VERDICTS: Record<Verdict, { text: string; tone: Tone }> = {
  proven: { text: 'Proven', tone: 'good' },
  not_reproduced: { text: 'Not reproduced', tone: 'bad' },
  not_fixed: { text: 'Not fixed', tone: 'bad' },
  regressed: { text: 'Regressed', tone: 'bad' },
  inconclusive: { text: 'Inconclusive', tone: 'warn' },
};

const METHODS: Record<SuiteComparison['compared_by'], string> = {
  junit: 'test by test, from JUnit XML',
  tap: 'test by test, from TAP',
  'go-json': 'test by test, from go test -json',
  'go-verbose': 'test by test, from go test -v',
  'jest-json': 'test by test, from jest --json',
  'pytest-verbose': 'test by test, from pytest -v',
  cargo: 'test by test, from cargo test',
  'exit-code': 'by exit code alone, since the base gave no report of its tests',
};

/** The before and after of a proof, for a report. */
export function proofBlocks(proof: Proof): Block[] {
  const { verdict, reason, commands, trees, turns, output, suite, laid_over } = proof;
  const row = (side: string, tree: string, runs: string | false): Cell[] => [
    side,
    `\`${tree.slice(0, 12)}\``,
    runs || 'not run',
  ];
  return blocks(
    facts({
      Verdict: VERDICTS[verdict],
      Why: reason,
      Reproducer: quoted(commands.repro),
      Expected: commands.expect && quoted(commands.expect),
      Setup: commands.setup && quoted(commands.setup),
      'Laid over the base': someOf(laid_over),
      Proof: proof.id,
    }),
    table(
      ['Side', 'Tree', 'Reproducer'],
      [
        row('Base', trees.base, turns.base_runs > 0 && baseRuns(turns)),
        row('Fix', trees.fix, turns.fix_runs > 0 && fixRuns(proof)),
      ],
    ),
    // A proof from an earlier release has no warnings.
    list([...(proof.warnings ?? []).map((warning) => `Warning: ${warningText(warning)}`), ...proof.notes]),
    outputBlock('On the base', output.base),
    outputBlock('On the fix', output.fix),
    ...(suite ? suiteBlocks(suite) : []),
  );
}

export function suiteBlocks(suite: SuiteComparison): Block[] {
  return blocks(
    text(suiteSummary(suite)),
    facts(suiteFindings(suite)),
    suite.verdict === 'inconclusive' && outputBlock('The suite before the change', suite.base),
    suite.verdict !== 'held' && outputBlock('The suite after the change', suite.fix, suite.regressed),
  );
}

export const suiteSummary = ({ verdict, reason, compared_by }: SuiteComparison): string =>
  verdict === 'inconclusive' ? reason : `${reason} Compared ${METHODS[compared_by]}.`;

/** What the summary leaves out; empty where there is nothing to say. */
export const suiteFindings = (suite: SuiteComparison): Record<string, string> => ({
  'Rewritten, and failing in their old form': someOf(suite.old_form_failures),
  'Renamed, merged or replaced': someOf(suite.renamed ?? []),
  'New and failing': someOf(suite.new_failures),
  'Already failing': someOf(suite.already_failing),
  Flaky: someOf(suite.flaky),
});

export function outputTitle(where: string, { ended, code, ms }: CommandResult): string {
  const endings = {
    exited: code === null ? 'killed' : `exit ${code}`,
    'timed-out': 'timed out',
    'not-started': 'not started',
  };
  return `${where} (${endings[ended]}, ${duration(ms)})`;
}

export const warningText = ({ kind, path, line, detail }: Warning): string =>
  `${quoted(line === null ? path : `${path}:${line}`)}: ${detail} (${kind})`;

/** The part of a run's output that matters. Of several failures, that of one of these tests comes first. */
export const excerptOf = ({ passed, output }: CommandResult, tests?: string[]): string =>
  passed ? output : failingAssertion(output, tests);

const outputBlock = (where: string, run: CommandResult | null, tests?: string[]): Block | undefined =>
  run ? { type: 'verbatim', title: outputTitle(where, run), text: excerptOf(run, tests) || '(no output)' } : undefined;
