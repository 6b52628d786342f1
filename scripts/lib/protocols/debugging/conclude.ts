import { join, relative } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import { writeJson } from '../../base/files.ts';
import type { Kept } from '../../change/apply.ts';
import { closeWorktrees } from '../../change/worktree.ts';
import { action, type Flow } from '../../run/flow.ts';
import type { Conclusion } from '../../run/protocol.ts';
import { emit, remember } from '../../run/steps.ts';
import { writePatch } from '../../workspace/patches.ts';
import { shortcomings } from './attempt.ts';
import {
  bugExperience,
  evidenceOf,
  handoverOf,
  type Incident,
  incidentOutcome,
  marksOf,
  remainingAttempt,
} from './incident.ts';
import { incidentReport } from './report/report.ts';

const EXIT_CODES = { fixed: EXIT.done, unresolved: EXIT.checkFailed, unproven: EXIT.noResult };

/** Stores the incident in the run's folder and in memory, and makes the report. */
export function* conclude(incident: Incident): Flow<Conclusion> {
  const { bug, attempts } = incident;
  const outcome = incidentOutcome(incident);
  const fix = remainingAttempt(incident)?.fix;
  const summary = summaryOf(incident);

  const experience = yield* remember('memory', { status: outcome, experience: bugExperience(incident) });
  const { run, root, patch } = yield* action('files', async ({ run, project, folder }) => {
    const patch = join(folder, 'fix.patch');
    writeJson(join(folder, 'incident.json'), { format: 1, ...summary, gate: incident.gate, attempts });
    if (fix) await writePatch(project, bug.base, fix.id, patch);
    return { run, root: project.root, patch: fix ? patch : null };
  });
  if (outcome === 'fixed') yield* emit('event', 'bug_fixed', { skill: bug.skill, iterations: attempts.length });

  const mergeable = !bug.inPlace && outcome !== 'unresolved' ? fix : undefined;
  const kept: Kept | undefined = mergeable && { merge: { base: bug.base, changed: mergeable.tree }, outcome };
  if (bug.inPlace || !fix) yield* closeWorktrees('worktrees');
  return {
    result: { ...summary, patch, experience },
    report: incidentReport(incident, { run, patch: patch && relative(root, patch), experience }),
    outcome,
    exitCode: EXIT_CODES[outcome],
    kept: outcome === 'fixed' ? kept : { ...kept, handover: handoverOf(incident) },
  };
}

function summaryOf(incident: Incident) {
  const { attempts, diagnosis, gate, stop } = incident;
  const last = attempts.at(-1);
  return {
    outcome: incidentOutcome(incident),
    stop: stop ?? null,
    root_cause: diagnosis?.root_cause ?? null,
    evidence_level: evidenceOf(incident) ?? null,
    marks: marksOf(incident),
    scorecard: last?.scorecard ?? null,
    proof: last?.checks?.proof?.id ?? null,
    bisection: gate?.bisection ?? null,
    files: remainingAttempt(incident)?.fix.files ?? [],
    history: attempts.map((each) => ({
      hypothesis: each.diagnosis.root_cause,
      verdict: each.verdict,
      why: shortcomings(each),
      rolled_back: each.rolledBack ?? false,
    })),
  };
}
