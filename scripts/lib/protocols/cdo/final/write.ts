import { clip } from '../../../base/text.ts';
import type { AgentOutcome, AnswerFormat } from '../../../run/agent.ts';
import { json } from '../../../run/brief/answers.ts';
import { answeredOnce } from '../../../run/brief/fields.ts';
import { type Flow, note } from '../../../run/flow.ts';
import { playerFor } from '../../../run/players.ts';
import { isStop } from '../../../run/signals.ts';
import { ask, askFor, failureText } from '../ask.ts';
import { hooksOf } from '../modifiers/hooks.ts';
import { judgedCriteria } from '../modifiers/judge.ts';
import { agentsHeard, answered, type Check, type Deliberation, latest, type TurnRecord } from '../record.ts';
import { boundsOf } from '../rules/bounds.ts';
import { claimId, type RuledClaim, ruleOnClaims, sectionFaults } from '../rules/claims.ts';
import { ledgerOf } from '../rules/ledger.ts';
import type { AgentWork } from '../turn/answers.ts';
import { type ClaimRulings, claimRulingsSchema, type FinalDraft, finalDraftSchema } from './answers.ts';

/** The agents' work shares this many characters of the author's brief, so that a long run still fits a model. */
const ROOM_FOR_WORK = 150_000;

export type Final = Omit<FinalDraft, 'claims'> & { claims: RuledClaim[]; checks: Check[] };

export interface Draft {
  outcome: AgentOutcome<FinalDraft>;
  /** What its author knew. */
  state: Deliberation;
}

/** Where there is only one turn, the author reads the same work as the synthesizer, so neither waits for the other. */
export function* draftEarly(before: Deliberation, turn: TurnRecord): Flow<Draft | undefined> {
  const alone = boundsOf(before).turns.max === 1 && hooksOf(before).length === 0;
  return alone && answered(turn).length > 0 ? yield* writeDraft('author', { ...before, turns: [turn] }) : undefined;
}

function* writeDraft(name: string, state: Deliberation): Flow<Draft> {
  const outcome = yield* ask(name, state, {
    role: 'author',
    task: 'cdo/final',
    until: isStop,
    values: { stopReason: state.stopReason },
    material: authorsMaterial(state),
    answer: withSoftFaults(json(finalDraftSchema), (draft) => sectionFaults(draft, state)),
  });
  return { outcome, state };
}

/** An early draft stands unless a correction came after it, or it leaves out dissent that the synthesis then showed. */
function stillFits(draft: Draft, state: Deliberation): boolean {
  const faults = (known: Deliberation): number =>
    draft.outcome.ok ? sectionFaults(draft.outcome.value, known).length : 0;
  return knewAll(draft, state) && faults(state) === faults(draft.state);
}

const knewAll = (draft: Draft, { corrections }: Deliberation): boolean =>
  draft.state.corrections.length === corrections.length;

/** The author drafts, and a validator who has seen none of the turns checks the draft. */
export function* writeFinal(state: Deliberation, early?: Draft): Flow<Final | undefined> {
  const { outcome } =
    early && stillFits(early, state) ? early : yield* writeDraft(early ? 'author-2' : 'author', state);
  const drafted = !outcome.ok && early && knewAll(early, state) ? early.outcome : outcome;
  if (!drafted.ok) {
    if (drafted.kind !== 'withdrawn') yield* note('no-draft', `The author failed (${failureText(drafted)}).`);
    return undefined;
  }

  const draft = drafted.value;
  const unseen = drafted === early?.outcome ? doubtsOf(state) : [];
  const validation = draft.claims.length > 0 ? yield* validate(state, draft, unseen) : undefined;
  const claims = ruleOnClaims(draft, validation);
  const { revised } = validation ?? {};
  const confidence = Math.min(draft.confidence, revised?.confidence ?? 1);
  const actions = revised?.actions.length ? revised.actions : draft.actions;
  return { ...draft, ...revised, confidence, actions, claims, checks: checksOf(sectionFaults(draft, state), claims) };
}

/** What the synthesizer holds against the agents' work. An early author has not seen it, so the validator must. */
const doubtsOf = (state: Deliberation): object[] =>
  latest(state, 'synthesis')?.claims.filter(({ verdict }) => verdict === 'refuted' || verdict === 'contested') ?? [];

function validate(state: Deliberation, draft: FinalDraft, doubts: object[]): Flow<ClaimRulings | undefined> {
  const { headline, answer, details, confidence, confidence_reason, actions } = draft;
  const claims = draft.claims.map((claim, at) => ({ id: claimId(at), ...claim }));
  const unrevised = ({ rulings, revised }: ClaimRulings): string[] =>
    !revised && rulings.some(({ verdict }) => verdict === 'retracted')
      ? ['You retracted a claim, so give `revised`: the text as it stands without that claim.']
      : [];
  return askFor('validator', state, {
    role: 'judge',
    task: 'cdo/validate',
    player: playerFor(state.players, 'outsider'),
    until: isStop,
    material: {
      Text: { headline, answer, details, confidence, confidence_reason, actions },
      Claims: claims,
      'Refuted or contested, unknown to the author': doubts,
    },
    answer: withSoftFaults(
      json(claimRulingsSchema, ({ rulings }) => answeredOnce(claims, rulings)),
      unrevised,
    ),
  });
}

/** These faults send an answer back too, but it stands if no better one comes: a whole run is not lost to them. */
const withSoftFaults = <T>(format: AnswerFormat<T>, faultsOf: (value: T) => string[]): AnswerFormat<T> => ({
  ...format,
  async read(text, context) {
    const reading = await format.read(text, context);
    return reading.value ? { ...reading, faults: [...(reading.faults ?? []), ...faultsOf(reading.value)] } : reading;
  },
});

function authorsMaterial(state: Deliberation): Record<string, unknown> {
  const share = Math.floor(ROOM_FOR_WORK / Math.max(1, agentsHeard(state.turns)));
  const last = latest(state, 'synthesis');
  const turns = state.turns.flatMap((turn) => {
    const { answer, directive, surprises } = turn.synthesis ?? {};
    return [
      ...answered(turn).map(({ role, work }) => [
        `Turn ${turn.number}: ${role.name}`,
        work && clip(workText(work), share),
      ]),
      [`Turn ${turn.number}: synthesis`, answer && { answer, agreeing: directive?.agreeing, surprises }],
    ];
  });
  return {
    ...Object.fromEntries(turns),
    'Gaps and tensions, with the turns that opened and closed them': ledgerOf(state.turns),
    'Last synthesis': last && { ...last, directive: { confidence: last.directive.confidence } },
    'Declared goals, and the steps toward them': latest(state, 'reality'),
    "The judge's verdicts": judgedCriteria(state),
    Layers: state.layers,
  };
}

function workText({ position, claims, unknowns }: AgentWork): string {
  const lines = claims.map(({ claim, evidence }) =>
    [`- ${claim}`, ...evidence.map(({ path, line, status, quote }) => `[${path}:${line} ${status}: ${quote}]`)].join(
      ' ',
    ),
  );
  return [position, ...lines, ...unknowns.map((unknown) => `Unknown: ${unknown}`)].join('\n');
}

function checksOf(faults: string[], claims: RuledClaim[]): Check[] {
  const survivors = claims.filter(({ verdict }) => verdict === 'survived').length;
  const candidates = claims.filter(({ candidate }) => candidate).length;
  return [
    { gate: 'sections', passed: faults.length === 0, detail: faults.join(' ') || 'all that the run calls for' },
    { gate: 'layers', passed: candidates === 0, detail: `${candidates} marked CANDIDATE` },
    {
      gate: 'validation',
      passed: claims.length > 0 && survivors === claims.length,
      detail: `${survivors} of ${claims.length} claims survived`,
    },
  ];
}
