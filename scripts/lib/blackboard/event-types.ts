// Every event, and the fields that it may carry. No kind of field admits a sentence, so the log can be handed to other
// tools without showing them a prompt or a model's words.

const FIELD_KINDS = {
  /** An id, or one word such as an outcome. */
  name: (value: unknown): value is string => typeof value === 'string' && /^[\w.:@/-]{1,128}$/.test(value),
  count: (value: unknown): value is number => Number.isFinite(value),
  flag: (value: unknown): value is boolean => typeof value === 'boolean',
};

type FieldKind = keyof typeof FIELD_KINDS;

const EVENT_FIELDS = {
  task_started: { run: 'name', skill: 'name', session: 'name' },
  task_completed: { run: 'name', skill: 'name', outcome: 'name', ms: 'count', calls: 'count', tokens: 'count' },
  error_encountered: { run: 'name', skill: 'name', kind: 'name' },
  seat_answered: {
    run: 'name',
    seat: 'name',
    ok: 'flag',
    kind: 'name',
    ms: 'count',
    tokens: 'count',
    invented_citations: 'count',
  },
  council_voted: {
    session_id: 'name',
    models_count: 'count',
    agreement_ratio: 'count',
    outcome: 'name',
    round: 'count',
  },
  review_complete: { run: 'name', skill: 'name', outcome: 'name', rounds: 'count', findings: 'count' },
  /** `fate` is `raised`, `reproduced`, `fixed` or `dismissed`. There is one event for each seat that raised it. */
  finding_changed: { run: 'name', seat: 'name', finding: 'name', fate: 'name' },
  issue_found: { run: 'name', skill: 'name', iteration: 'count', evidence: 'name' },
  bug_fixed: { run: 'name', skill: 'name', iterations: 'count' },
  test_passed: { run: 'name', skill: 'name', check: 'name', outcome: 'name', tests: 'count' },
  test_failed: { run: 'name', skill: 'name', check: 'name', outcome: 'name', tests: 'count', failures: 'count' },
  plan_presented: { run: 'name', plan: 'name', mode: 'name', outcome: 'name', must_haves: 'count' },
  plan_approved: { run: 'name', plan: 'name', mode: 'name', override: 'flag' },
  plan_amended: { run: 'name', plan: 'name', changes: 'count' },
  experience_recorded: { run: 'name', experience: 'name', task_type: 'name' },
  outcome_recorded: { experience: 'name', outcome: 'name' },
  pattern_promoted: { pattern: 'name', category: 'name', support: 'count' },
} as const satisfies Record<string, Record<string, FieldKind>>;

export type EventType = keyof typeof EVENT_FIELDS;

export const EVENT_TYPES = Object.keys(EVENT_FIELDS) as EventType[];

type ValueOf<Kind> = Kind extends 'name' ? string : Kind extends 'count' ? number : boolean;

export type EventFields<Type extends EventType> = {
  [Field in keyof (typeof EVENT_FIELDS)[Type]]?: ValueOf<(typeof EVENT_FIELDS)[Type][Field]> | null;
};

/** One line of the log. `at` is an ISO time in UTC. */
export type LoggedEvent<Type extends EventType = EventType> = {
  [Each in Type]: { v: 1; at: string; type: Each; key?: string } & EventFields<Each>;
}[Type];

/** Exactly the fields of this type of event; whatever is absent or of the wrong kind is null. */
export function admit(type: EventType, fields: Record<string, unknown>): Record<string, unknown> {
  const kinds: Record<string, FieldKind> = EVENT_FIELDS[type];
  return Object.fromEntries(
    Object.entries(kinds).map(([name, kind]) => [name, FIELD_KINDS[kind](fields[name]) ? fields[name] : null]),
  );
}
