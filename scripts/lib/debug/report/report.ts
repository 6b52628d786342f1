import { clip, oneLine } from '../../base/text.ts';
import { quoted, someOf } from '../../proof/explain.ts';
import { appendix, blocks, facts, list, type Report, type Section, section } from '../../report/document.ts';
import { type Diagnosis, evidenceLevel } from '../diagnosis.ts';
import { type Incident, outcomeOf, standingAttempt } from '../incident.ts';
import { marksOf } from '../marks.ts';
import { isAmong } from '../reproducer.ts';
import { STOPS } from '../stops.ts';
import {
  bisectionText,
  checkBlocks,
  critiqueBlocks,
  fixBlocks,
  gateBlocks,
  historyTable,
  researchTable,
  scorecardTable,
  treeBlocks,
} from './parts.ts';

/** Where the run left things. Reports are shared, so paths start at the project's root. */
interface Stored {
  run: string;
  patch: string | null;
  experience: string | null;
}

const TONES = { fixed: 'good', unproven: 'warn', unresolved: 'bad' } as const;

export function incidentReport(incident: Incident, stored: Stored): Report {
  const { kind, bug, attempts, remarks = [] } = incident;
  const outcome = outcomeOf(incident);
  const last = attempts.at(-1);
  return {
    kind,
    subject: clip(oneLine(bug.problem), 300),
    verdict: {
      headline: headlineOf(incident),
      tone: TONES[outcome],
      blocks: blocks(
        facts(essentials(incident, stored)),
        last?.checks && scorecardTable(last.scorecard),
        outcome === 'unresolved' && historyTable(attempts),
        list([...remarks, ...nextMoves(incident, stored)]),
      ),
    },
    sections: sectionsOf(incident),
  };
}

function headlineOf(incident: Incident): string {
  const { stop, bug } = incident;
  if (stop) return `Unresolved: ${STOPS[stop].reason}`;
  if (outcomeOf(incident) === 'fixed') return bug.inPlace ? 'Fixed' : 'Fixed, and ready to apply';
  return 'Unproven: a change is ready, and one check is left to you';
}

function essentials(incident: Incident, { patch }: Stored): Record<string, string | false | undefined> {
  const { diagnosis, gate, attempts, bug } = incident;
  const { fix, checks, critique } = standingAttempt(incident) ?? {};
  const place = bug.inPlace ? 'in your working tree, uncommitted' : 'in a worktree; your own tree does not have them';
  return {
    ...(diagnosis ? diagnosisFacts(diagnosis) : { 'Root cause (unknown)': 'None was found.' }),
    'Change (assumed)': fix?.account?.summary,
    'Trade-offs (assumed)': fix?.account?.trade_offs,
    "The critic's caveat (assumed)": critique?.caveat,
    'Shown by code (verified)': shownByCode(incident),
    'Not reproduced': gate && !gate.reproducer && gate.reason,
    'Still to be searched (unknown)': someOf(
      diagnosis?.research.flatMap(({ query, finding }) => (finding ? [] : query)) ?? [],
    ),
    'First bad commit': gate?.bisection && bisectionText(gate.bisection),
    Files: fix && `${someOf(fix.files)}, ${place}`,
    'In the patch, though no fixer named them': someOf(unclaimedFiles(incident)),
    'Left in your tree': !fix && bug.inPlace && attempts.length > 0 && someOf(gate?.reproducer?.frozen.paths ?? []),
    'Rewritten tests that fail in their old form': someOf(checks?.suite?.old_form_failures ?? []),
    Patch: patch ? `\`${patch}\`` : undefined,
  };
}

const diagnosisFacts = (diagnosis: Diagnosis): Record<string, string> => ({
  'Failure (assumed)': diagnosis.plain,
  [`Root cause (assumed, on ${evidenceLevel(diagnosis)} evidence)`]: diagnosis.root_cause,
});

function shownByCode(incident: Incident): string | undefined {
  const reproducer = incident.gate?.reproducer;
  const proven = marksOf(incident).fix === 'verified' ? ' The change makes it pass, and loses no test.' : '';
  return reproducer ? `${quoted(reproducer.repro)} reproduces the failure.${proven}` : undefined;
}

/** A fixer's scratch files, or what the user edited while it worked. Reversing the patch would take those edits too. */
function unclaimedFiles(incident: Incident): string[] {
  const named = incident.attempts.flatMap(({ fix }) => fix.account?.files ?? []);
  const claimed = [...named, ...(incident.gate?.reproducer?.frozen.paths ?? [])];
  return standingAttempt(incident)?.fix.files.filter((path) => !isAmong(claimed, path)) ?? [];
}

function nextMoves(incident: Incident, { run, experience }: Stored): string[] {
  const { stop, bug, attempts, userCheck = attempts.at(-1)?.fix.account?.user_check } = incident;
  if (stop) return STOPS[stop].options;
  const apply = bug.inPlace ? [] : [`\`conclave apply ${run}\` merges it into your working tree.`];
  if (outcomeOf(incident) === 'fixed') return apply;
  return [
    ...apply,
    `The check that is left for you: ${userCheck || 'do what showed the bug, and see whether it still does.'}`,
    `Record what you find with \`conclave blackboard outcome ${experience} held\`, or \`failed\`.`,
  ];
}

function sectionsOf(incident: Incident): Section[] {
  const { diagnosis, gate, attempts, stop, sections = [] } = incident;
  const fix = standingAttempt(incident)?.fix;
  const { checks, critique } = attempts.at(-1) ?? {};
  const { chain = [], support = [], research = [] } = diagnosis ?? {};
  const details = support.map(({ kind, finding }) => `From ${kind}: ${finding}`);
  return [
    ...section('Why (assumed)', list(chain, true)),
    ...section('Details (assumed)', list(details)),
    ...section('Causal tree (assumed)', ...(diagnosis ? treeBlocks(diagnosis) : [])),
    ...sections,
    ...section('The change (assumed)', ...(fix ? fixBlocks(fix) : [])),
    ...section('Critique (assumed)', ...(critique ? critiqueBlocks(critique) : [])),
    ...section('Research (assumed)', researchTable(research)),
    ...section('History', !stop && historyTable(attempts.slice(0, -1))),
    ...section('Gaps (unknown)', list(gapsOf(incident))),
    ...appendix('Reproduction', ...(gate && !checks?.proof ? gateBlocks(gate) : [])),
    ...appendix('Proof', ...(checks ? checkBlocks(checks) : [])),
  ];
}

function gapsOf({ diagnosis, attempts }: Incident): string[] {
  const { fix, critique, failure } = attempts.at(-1) ?? {};
  const unchecked = critique?.findings.filter(({ result }) => result === 'not_checked') ?? [];
  return [
    ...(diagnosis?.gaps ?? []),
    ...(fix?.account && !fix.account.trade_offs ? ['The fixer named no trade-offs.'] : []),
    ...unchecked.map(({ topic }) => `The critic did not check: ${topic.replaceAll('_', ' ')}.`),
    ...(failure ? [`A subagent gave no answer: ${failure.reason}.`] : []),
  ];
}
