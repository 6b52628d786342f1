// A fix run's report. Its verdict is one screen: what held, what is in doubt, what to type next, and the diff.
import { join, relative } from 'node:path';
import { clip, listed, oneLine, plural } from '../../base/text.ts';
import type { Disagreement } from '../../change/rank.ts';
import { strayNotice } from '../../change/worktree.ts';
import { proofBlocks, warningText } from '../../proof/blocks.ts';
import { failingAssertion } from '../../proof/reports/failing-assertion.ts';
import { appendix, type Block, blocks, facts, list, type Report, section, table } from '../../report/document.ts';
import { gist, quoted, someOf } from '../../report/gist.ts';
import { sandboxSymptom } from '../../sandbox/symptom.ts';
import type { Merge } from '../../workspace/merge.ts';
import type { Decision } from './conclude.ts';
import {
  type Candidate,
  candidatesIn,
  cannotBeJudged,
  choicesAmong,
  failuresIn,
  isClean,
  isOutOfCalls,
  isProven,
  shortcomings,
  warningsOf,
  works,
} from './ladder.ts';
import type { Task } from './reproduce.ts';

const SHOWN_LINES = 16;
const SHOWN_DISAGREEMENTS = 2;
const TONES = { fixed: 'good', unproven: 'warn', disputed: 'warn', not_reproduced: 'bad', unresolved: 'bad' } as const;

/** What was done once the run was decided. */
export interface Aftermath {
  run: string;
  root: string;
  /** Each try's patch file, by its number. */
  patches: Record<number, string>;
  /** The flag whose cap was reached. */
  cap?: string;
  /** The user's files that changed meanwhile. */
  strays: string[];
  applied?: Merge & { proofHolds: boolean };
}

export function fixReport(decision: Decision, aftermath: Aftermath): Report {
  const { setting, outcome, winner, tries, miss, disagreements } = decision;
  const made = candidatesIn(tries);
  const best = winner ?? (outcome === 'unproven' ? choicesAmong(made)[0] : undefined);
  const patchOf = ({ number }: Candidate): string => {
    const file = aftermath.patches[number];
    return file ? quoted(relative(aftermath.root, file)) : '';
  };
  const verdict = {
    headline: headlineOf(decision, aftermath),
    tone: TONES[outcome],
    blocks: blocks(
      best && facts({ ...findings(decision, best), Patch: patchOf(best) }),
      !best && triesTable(made),
      ...disagreements.slice(0, outcome === 'disputed' ? SHOWN_DISAGREEMENTS : 0).map(caseBlock),
      list([...remarks(decision, best, aftermath), ...nextMoves(decision, aftermath)]),
      best && verbatim('The diff, tests aside', withoutHeaders(best.diff), 'diff'),
      miss?.output && verbatim('What the reproducer printed', failingAssertion(miss.output)),
    ),
  };
  const sections = [
    ...section('Tries', best && made.length > 1 && triesTable(made)),
    ...appendix('Where the fixes differ', ...disagreements.map(caseBlock)),
    ...made.flatMap((each) =>
      appendix(
        `Try ${each.number}: ${each.name}`,
        facts({ 'Its summary (assumed)': each.summary, Patch: patchOf(each) }),
        each.change.touched.length > 0 && {
          type: 'verbatim',
          title: 'The diff',
          text: each.change.patch,
          language: 'diff',
        },
        ...(each.checks.proof ? proofBlocks(each.checks.proof) : []),
      ),
    ),
  ];
  return { kind: 'Fix', subject: clip(oneLine(setting.problem), 200), verdict, sections };
}

function headlineOf({ outcome, winner, miss, tries }: Decision, { applied, cap }: Aftermath): string {
  const made = candidatesIn(tries);
  const fate = applied?.merged ? 'applied' : 'not applied';
  const doubt = made.some(works) ? 'a fix passes, but is in doubt' : 'a fix could not be judged';
  const lack = made.length > 0 ? `no fix held in ${plural(made.length, 'try', 'tries')}` : 'no seat could answer';
  return {
    fixed: `Fixed by ${winner?.name}, and ${applied ? fate : 'ready to apply'}`,
    disputed: 'Disputed: the fixes work, and differ on a case that you must decide',
    not_reproduced: 'Not reproduced, so nothing was fixed',
    unproven: `Unproven: ${miss ? 'the reproducer could not run, so nothing was fixed' : doubt}`,
    unresolved: `Unresolved: ${isOutOfCalls(tries) ? `the run reached ${cap ?? 'its limit on model calls'}` : lack}`,
  }[outcome];
}

function findings({ task }: Decision, best: Candidate): Record<string, string | false | undefined> {
  const { proof, suite, tools } = best.checks;
  const { base_failures, base_runs, fix_failures, fix_runs } = proof?.turns ?? {};
  const fared = `failed ${base_failures} of ${base_runs} runs before, and ${fix_failures} of ${fix_runs} after.`;
  const ran = tools.map(
    ({ after }) => `${quoted(after.command)} ${after.passed ? 'passes' : 'fails, as it did before'}`,
  );
  return {
    [`${best.name} says (assumed)`]: gist(best.summary, 240),
    Reproducer: Boolean(fix_runs) && `${quoted(task?.reproducer.repro ?? '')} ${fared}`,
    Suite:
      suite?.reason ??
      (isProven(best) && 'None ran, as none was found, so nothing guards the rest. `--suite` names one.'),
    'Failing before and after': someOf(suite?.already_failing ?? []),
    'Build and lint': ran.join('; '),
    Files: someOf(best.change.files, 5),
  };
}

const triesTable = (made: Candidate[]): Block | undefined =>
  table(
    ['Try', 'Seat', 'Verdict', 'Why'],
    made.map((each) => [
      String(each.number),
      each.name,
      { text: each.verdict.replace('_', ' '), tone: isClean(each) ? 'good' : works(each) ? 'warn' : 'bad' },
      gist(shortcomings(each).join(' ') || each.summary, 200),
    ]),
  );

const caseBlock = ({ test, passes, fails, shown }: Disagreement): Block =>
  verbatim(`${quoted(test)} passes on ${listed(passes)}, and fails on ${listed(fails)}`, shown);

function remarks(decision: Decision, best: Candidate | undefined, { strays }: Aftermath): string[] {
  const { setting, task, miss, tries, disagreements, outcome } = decision;
  const made = candidatesIn(tries);
  const doubts = best ? shortcomings(best) : [];
  const warnings = (best ? warningsOf(best) : []).map(warningText).filter((text) => !doubts.includes(text));
  const outputs = [best?.checks.suite?.base, best ? undefined : made.at(-1)?.failing].filter(
    (run) => run?.passed === false,
  );
  const symptom = task?.checks.sandbox && sandboxSymptom(outputs.map((run) => run?.output).join('\n'));
  const beaten = outcome === 'fixed' ? disagreements.slice(0, SHOWN_DISAGREEMENTS) : [];
  return [
    miss?.reason,
    task && best && aboutSuite(task, best),
    task?.brokenLint && `Warning: ${task.brokenLint.reason}`,
    ...doubts.map((doubt) => `In doubt: ${doubt}`),
    ...(best ? ignoredFileOf(best) : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...beaten.map(({ test, fails }) => `It passes ${quoted(test)}, which ${listed(fails)} failed.`),
    symptom &&
      `Some tests seem to need what the sandbox withholds (${quoted(symptom)}). With \`--ask\` they run outside it, once you approve.`,
    !symptom &&
      task?.checks.sandbox &&
      outcome === 'unresolved' &&
      made.length > 0 &&
      made.every(({ verdict }) => verdict === 'not_fixed') &&
      'The tests ran in the sandbox. If they need the network, a service or a key, `--ask` runs them outside it, once you approve.',
    ...failuresIn(tries).map(
      ({ name, failure }) =>
        failure.kind !== 'no-calls-left' &&
        `${name} failed (${failure.kind}): ${gist(failure.reason, 160).replace(/[^.!?…]$/, '$&.')} ${failure.cure ?? ''}`,
    ),
    strays.length > 0 && strayNotice(strays),
    setting.apply && outcome !== 'fixed' && 'Nothing was applied.',
  ].flatMap((remark) => remark || []);
}

function aboutSuite({ checks, spareSuite }: Task, best: Candidate): string | false {
  if (cannotBeJudged(best)) return '`--suite` names another command for the tests.';
  const ran = best.checks.proof?.commands.suite;
  if (!ran || ran !== spareSuite || ran === checks.suite) return false;
  return `Warning: the project's own suite cannot run here, so ${quoted(ran)} ran, which a model named.`;
}

const ignoredFileOf = (each: Candidate): string[] =>
  warningsOf(each).flatMap(({ kind, path }) =>
    kind === 'ignored_file' ? `That file is kept as ${join(each.folder, path)}.` : [],
  );

function nextMoves({ outcome, miss, tries }: Decision, { run, applied }: Aftermath): string[] {
  const deeper = `\`conclave debug-loop --from ${run}\``;
  const choices = choicesAmong(candidatesIn(tries)).filter((each) => outcome !== 'disputed' || isClean(each));
  const take = listed(
    choices.map(({ name }) => `\`conclave apply ${run} --seat ${name}\``),
    'or',
  );
  if (applied) return applicationLines(run, applied);
  if (outcome === 'fixed') return [`\`conclave apply ${run}\` merges it into your working tree.`];
  if (outcome === 'disputed') return [`Decide which is right, and take that fix with ${take}.`];
  if (miss && outcome !== 'unresolved')
    return [miss.next ?? `Give a command that shows the bug with --repro, or have it investigated with ${deeper}.`];
  if (outcome === 'unproven')
    return [`Read the patch. ${take} takes it as it is, and ${deeper} looks for a better one.`];
  return [`${deeper} takes up the reproducer and these tries, and looks for the cause.`];
}

function applicationLines(run: string, applied: NonNullable<Aftermath['applied']>): string[] {
  if (!applied.merged) {
    return [
      `It clashes with your later edits to ${someOf(applied.conflicts)}, so your files are as they were. Set those aside, and run \`conclave apply ${run}\`.`,
    ];
  }
  const unseen = applied.proofHolds ? '' : ' Your tree has other edits that the proof did not see.';
  return [`It is in your working tree, uncommitted.${unseen}`];
}

const withoutHeaders = (diff: string): string =>
  diff.replace(/^diff --git .*\n(?:index .*\n--- .*\n(?=\+\+\+ ))/gm, '');

function verbatim(title: string, whole: string, language?: string): Block {
  const lines = whole.trimEnd().split('\n');
  const shown = lines.slice(0, SHOWN_LINES).map((line) => clip(line, 200));
  const more = lines.length > SHOWN_LINES ? `, ${SHOWN_LINES} of ${lines.length} lines` : '';
  return { type: 'verbatim', title: title + more, text: shown.join('\n'), language, open: true };
}
