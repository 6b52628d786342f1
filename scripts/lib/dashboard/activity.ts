import type { LoggedEvent } from '../blackboard/event-types.ts';

export type Counts = Record<string, number>;

interface SeatActivity {
  calls: number;
  /** By kind. */
  failures: Counts;
  invented_citations: number;
  ms: number;
  tokens: number;
  /** Those that it raised in reviews, and what became of them. */
  findings: Record<'raised' | 'reproduced' | 'fixed' | 'dismissed', number>;
}

const COUNCIL_OUTCOMES = new Set(['unanimous', 'majority', 'split', 'no_quorum']);

/** What some events add up to. Its public fields are the dashboard's JSON. */
export class Activity {
  events = 0;
  runs = { started: 0, finished: 0, failed: 0, cancelled: 0 };
  skills = byName<number>();
  /** Councils by outcome, and by how many of the counted seats agreed in the end: `majority, 2 of 3`. */
  verdicts = byName<number>();
  margins = byName<number>();
  /** How runs ended, by skill and then by outcome. Councils have their verdicts instead. */
  outcomes = byName<Counts>();
  plans = { presented: 0, approved: 0, amended: 0 };
  bugs_fixed = 0;
  experiences = 0;
  patterns = 0;
  ms = 0;
  calls = 0;
  tokens = 0;
  seats = byName<SeatActivity>();
  readonly #lastVotes = new Map<unknown, LoggedEvent<'council_voted'>>();
  readonly #awaitingApproval = new Set<unknown>();

  add(event: LoggedEvent): void {
    this.events++;
    switch (event.type) {
      case 'task_started':
        this.runs.started++;
        bump(this.skills, event.skill);
        break;
      case 'task_completed':
        this.#addCompletion(event);
        break;
      case 'seat_answered':
        this.#addAnswer(event);
        break;
      case 'finding_changed':
        bump(this.#seat(event.seat).findings, event.fate);
        break;
      case 'council_voted':
        this.#lastVotes.set(event.session_id, event);
        break;
      case 'review_complete':
        this.#addVerdict(event);
        break;
      case 'plan_presented':
        // A plan that is revised and shown again is still one plan.
        if (!this.#awaitingApproval.has(event.run)) this.plans.presented++;
        this.#awaitingApproval.add(event.run);
        break;
      case 'plan_approved':
        if (this.#awaitingApproval.delete(event.run)) this.plans.approved++;
        break;
      case 'plan_amended':
        this.plans.amended++;
        break;
      case 'bug_fixed':
        this.bugs_fixed++;
        break;
      case 'experience_recorded':
        this.experiences++;
        break;
      case 'pattern_promoted':
        this.patterns++;
    }
  }

  #addCompletion({ skill, outcome, ms, calls, tokens }: LoggedEvent<'task_completed'>): void {
    this.runs[outcome === 'failed' || outcome === 'cancelled' ? outcome : 'finished']++;
    if (skill && !COUNCIL_OUTCOMES.has(outcome ?? '')) {
      this.outcomes[skill] ??= byName<number>();
      bump(this.outcomes[skill], outcome);
    }
    this.ms += amount(ms);
    this.calls += amount(calls);
    this.tokens += amount(tokens);
  }

  #seat(name: string | null | undefined): SeatActivity {
    const findings = { raised: 0, reproduced: 0, fixed: 0, dismissed: 0 };
    const key = name ?? 'unknown';
    this.seats[key] ??= { calls: 0, failures: byName<number>(), invented_citations: 0, ms: 0, tokens: 0, findings };
    return this.seats[key];
  }

  #addAnswer(event: LoggedEvent<'seat_answered'>): void {
    const seat = this.#seat(event.seat);
    seat.calls++;
    if (event.ok === false) bump(seat.failures, event.kind);
    seat.invented_citations += amount(event.invented_citations);
    seat.ms += amount(event.ms);
    seat.tokens += amount(event.tokens);
  }

  #addVerdict({ run, skill, outcome }: LoggedEvent<'review_complete'>): void {
    if (skill !== 'council' || !outcome || !COUNCIL_OUTCOMES.has(outcome)) return;
    const vote = this.#lastVotes.get(run);
    this.#lastVotes.delete(run);
    const seats = amount(vote?.models_count);
    const decided = seats > 0 && (outcome === 'unanimous' || outcome === 'majority');
    bump(this.verdicts, outcome);
    bump(
      this.margins,
      decided ? `${outcome}, ${Math.round(amount(vote?.agreement_ratio) * seats)} of ${seats}` : outcome,
    );
  }
}

/** With no prototype, since a seat may be called `constructor`. */
const byName = <Value>(): Record<string, Value> => Object.create(null);

function bump(counts: Counts, name: string | null | undefined): void {
  const key = name ?? 'unknown';
  counts[key] = (counts[key] ?? 0) + 1;
}

/** The log is read unchecked, for speed, and other tools may append to it. */
const amount = (value: unknown): number => (typeof value === 'number' ? value : 0);
