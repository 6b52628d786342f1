import * as z from 'zod';
import { filled, oneOf } from '../../../base/schemas.ts';
import { json } from '../../../run/brief/answers.ts';
import { answeredOnce, id } from '../../../run/brief/fields.ts';
import { all, type Flow } from '../../../run/flow.ts';
import { playerFor } from '../../../run/players.ts';
import { askFor } from '../ask.ts';
import { type Deliberation, latest, type TurnRecord } from '../record.ts';
import { openPoints } from '../rules/ledger.ts';
import { type CitedClaim, citedClaimSchema } from '../turn/answers.ts';
import type { Hooks } from './hooks.ts';

const PASSES_A_TURN = 2;
const CLAIMS_A_PASS = 5;

const passSchema = z.object({ claims: z.array(citedClaimSchema) });
const rulingSchema = z.object({ id, verdict: oneOf(['holds', 'doubtful', 'fails']), reason: filled });
const auditSchema = z.object({ rulings: z.array(rulingSchema) });

/** One reasoning operator on one question. */
export interface Pass {
  operator: string;
  question: string;
  claims: (CitedClaim & { id: string; audit?: z.infer<typeof rulingSchema> })[];
}

export const modesHooks: Hooks = {
  calls: PASSES_A_TURN + 1,

  *synthesize(state, turn) {
    const questions = keyQuestions(state, turn);
    const passes = yield* all(
      questions.map((question, at) => reason(state, question, at)),
      state.concurrency,
    );
    return { passes: yield* audit(state, passes) };
  },

  checks(turn) {
    const made = turn.passes?.flatMap(({ claims }) => claims).length ?? 0;
    const kept = auditedClaims(turn).length;
    return [
      { gate: 'operator audit', passed: kept === made, detail: `${kept} of ${made} claims went on to synthesis` },
    ];
  },
};

/** What the synthesizer may see: nothing that failed its audit, or had none. */
export const auditedClaims = ({ passes = [] }: TurnRecord): object[] =>
  passes.flatMap(({ operator, claims }) =>
    claims.flatMap(({ claim, evidence, audit }) =>
      audit && audit.verdict !== 'fails'
        ? { operator, claim, evidence, audit: `${audit.verdict}: ${audit.reason}` }
        : [],
    ),
  );

/** Open points that have had no pass, tensions first; with none, the turn's focus. */
function keyQuestions({ turns }: Deliberation, { lineup }: TurnRecord): string[] {
  const asked = turns.flatMap(({ passes = [] }) => passes.map(({ question }) => question));
  const open = [...openPoints(turns, 'tension'), ...openPoints(turns, 'gap')].map(({ text }) => text);
  const fresh = open.filter((question) => !asked.includes(question)).slice(0, PASSES_A_TURN);
  return fresh.length > 0 ? fresh : [lineup.focus ?? 'The problem as a whole.'];
}

/** The operators take turns, so that a run uses as many different ones as it can. */
function* reason(state: Deliberation, question: string, at: number): Flow<Pass> {
  const operators = Object.keys(state.registry.operators);
  const used = state.turns.flatMap(({ passes = [] }) => passes).length;
  const operator = operators[(used + at) % operators.length] as string;
  const found = yield* askFor(`operator/${operator}`, state, {
    role: 'thinker',
    task: 'cdo/operator',
    values: { most: CLAIMS_A_PASS },
    material: {
      'The answer so far': latest(state, 'synthesis')?.answer,
      'Key question': question,
      Operator: `${operator}: ${state.registry.operators[operator]?.method}`,
    },
    answer: json(passSchema),
  });
  const claims = (found?.claims ?? []).slice(0, CLAIMS_A_PASS);
  return { operator, question, claims: claims.map((claim, n) => ({ id: `M${at * CLAIMS_A_PASS + n + 1}`, ...claim })) };
}

function* audit(state: Deliberation, passes: Pass[]): Flow<Pass[]> {
  const made = passes.flatMap(({ claims }) => claims);
  if (made.length === 0) return passes;
  const audited = yield* askFor('audit', state, {
    role: 'judge',
    task: 'cdo/audit',
    player: playerFor(state.players, 'outsider'),
    material: { 'Claims to audit': passes },
    answer: json(auditSchema, ({ rulings }) => answeredOnce(made, rulings)),
  });
  return passes.map((pass) => ({
    ...pass,
    claims: pass.claims.map((claim) => ({ ...claim, audit: audited?.rulings.find((each) => each.id === claim.id) })),
  }));
}
