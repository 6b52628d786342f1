// The top of the report, and all that a host is shown: what models say, what code saw, and what is left to do.

import { listed } from '../../../base/text.ts';
import { isAmong } from '../../../change/worktree.ts';
import { type Block, blocks, facts, list, type Report, text } from '../../../report/document.ts';
import { quoted, someOf } from '../../../report/gist.ts';
import { evidenceOf, type Incident, incidentOutcome, remainingAttempt } from '../incident.ts';
import { type Criterion, criteria, howItFared } from '../scorecard.ts';
import { STOPS } from '../stops.ts';
import { bisectionText, historyTable, scorecardTable } from './parts.ts';

/** Where the run left things. Reports are shared, so paths start at the project's root. */
export interface Locations {
  run: string;
  patch: string | null;
  experience: string | null;
}

const TONES = { fixed: 'good', unproven: 'warn', unresolved: 'bad' } as const;

export function verdictOf(incident: Incident, locations: Locations): Report['verdict'] {
  const { attempts, remarks = [] } = incident;
  const outcome = incidentOutcome(incident);
  const last = attempts.at(-1);
  const notPassed = criteria.filter((each) => last?.scorecard[each].result !== 'pass');
  return {
    headline: headlineOf(incident),
    tone: TONES[outcome],
    blocks: blocks(
      ...under('What the models say (assumed):', claims(incident)),
      ...under('What code saw (verified):', observations(incident, locations)),
      ...under('What nobody found out (unknown):', unknowns(incident)),
      last?.checks && scorecardTable(last.scorecard, notPassed),
      outcome === 'unresolved' && historyTable(attempts),
      list([...remarks, ...nextMoves(incident, locations)]),
    ),
  };
}

function headlineOf(incident: Incident): string {
  const { stop, bug } = incident;
  if (stop) return `Unresolved: ${STOPS[stop].reason}`;
  if (incidentOutcome(incident) === 'fixed') return bug.inPlace ? 'Fixed' : 'Fixed, and ready to apply';
  return 'Unproven: a change is ready, and one check is left to you';
}

const under = (lead: string, block: Block | undefined): Block[] => (block ? blocks(text(lead), block) : []);

function claims(incident: Incident): Block | undefined {
  const { diagnosis } = incident;
  if (!diagnosis) return undefined;
  const { fix, critique, scorecard } = remainingAttempt(incident) ?? {};
  return facts({
    Failure: diagnosis.plain,
    [`Root cause, on ${evidenceOf(incident)} evidence`]: diagnosis.root_cause,
    Change: fix?.account?.summary,
    // The critic has read the fixer's trade-offs, and is asked to take in those that hold.
    'Side effects': critique?.caveat || fix?.account?.trade_offs,
    Review: critique && scorecard?.cause.result === 'pass' && 'The critic finds the cause removed.',
  });
}

function observations(incident: Incident, { patch }: Locations): Block | undefined {
  const { gate, attempts, bug } = incident;
  const { fix, checks, scorecard } = remainingAttempt(incident) ?? {};
  const passed = (criterion: Criterion): boolean => scorecard?.[criterion].result === 'pass';
  const fared = checks?.proof && passed('symptom') ? howItFared(checks.proof) : 'shows the failure.';
  // A check that only runs the reproducer again is no further evidence.
  const others = [
    checks?.related && checks.related.command !== gate?.reproducer?.repro && passed('related') && 'related tests pass',
    checks?.prediction && passed('prediction') && "the prediction's own test passes",
  ].filter(Boolean);
  const place = bug.inPlace ? 'in your working tree, uncommitted' : 'in a worktree; your own tree does not have them';
  return facts({
    Reproducer: gate?.reproducer && `${quoted(gate.reproducer.repro)} ${fared}`,
    Suite: passed('regressions') && scorecard?.regressions.evidence,
    Also: others.join('; '),
    'Rewritten tests that fail in their old form': someOf(checks?.suite?.old_form_failures ?? []),
    Warnings: checks?.proof?.warnings?.map(({ detail }) => detail).join(' '),
    'First bad commit': gate?.bisection?.outcome === 'found' && bisectionText(gate.bisection),
    Files: fix && `${someOf(fix.files)}, ${place}`,
    'In the patch, though no fixer named them': someOf(unclaimedFiles(incident)),
    'Left in your tree': !fix && bug.inPlace && attempts.length > 0 && someOf(gate?.reproducer?.frozen.paths ?? []),
    Patch: patch && incidentOutcome(incident) !== 'fixed' && `\`${patch}\``,
  });
}

const unknowns = ({ diagnosis, gate, attempts }: Incident): Block | undefined =>
  facts({
    'Root cause': !diagnosis && 'None was found.',
    'Not reproduced': gate && !gate.reproducer && gate.reason,
    'First bad commit': gate?.bisection && gate.bisection.outcome !== 'found' && bisectionText(gate.bisection),
    'The critic did not check': listed(
      attempts
        .at(-1)
        ?.critique?.findings.flatMap(({ topic, result }) =>
          result === 'not_checked' ? topic.replaceAll('_', ' ') : [],
        ) ?? [],
    ),
    'Still to be searched': someOf(diagnosis?.research.flatMap(({ query, finding }) => (finding ? [] : query)) ?? []),
  });

/** A fixer's scratch files, or what the user edited while it worked. Reversing the patch would take those edits too. */
function unclaimedFiles(incident: Incident): string[] {
  const named = incident.attempts.flatMap(({ fix }) => fix.account?.files ?? []);
  const claimed = [...named, ...(incident.gate?.reproducer?.frozen.paths ?? [])];
  return remainingAttempt(incident)?.fix.files.filter((path) => !isAmong(claimed, path)) ?? [];
}

function nextMoves(incident: Incident, { run, experience }: Locations): string[] {
  const { stop, bug, attempts, userCheck = attempts.at(-1)?.fix.account?.user_check } = incident;
  if (stop)
    return [
      ...STOPS[stop].options,
      `\`--from ${run}\` hands this run's reproducer and failed tries to \`debug-loop\` or \`war-room\`.`,
    ];
  const apply = bug.inPlace ? [] : [`\`conclave apply ${run}\` merges it into your working tree.`];
  if (incidentOutcome(incident) === 'fixed') return apply;
  return [
    ...apply,
    `The check that is left for you: ${userCheck || 'do what showed the bug, and see whether it still does.'}`,
    `Record what you find with \`conclave blackboard outcome ${experience} held\`, or \`failed\`.`,
  ];
}
