import type { Project } from '../base/places.mjs';
import type { LoggedEvent } from '../blackboard/event-types.ts';
import { scanEvents } from '../blackboard/events.ts';
import { type ListedExperience, listExperiences } from '../blackboard/listing.ts';
import { listPatterns } from '../blackboard/patterns.ts';
import { type TrackRecord, trackRecords } from '../blackboard/track-record.ts';
import { Activity } from './activity.ts';
import { parseWhen } from './when.ts';

const DECISION_TYPES = ['council', 'deliberation'];

export interface OpenDecision {
  id: string;
  recorded_at: string;
  summary: string;
  verdict: string;
  /** The cited files that no longer hold their lines. */
  changed: string[];
}

/** All that the dashboard shows. What comes from the blackboard is of all time. */
export interface Overview {
  since: string;
  /** Null outside a host, where today stands in for the session. */
  session_id: string | null;
  session: Activity;
  period: Activity;
  stale: OpenDecision[];
  awaiting_outcome: OpenDecision[];
  track_records: TrackRecord[];
  patterns: { description: string; support: number }[];
}

export function overviewOf(project: Project, since: Date, sessionId: string | null): Overview {
  const [session, period] = [new Activity(), new Activity()];
  const isInSession = sessionId ? sessionTest(sessionId) : sinceTest(parseWhen('today'));
  const isInPeriod = sinceTest(since);
  for (const event of scanEvents(project, { since: Math.min(since.getTime(), parseWhen('week').getTime()) })) {
    if (isInPeriod(event)) period.add(event);
    if (isInSession(event)) session.add(event);
  }

  const decisions = DECISION_TYPES.flatMap((type) => listExperiences(project, { type }))
    .filter(({ experience }) => typeof experience.verdict === 'string')
    .sort((one, other) => other.experience.recorded_at.localeCompare(one.experience.recorded_at));
  return {
    since: since.toISOString(),
    session_id: sessionId,
    session,
    period,
    stale: decisions.filter(({ stale, outcome }) => stale && outcome !== 'failed').map(openDecision),
    awaiting_outcome: decisions.filter(({ outcome }) => outcome === null).map(openDecision),
    track_records: trackRecords(decisions),
    patterns: Object.values(listPatterns(project))
      .flat()
      .map(({ description, support }) => ({ description, support }))
      .sort((one, other) => other.support - one.support),
  };
}

function sinceTest(moment: Date): (event: LoggedEvent) => boolean {
  const earliest = moment.toISOString();
  return ({ at }) => at >= earliest;
}

/** For events in order. One that names no run, such as a promotion, goes with the event before it. */
function sessionTest(id: string): (event: LoggedEvent) => boolean {
  const runs = new Set<unknown>();
  let ours = false;
  return (event) => {
    if (event.type === 'task_started' && event.session === id) runs.add(event.run);
    const { run, session_id } = event as { run?: string; session_id?: string };
    if (run ?? session_id) ours = runs.has(run ?? session_id);
    return ours;
  };
}

const openDecision = ({ id, summary, changed, experience }: ListedExperience): OpenDecision => ({
  id,
  recorded_at: experience.recorded_at,
  summary,
  verdict: String(experience.verdict_text ?? experience.verdict),
  changed,
});
