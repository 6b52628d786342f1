import { clip, duration, listed, oneLine, plural } from '../base/text.ts';
import { type Block, blocks, type Cell, list, type Report, section, table, text } from '../report/document.ts';
import type { Activity, Counts } from './activity.ts';
import type { OpenDecision, Overview } from './overview.ts';

/** Under this many, a percentage would claim more than the sample shows. */
const ENOUGH_FOR_A_RATE = 20;
const MOST_LISTED = 5;
const OUTCOMES = ['unanimous', 'majority', 'split', 'no quorum'];

const FIRST_STEPS = [
  '`conclave detect-clis` shows which models can sit on a council.',
  '`/council` or `conclave council "QUESTION"` puts a decision to them.',
  '`/debug-loop` takes a bug to a proven fix.',
  '`/planning` takes a feature to a locked scope.',
];

type Measure = [label: string, figure: (activity: Activity) => string];

/** `period` names the span as a column does: "Last 7 days". */
export function dashboardReport(overview: Overview, { project, period }: { project: string; period: string }): Report {
  const { session, stale, awaiting_outcome: awaiting, patterns } = overview;
  const current = overview.session_id ? 'This session' : 'Today';
  const compare = (heading: string, measures: Measure[]): Block | undefined =>
    table(
      [heading, current, period],
      measures
        .map(([label, figure]) => [label, figure(session), figure(overview.period)])
        .filter((row) => row.slice(1).some((shown) => shown !== '–')),
    );
  const counted = (field: 'skills' | 'margins'): Measure[] =>
    mostFirst({ ...session[field], ...overview.period[field] }).map((name) => [
      name.replaceAll('_', ' '),
      (activity) => count(activity[field][name]),
    ]);
  const rank = ([label]: Measure): number => OUTCOMES.findIndex((outcome) => label.startsWith(outcome));
  return {
    kind: 'Dashboard',
    subject: `${project}, ${period.toLowerCase()}`,
    verdict: summary(overview),
    sections: [
      ...section('Work', session.events + overview.period.events > 0 && compare('Measure', WORK)),
      ...section('Skills invoked', compare('Skill', counted('skills'))),
      ...section(
        'Verdicts',
        compare(
          'Margin',
          counted('margins').sort((one, other) => rank(one) - rank(other)),
        ),
      ),
      ...section('Seats', ...seats(overview.period)),
      ...section('Track record', ...trackRecord(overview)),
      ...section('Gone stale', ...decisions(stale, 'The lines that these rest on have changed, so ask again.')),
      ...section(
        'Awaiting an outcome',
        ...decisions(awaiting, 'Say how each turned out: `conclave blackboard outcome ID held|failed`'),
      ),
      ...section(
        'Patterns',
        some(patterns.map(({ description, support }) => `${description} (${plural(support, 'experience')})`)),
      ),
    ],
  };
}

/** "3 of 4", with a percentage once the sample can bear one. */
export const share = (part: number, whole: number): string =>
  `${count(part)} of ${count(whole)}${whole >= ENOUGH_FOR_A_RATE ? ` (${Math.round((100 * part) / whole)}%)` : ''}`;

const WORK: Measure[] = [
  ['Runs started', ({ runs }) => count(runs.started)],
  ['Runs that failed', ({ runs }) => ifAny(runs.failed)],
  ['Runs cancelled', ({ runs }) => ifAny(runs.cancelled)],
  ['Plans presented', ({ plans }) => count(plans.presented)],
  ['Plans approved', ({ plans }) => (plans.presented > 0 ? share(plans.approved, plans.presented) : '–')],
  ['Bugs proven fixed', ({ bugs_fixed }) => count(bugs_fixed)],
  ['Experiences recorded', ({ experiences }) => count(experiences)],
  ['Patterns promoted', ({ patterns }) => count(patterns)],
  ['Time, start to end', ({ ms }) => time(ms)],
  ['Model calls', ({ calls }) => count(calls)],
  ['Tokens reported', ({ tokens }) => count(tokens)],
];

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

function seats(activity: Activity): Block[] {
  const all = Object.entries(activity.seats).sort(([, one], [, other]) => other.calls - one.calls);
  const flagged = (number: number, shown: string): Cell => (number > 0 ? { text: shown, tone: 'warn' } : '0');
  const rows = all.map(([name, { calls, failures, invented_citations: invented, ms, tokens }]) => {
    const failed = Object.values(failures).reduce((sum, number) => sum + number, 0);
    return [
      name,
      count(calls),
      flagged(failed, share(failed, calls)),
      flagged(invented, count(invented)),
      time(ms / calls),
      ifAny(tokens),
    ];
  });
  const causes = all.flatMap(([name, { failures }]) => {
    const kinds = mostFirst(failures).map((kind) => `${kind} (${count(failures[kind])})`);
    return kinds.length > 0 ? `${name} failed with ${listed(kinds)}.` : [];
  });
  return blocks(
    table(['Seat', 'Calls', 'Failed', 'Invented citations', 'Mean time', 'Tokens'], rows),
    text(causes.join(' ')),
  );
}

function trackRecord({ track_records: records }: Overview): Block[] {
  const of = (part: number, rest: number): string => (part + rest > 0 ? share(part, part + rest) : '–');
  const rows = records.map((each) => [
    each.seat,
    of(each.backed_held, each.backed_failed),
    of(each.opposed_failed, each.opposed_held),
  ]);
  return blocks(
    table(['Seat', 'Backed, and it held', 'Opposed, and it failed'], rows),
    rows.length > 0 && text('Of all the verdicts whose outcome you have recorded.'),
  );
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

const mostFirst = (counts: Counts): string[] =>
  Object.keys(counts).sort((one, other) => (counts[other] ?? 0) - (counts[one] ?? 0));

const count = (number = 0): string => number.toLocaleString('en-US');

const ifAny = (number: number): string => (number > 0 ? count(number) : '–');

const time = (ms: number): string => (ms < 7_200_000 ? duration(ms) : `${(ms / 3_600_000).toFixed(1)} h`);
