import { distinct, sumOf } from '../base/lists.ts';
import { digits, duration, listed } from '../base/text.ts';
import type { TrackRecord } from '../blackboard/track-record.ts';
import { type Block, blocks, type Cell, table, text } from '../report/document.ts';
import type { Activity, Counts } from './activity.ts';

/** The spans of time that stand side by side. */
export type Spans = { heading: string; activity: Activity }[];

type Measure = [label: string, figure: (activity: Activity) => string];

const FIRMEST_FIRST = ['unanimous', 'majority', 'split', 'no_quorum'];

const WORK: Measure[] = [
  ['Runs started', ({ runs }) => count(runs.started)],
  ['Runs that failed', ({ runs }) => ifAny(runs.failed)],
  ['Runs cancelled', ({ runs }) => ifAny(runs.cancelled)],
  ['Plans presented', ({ plans }) => count(plans.presented)],
  ['Plans approved', ({ plans }) => share(plans.approved, plans.presented)],
  ['Bugs proven fixed', ({ bugs_fixed }) => count(bugs_fixed)],
  ['Experiences recorded', ({ experiences }) => count(experiences)],
  ['Patterns promoted', ({ patterns }) => count(patterns)],
  ['Time spent in runs', ({ ms }) => time(ms)],
  ['Model calls', ({ calls }) => count(calls)],
  ['Tokens reported', ({ tokens }) => rough(tokens)],
];

const MEMORY_LEGEND = "An experience is a run's result, kept for later runs. A pattern is what three or more share.";
const SUBAGENT_LEGEND = '`subagent` is all the subagents of your coding agent, which report no tokens.';
const CITATION_LEGEND = 'An invented citation is a quote that is not in the file it names.';

export const workBlocks = (spans: Spans): Block[] =>
  spans.some(({ activity }) => activity.events > 0) ? blocks(compare('Measure', WORK, spans), text(MEMORY_LEGEND)) : [];

export function skillTable(spans: Spans): Block | undefined {
  const skills = mostFirst(Object.assign({}, ...spans.map(({ activity }) => activity.skills)));
  const measures = skills.map((skill): Measure => [skill, (activity) => count(activity.skills[skill])]);
  return compare('Skill', measures, spans);
}

export function outcomeTable(spans: Spans): Block | undefined {
  const seen = spans.flatMap(({ activity }) => Object.entries(activity.outcomes));
  const measures = distinct(seen.map(([skill]) => skill))
    .sort()
    .flatMap((skill) => {
      const outcomes = mostFirst(Object.assign({}, ...spans.map(({ activity }) => activity.outcomes[skill])));
      return outcomes.map(
        (outcome): Measure => [
          `${skill}: ${outcome.replaceAll('_', ' ')}`,
          (activity) => count(activity.outcomes[skill]?.[outcome]),
        ],
      );
    });
  return compare('Outcome', measures, spans);
}

export function marginTable(spans: Spans): Block | undefined {
  const seen = distinct(spans.flatMap(({ activity }) => Object.keys(activity.margins)))
    .sort()
    .reverse();
  const measures = FIRMEST_FIRST.flatMap((outcome) => seen.filter((margin) => margin.startsWith(outcome))).map(
    (margin): Measure => [
      margin.replace('_', ' ').replace(/\d$/, '$& seats'),
      (activity) => count(activity.margins[margin]),
    ],
  );
  return compare('Margin', measures, spans);
}

export function seatBlocks(activity: Activity): Block[] {
  const all = Object.entries(activity.seats)
    .filter(([, { calls }]) => calls > 0)
    .sort(([, one], [, other]) => other.calls - one.calls);
  const flagged = (number: number, shown: string): Cell => (number > 0 ? { text: shown, tone: 'warn' } : '0');
  const rows = all.map(([name, { calls, failures, invented_citations: invented, ms, tokens }]) => {
    const failed = sumOf(Object.values(failures), (times) => times);
    return [
      name,
      count(calls),
      flagged(failed, share(failed, calls)),
      flagged(invented, count(invented)),
      time(ms / calls),
      rough(tokens),
    ];
  });
  const causes = all.flatMap(([name, { failures }]) => {
    const kinds = mostFirst(failures).map((kind) => `${kind} (${count(failures[kind])})`);
    return kinds.length > 0 ? `${name} failed with ${listed(kinds)}.` : [];
  });
  return blocks(
    table(['Seat', 'Calls', 'Failed', 'Invented citations', 'Time a call', 'Tokens'], rows),
    text(causes.join(' ')),
    text(rows.length > 0 && CITATION_LEGEND),
    text('subagent' in activity.seats && SUBAGENT_LEGEND),
  );
}

export function findingTable({ seats }: Activity): Block | undefined {
  const rows = Object.entries(seats).flatMap(([name, { findings }]) => {
    const figures = [findings.raised, findings.reproduced, findings.fixed, findings.dismissed];
    return figures.some(Boolean) ? [[name, ...figures.map((figure) => count(figure))]] : [];
  });
  return table(['Seat', 'Raised', 'Reproduced', 'Fixed', 'Dismissed'], rows.sort());
}

export function trackRecordBlocks(records: readonly TrackRecord[]): Block[] {
  const rows = records.map(({ seat, backed_held, backed_failed, opposed_held, opposed_failed }) => [
    seat,
    share(backed_held, backed_held + backed_failed),
    share(opposed_failed, opposed_failed + opposed_held),
  ]);
  return blocks(
    table(['Seat', 'Backed, and it held', 'Opposed, and it failed'], rows),
    rows.length > 0 && text('How each seat voted on the verdicts whose outcome you have recorded.'),
  );
}

function compare(subject: string, measures: readonly Measure[], spans: Spans): Block | undefined {
  const rows = measures.map(([label, figure]) => [label, ...spans.map(({ activity }) => figure(activity))]);
  const telling = rows.filter(([, ...figures]) => figures.some((figure) => figure !== NONE));
  return table([subject, ...spans.map(({ heading }) => heading)], telling);
}

const mostFirst = (counts: Counts): string[] =>
  Object.keys(counts).sort((one, other) => (counts[other] ?? 0) - (counts[one] ?? 0));

/** Under this many, a percentage would claim more than the sample shows. */
const ENOUGH_FOR_A_RATE = 20;
const TWO_HOURS_MS = 7_200_000;

export const NONE = '–';

export const count = (number = 0): string => digits(number);

export const ifAny = (number: number): string => (number > 0 ? count(number) : NONE);

/** "2.5M", or a dash where nothing was reported. */
export const rough = (number: number): string =>
  number > 0 ? number.toLocaleString('en-US', { notation: 'compact' }) : NONE;

/** "3 of 4", with a percentage once the sample can bear one. */
export function share(part: number, whole: number): string {
  if (whole === 0) return NONE;
  const rate = whole >= ENOUGH_FOR_A_RATE ? ` (${Math.round((100 * part) / whole)}%)` : '';
  return `${count(part)} of ${count(whole)}${rate}`;
}

export const time = (ms: number): string => (ms < TWO_HOURS_MS ? duration(ms) : `${(ms / 3_600_000).toFixed(1)} h`);
