import { listed, plural } from '../../base/text.ts';
import { outputTitle, suiteBlocks, suiteSummary } from '../../proof/blocks.ts';
import {
  type Block,
  blocks,
  type Cell,
  exhibits,
  facts,
  list,
  type Report,
  section,
  type Tone,
  table,
  text,
} from '../../report/document.ts';
import { quoted, someOf } from '../../report/gist.ts';
import { sandboxSymptom } from '../../sandbox/symptom.ts';
import { caption, captioned } from '../planning/blocks.ts';
import { type PlanFile, unescaped } from '../planning/plan/file.ts';
import { withId } from '../planning/plan/items.ts';
import type { PlanItem } from '../planning/plan/read.ts';
import { UNANSWERED } from '../review/outcome.ts';
import { findingsTable } from '../review/report.ts';
import { changedByOthers } from './edits.ts';
import type { Inspection } from './inspect.ts';
import { type BuildOutcome, brokenExclusions, criterionStatus, type MustHaveStatus } from './rules.ts';
import type { Build } from './state.ts';

interface Summary {
  feature: string;
  outcome: BuildOutcome;
  mustHaves: MustHaveStatus[];
  changed: string[];
}

const MAX_NAMED_FILES = 8;

const PATCH = "`changes.patch` in the run's folder holds these edits, apart from your own.";

const HEADLINES: Record<BuildOutcome, [string, Tone]> = {
  verified: ['Built and verified', 'good'],
  assumed: ['Built, but not all verified', 'warn'],
  incomplete: ['Not finished', 'bad'],
  killed: ['Stopped by a kill criterion', 'bad'],
};

const STATUSES: Record<MustHaveStatus['status'], Cell> = {
  verified: { text: 'verified', tone: 'good' },
  assumed: { text: 'assumed', tone: 'warn' },
  not_done: { text: 'not done', tone: 'bad' },
};

export function implementReport(build: Build, inspection: Inspection, summary: Summary): Report {
  const { feature, outcome, mustHaves, changed } = summary;
  const { commands, suite, judgement } = inspection;
  const [words, tone] = HEADLINES[outcome];
  const verified = mustHaves.filter(({ status }) => status === 'verified').length;
  const findings = inspection.review?.findings ?? [];
  const open = findings.length > 0 ? `, with ${plural(findings.length, 'review finding')}` : '';
  const gap = reviewGap(inspection);
  const count = `${verified} of ${plural(mustHaves.length, 'must-have')} verified`;
  const headline = `${words}: ${feature}, ${count}${open}${gap && `, but ${gap}`}`;
  const judged = [...(judgement?.must_haves ?? []), ...(judgement?.exclusions ?? [])];
  const tasks = build.tasks.map(({ id, status, summary }) => [label(build.file, 'tasks', id), status, summary]);
  const outputs = commands
    .filter(({ output, passed }) => output || !passed)
    .map(
      (result): Block => ({
        type: 'verbatim',
        title: outputTitle(result.command, result),
        text: result.output || '(no output)',
      }),
    );
  return {
    kind: 'Implementation',
    subject: build.file.path,
    verdict: {
      headline,
      tone: tone === 'good' && (open || gap) ? 'warn' : tone,
      blocks: verdictBlocks(build, inspection, summary),
    },
    sections: [
      ...section('Findings', list(findings.map(({ id, detail, proof_reason }) => `${id}: ${detail} ${proof_reason}`))),
      ...section('Tasks', table(['Task', 'Outcome', 'What was reported'], tasks)),
      ...section('Reworks', list(build.reworks, true)),
      ...section('Acceptance commands', ...outputs),
      // Its first block is the summary, which the verdict has.
      ...section('Suite', ...(suite ? suiteBlocks(suite).slice(1) : [])),
      ...section(
        'Against the plan',
        table(
          ['Item', 'Verdict', 'Why'],
          judged.map(({ id, verdict, reason }) => [id, verdict.replace('_', ' '), reason]),
        ),
        exhibits(judged.flatMap(({ id, evidence }) => evidence.map((citation) => ({ ...citation, note: id })))),
      ),
      ...section('Arbitration', list(build.arbitrations.map(({ id, change, ruling }) => `${id}: ${change} ${ruling}`))),
      ...section('Changed files', list(changed.map((path) => `\`${path}\``)), text(changed.length > 0 && PATCH)),
    ],
  };
}

function verdictBlocks(build: Build, inspection: Inspection, { mustHaves, changed }: Summary): Block[] {
  const { file, kill, strays, arbitrations, reworks, approved } = build;
  const strayed = (wanted: string): string =>
    strays.flatMap(({ path, fate }) => (fate === wanted ? `\`${path}\`` : [])).join(', ');
  const keepsExclusions = Boolean(inspection.judgement?.exclusions.length) && brokenExclusions(inspection).length === 0;
  const noSuite = approved && !approved.suite ? 'None was found; `--suite` names one.' : 'Not run.';
  return blocks(
    text(kill && `${wording(file, 'killCriteria', kill.id)} Observed: ${kill.observed}`),
    exhibits(kill?.evidence ?? []),
    table(
      ['Must-have', 'Status', 'Why'],
      mustHaves.map(({ id, status, reason }) => [label(file, 'mustHaves', id), STATUSES[status], reason]),
    ),
    list([
      ...leftToCheck(file, inspection, mustHaves),
      ...(build.trust === 'sandbox' ? sandboxHint(inspection) : []),
      ...build.tasks.flatMap(({ id, status, summary }) => (status === 'blocked' ? `${id} is blocked: ${summary}` : [])),
      ...brokenExclusions(inspection).map(({ id, reason }) => `Exclusion ${id} is broken: ${reason}`),
      ...arbitrations.map(
        ({ id, change, kept }) => `${kept ? 'Kept by amendment' : 'Refused'}, against ${id}: ${change}`,
      ),
    ]),
    findingsTable(inspection.review?.findings ?? []),
    ...captioned(
      'The builders warn:',
      build.warnings.map(({ text }) => text),
    ),
    facts({
      Suite: inspection.suite ? suiteSummary(inspection.suite) : noSuite,
      'New tests that fail': inspection.suite?.new_failures.join(', '),
      'Code review': reviewLine(inspection),
      'Changed since the checks': someOf(inspection.changedSince),
      Exclusions: keepsExclusions && 'The reviewer finds none broken.',
      'Built by an earlier run': listed(build.tasks.flatMap(({ id, run }) => (run ? id : []))),
      Changed: someOf(changed, MAX_NAMED_FILES),
      'Changed by others, and left alone': someOf(changedByOthers(build)),
      'Outside the plan, reverted': strayed('reverted'),
      'Outside the plan, added to it': strayed('amended'),
      'Outside the plan, still there': strayed('left'),
      'Dropped, and still there': someOf(build.removals.flatMap(({ files }) => files)),
      Reworks: reworks.length > 0 && String(reworks.length),
    }),
  );
}

function reviewGap({ review }: Inspection): string {
  if (review?.outcome !== 'incomplete') return '';
  return review.unread.some(({ reason }) => reason === UNANSWERED)
    ? 'the code review gave no answer'
    : 'the code review is incomplete';
}

function reviewLine({ review }: Inspection): string {
  if (!review) return 'Not held.';
  const { outcome, fixed, unread } = review;
  return [
    {
      clean: 'Nothing stands.',
      findings: '',
      incomplete: 'Incomplete, so defects may be unseen. `conclave review` holds one.',
    }[outcome],
    fixed.length > 0 && `Mended: ${fixed.map(({ title }) => title).join('; ')}.`,
    unread.length > 0 && `Not read: ${someOf(unread.map(({ path }) => path))}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function sandboxHint({ commands, suite }: Inspection): string[] {
  const failed = [...commands, suite?.base].flatMap((run) => (run && !run.passed ? run.output : []));
  const symptom = sandboxSymptom(failed.join('\n'));
  const cure = 'With `--ask` the commands run outside it, once you approve them.';
  return symptom ? [`Some tests seem to need what the sandbox withholds (${quoted(symptom)}). ${cure}`] : [];
}

/** The criteria that no command settled, in full, since the user has to. */
function leftToCheck(file: PlanFile, inspection: Inspection, mustHaves: readonly MustHaveStatus[]): string[] {
  const isAssumed = (id: string): boolean => withId(mustHaves, id)?.status === 'assumed';
  return file.plan.criteria
    .filter((criterion) => criterion.serves.some(isAssumed) && criterionStatus(criterion, inspection) !== 'passed')
    .map(({ text, command }) => unescaped(file, `Yours to check: ${text}${command ? ` Run: \`${command}\`` : ''}`));
}

type List = 'mustHaves' | 'tasks' | 'killCriteria';

const wording = (file: PlanFile, list: List, id: string): string =>
  unescaped(file, withId<PlanItem>(file.plan[list], id)?.text ?? id);

/** Without a must-have's reason or a task's details. */
const label = (file: PlanFile, list: List, id: string): string => caption(wording(file, list, id).replace(/ — .*/, ''));
