import { clip, oneLine } from '../../base/text.ts';
import { quoted, someOf } from '../../proof/explain.ts';
import { appendix, blocks, facts, list, type Report, type Section, section } from '../../report/document.ts';
import { evidenceLevel } from '../diagnosis.ts';
import { type Incident, outcomeOf, standingAttempt } from '../incident.ts';
import { marksOf } from '../marks.ts';
import { STOPS } from '../stops.ts';
import {
  bisectionText,
  checkBlocks,
  critiqueBlocks,
  fixBlocks,
  gateBlocks,
  historyTable,
  marked,
  researchTable,
  scorecardTable,
  treeBlocks,
} from './parts.ts';

/** Where the run left things. */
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
  const { stop, awaitsApply } = incident;
  if (stop) return `Unresolved: ${STOPS[stop].reason}`;
  if (outcomeOf(incident) === 'fixed') return awaitsApply ? 'Fixed, and ready to apply' : 'Fixed';
  return 'Unproven: a change is ready, and one check is left to you';
}

function essentials(incident: Incident, { patch }: Stored): Record<string, string | false | undefined> {
  const { diagnosis, gate, attempts, awaitsApply } = incident;
  const marks = marksOf(incident);
  const { fix, checks } = standingAttempt(incident) ?? {};
  const place = awaitsApply ? 'in a worktree; your own tree does not have them' : 'in your working tree, uncommitted';
  return {
    Failure: diagnosis && marked(diagnosis.plain, marks.failure),
    'Root cause': marked(diagnosis?.root_cause, marks.root_cause),
    'Evidence level': diagnosis && evidenceLevel(diagnosis),
    'First bad commit': gate?.bisection && bisectionText(gate.bisection),
    Reproducer: gate && (gate.reproducer ? quoted(gate.reproducer.repro) : `None. ${gate.reason}`),
    [outcomeOf(incident) === 'fixed' ? 'Fix' : 'Change']: fix && marked(fix.account?.summary, marks.fix),
    Files: fix && `${someOf(fix.files)}, ${place}`,
    'Left in your tree': !fix && !awaitsApply && attempts.length > 0 && someOf(gate?.reproducer?.frozen.paths ?? []),
    'Rewritten tests that fail in their old form': someOf(checks?.suite?.old_form_failures ?? []),
    Patch: patch ? `\`${patch}\`` : undefined,
  };
}

function nextMoves(incident: Incident, { run, experience }: Stored): string[] {
  const { stop, awaitsApply, attempts, userCheck = attempts.at(-1)?.fix.account?.user_check } = incident;
  if (stop) return STOPS[stop].options;
  const apply = awaitsApply ? [`\`conclave apply ${run}\` merges it into your working tree.`] : [];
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
  const details = support.map(({ kind, finding }) => marked(`From ${kind}: ${finding}`));
  return [
    ...section(
      'Why',
      list(
        chain.map((link) => marked(link)),
        true,
      ),
    ),
    ...section('Details', list(details)),
    ...section('Causal tree', ...(diagnosis ? treeBlocks(diagnosis) : [])),
    ...sections,
    ...section('The change', ...(fix ? fixBlocks(fix) : [])),
    ...section('Critique', ...(critique ? critiqueBlocks(critique) : [])),
    ...section('Research', researchTable(research)),
    ...section('History', !stop && attempts.length > 1 && historyTable(attempts)),
    ...section('Gaps', list(gapsOf(incident).map((gap) => marked(gap, 'unknown')))),
    ...appendix('Reproduction', ...(gate && !checks?.proof ? gateBlocks(gate) : [])),
    ...appendix('Proof', ...(checks ? checkBlocks(checks) : [])),
  ];
}

function gapsOf({ diagnosis, attempts }: Incident): string[] {
  const { critique, failure } = attempts.at(-1) ?? {};
  const unchecked = critique?.findings.filter(({ result }) => result === 'not_checked') ?? [];
  return [
    ...(diagnosis?.gaps ?? []),
    ...unchecked.map(({ note }) => note),
    ...(failure ? [`A subagent gave no answer: ${failure.reason}.`] : []),
  ];
}
