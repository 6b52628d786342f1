import { clip, listed, oneLine, plural } from '../base/text.ts';
import { type Block, blocks, list, type Report, section, text } from '../report/document.ts';
import type { OpenDecision, Overview } from './overview.ts';
import {
  count,
  findingTable,
  marginTable,
  outcomeTable,
  type Spans,
  seatBlocks,
  skillTable,
  trackRecordBlocks,
  workBlocks,
} from './tables.ts';

const MOST_LISTED = 5;
const IF_STALE = 'The lines that these rest on have changed, so ask again.';
const IF_AWAITING =
  "Say how each turned out, to build the seats' track record: `conclave blackboard outcome ID held|failed`";

const FIRST_STEPS = [
  '`conclave detect-clis` shows which models can sit on a council.',
  '`/council` or `conclave council "QUESTION"` puts a decision to them.',
  '`/debug-loop` takes a bug to a proven fix.',
  '`/planning` takes a feature to a locked scope.',
];

/** `period` names the span as a column does: "Last 7 days". */
export function dashboardReport(overview: Overview, { project, period }: { project: string; period: string }): Report {
  const spans: Spans = [
    { heading: overview.session_id ? 'This session' : 'Today', activity: overview.session },
    { heading: period, activity: overview.period },
  ];
  const patterns = overview.patterns.map((each) => `${each.description} (${plural(each.support, 'experience')})`);
  return {
    kind: 'Dashboard',
    subject: `${project}, ${period.toLowerCase()}`,
    verdict: summary(overview),
    sections: [
      ...section('Work', ...workBlocks(spans)),
      ...section('Skills invoked', skillTable(spans)),
      ...section('How runs ended', outcomeTable(spans)),
      ...section('Council verdicts', marginTable(spans)),
      ...section('Seats', ...seatBlocks(overview.period)),
      ...section('Review findings', findingTable(overview.period)),
      ...section('Track record', ...trackRecordBlocks(overview.track_records)),
      ...section('Gone stale', ...decisions(overview.stale, IF_STALE)),
      ...section('Awaiting an outcome', ...decisions(overview.awaiting_outcome, IF_AWAITING)),
      ...section('Patterns', some(patterns)),
    ],
  };
}

function summary({ since, period, stale, awaiting_outcome: awaiting }: Overview): Report['verdict'] {
  const { runs, verdicts, bugs_fixed, plans } = period;
  const tallies: [number, string, string][] = [
    [(verdicts.unanimous ?? 0) + (verdicts.majority ?? 0), 'verdict', 'verdicts'],
    [bugs_fixed, 'bug proven fixed', 'bugs proven fixed'],
    [plans.approved, 'plan approved', 'plans approved'],
  ];
  const open: [number, string, string][] = [
    [stale.length, 'decision has gone stale.', 'decisions have gone stale.'],
    [awaiting.length, 'decision awaits an outcome.', 'decisions await an outcome.'],
  ];
  const said = (all: typeof tallies): string[] => all.filter(([number]) => number > 0).map((each) => plural(...each));
  const attention = text(said(open).join(' '));
  if (period.events === 0) {
    const earlier = Date.parse(since) > 0 && text('For earlier runs, add `--since all`.');
    const advice = blocks(attention, text('To begin:'), list(FIRST_STEPS), earlier);
    return { headline: 'No runs to show', tone: 'plain', blocks: advice };
  }
  const results = listed(said(tallies));
  return {
    headline: `${plural(runs.started, 'run')}${results && `: ${results}`}`,
    tone: 'plain',
    blocks: blocks(attention),
  };
}

function decisions(open: readonly OpenDecision[], advice: string): Block[] {
  const lines = open.map(({ id, recorded_at, summary, verdict, changed }) => {
    const files = changed.length > 0 ? `; changed: ${listed(changed.map((path) => `\`${path}\``))}` : '';
    return `${summary} → ${clip(oneLine(verdict), 100)} (\`${id}\`, ${recorded_at.slice(0, 10)}${files})`;
  });
  return blocks(some(lines), lines.length > 0 && text(advice));
}

const some = (lines: string[]): Block | undefined =>
  list(
    lines.length > MOST_LISTED
      ? [...lines.slice(0, MOST_LISTED), `and ${count(lines.length - MOST_LISTED)} more, which \`--json\` lists`]
      : lines,
  );
