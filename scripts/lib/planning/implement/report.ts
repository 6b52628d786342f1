import { plural } from '../../base/text.ts';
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
import { withId } from '../answers.ts';
import type { Entry } from '../plan/read.ts';
import type { Inspection } from './inspect.ts';
import { type Assessment, brokenExclusions, type Outcome } from './rules.ts';
import type { Work } from './work.ts';

interface Account {
  feature: string;
  outcome: Outcome;
  mustHaves: Assessment[];
  changed: string[];
}

const HEADLINES: Record<Outcome, [string, Tone]> = {
  verified: ['Built and verified', 'good'],
  assumed: ['Built, but not all verified', 'warn'],
  incomplete: ['Not finished', 'bad'],
  killed: ['Stopped by a kill criterion', 'bad'],
};

const STATUSES: Record<Assessment['status'], Cell> = {
  verified: { text: 'verified', tone: 'good' },
  assumed: { text: 'assumed', tone: 'warn' },
  not_done: { text: 'not done', tone: 'bad' },
};

export function implementReport(work: Work, inspection: Inspection, account: Account): Report {
  const { feature, outcome, mustHaves, changed } = account;
  const { commands, suite, review } = inspection;
  const [words, tone] = HEADLINES[outcome];
  const verified = mustHaves.filter(({ status }) => status === 'verified').length;
  const headline = `${words}: ${feature}, ${verified} of ${plural(mustHaves.length, 'must-have')} verified`;
  const judged = [...(review?.must_haves ?? []), ...(review?.exclusions ?? [])];
  const tasks = work.tasks.map(({ id, status, summary }) => [label(work.file.plan.tasks, id), status, summary]);
  const outputs = commands.map(
    (result): Block => ({
      type: 'verbatim',
      title: outputTitle(result.command, result),
      text: result.output || '(no output)',
    }),
  );
  return {
    kind: 'Implementation',
    subject: work.file.path,
    verdict: { headline, tone, blocks: verdictBlocks(work, inspection, account) },
    sections: [
      ...section('Tasks', table(['Task', 'Outcome', 'What was reported'], tasks)),
      ...section('Acceptance commands', ...outputs),
      ...section('Suite', ...(suite ? suiteBlocks(suite) : [])),
      ...section(
        'Review',
        table(
          ['Item', 'Verdict', 'Why'],
          judged.map(({ id, verdict, reason }) => [id, verdict.replace('_', ' '), reason]),
        ),
        exhibits(judged.flatMap(({ id, evidence }) => evidence.map((citation) => ({ ...citation, note: id })))),
      ),
      ...section('Arbitration', list(work.settlements.map(({ id, change, ruling }) => `${id}: ${change} ${ruling}`))),
      ...section('Changed files', list(changed.map((path) => `\`${path}\``))),
    ],
  };
}

function verdictBlocks(work: Work, inspection: Inspection, { mustHaves, changed }: Account): Block[] {
  const { file, kill, strays, settlements, reworks, settings } = work;
  const strayed = (wanted: string): string =>
    strays.flatMap(({ path, fate }) => (fate === wanted ? `\`${path}\`` : [])).join(', ');
  const noSuite = settings.suite ? 'Not run.' : 'Not run: the plan names none, and --suite was not given.';
  return blocks(
    text(kill && `${label(file.plan.killCriteria, kill.id)} Observed: ${kill.observed}`),
    exhibits(kill?.evidence ?? []),
    table(
      ['Must-have', 'Status', 'Why'],
      mustHaves.map(({ id, status, reason }) => [label(file.plan.mustHaves, id), STATUSES[status], reason]),
    ),
    list([
      ...work.tasks.flatMap(({ id, status, summary }) => (status === 'blocked' ? `${id} is blocked: ${summary}` : [])),
      ...brokenExclusions(inspection).map(({ id, reason }) => `Exclusion ${id} is broken: ${reason}`),
      ...settlements.map(
        ({ id, change, kept }) => `${kept ? 'Kept by amendment' : 'Refused'}, against ${id}: ${change}`,
      ),
    ]),
    facts({
      Suite: inspection.suite ? suiteSummary(inspection.suite) : noSuite,
      'New tests that fail': inspection.suite?.new_failures.join(', '),
      Changed: `${plural(changed.length, 'file')} in the working tree, not committed`,
      'Outside the plan, reverted': strayed('reverted'),
      'Outside the plan, added to it': strayed('amended'),
      'Outside the plan, still there': strayed('left'),
      Reworks: reworks > 0 && String(reworks),
    }),
  );
}

const label = (entries: readonly Entry[], id: string): string =>
  withId(entries, id)?.text.replace(/ — BECAUSE .*?(?= — EXCEPT |$)/, '') ?? id;
