// Another skill asks whether a change or the intent behind it should give way. Nobody is asked anything.
import { badInput } from '../../base/errors.ts';
import { clip, listed, oneLine, printable } from '../../base/text.ts';
import type { Flow } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall } from '../../run/steps.ts';
import type { Output } from './ballot/envelope.ts';
import { takeMinutes } from './clerk.ts';
import { announce, convene } from './frame.ts';
import { PHASES } from './protocol.ts';
import {
  type Council,
  type CouncilRecord,
  type Frame,
  lastOf,
  margin,
  nameOf,
  type Round,
  type Settings,
} from './record.ts';
import { namesOf, reasonOf, sidesOf } from './report/summary.ts';
import { holdRound } from './round.ts';
import { goesOn } from './rules.ts';
import { concludeWithoutCouncil, giveVerdict } from './verdict.ts';

const REQUIRED = ['CONFLICT TYPE', 'ORIGINAL INTENT', 'CHANGE'] as const;

/** Labelled parts: the required ones and any others. */
export type Conflict = Record<(typeof REQUIRED)[number], string> & Record<string, string>;

export interface Ruling {
  /** `update_intent` keeps the change, `revert_fix` undoes it; null without a majority. */
  decision: 'update_intent' | 'revert_fix' | null;
  round: number;
  agreed_by: string[];
  dissent: string | null;
  reasoning: string;
  debug_log_entry: string;
}

/** Without a record, the council could not sit. */
type Arbitrated = { council: Council; record?: CouncilRecord; ruling: Ruling };

export const arbitration: Protocol<{ conflict: Conflict; settings: Settings; output: Output }> = {
  name: 'arbitration',
  version: 1,
  phases: PHASES,

  *flow({ conflict, settings, output }): Flow<Conclusion> {
    const task = frameOf(conflict, []).question;
    const { constraints } = yield* recall('frame/memory', { skill: 'council', task, type: 'council' });
    const { ruling, record, council } = yield* arbitrate(conflict, settings, constraints);
    const conclusion = record
      ? yield* giveVerdict(record, { output })
      : yield* concludeWithoutCouncil(council, ruling.reasoning, output);
    conclusion.report.verdict.blocks.push({
      type: 'verbatim',
      title: 'Ruling',
      text: JSON.stringify(ruling, null, 2),
      language: 'json',
      open: true,
    });
    return { ...conclusion, result: { ...conclusion.result, ...ruling } };
  },
};

/** For other protocols too: `yield* within('…', arbitrate(…))`. */
export function* arbitrate(conflict: Conflict, settings: Settings, constraints: string[]): Flow<Arbitrated> {
  // Frame
  const { council, notice, obstacle } = yield* convene(frameOf(conflict, constraints), {
    ...settings,
    experiments: false,
  });
  if (obstacle) {
    const debug_log_entry = `No council could sit on "${typeOf(conflict)}", so nothing was decided.`;
    return {
      council,
      ruling: { decision: null, round: 0, agreed_by: [], dissent: null, reasoning: obstacle, debug_log_entry },
    };
  }
  yield* announce(council, notice);
  // Round
  const rounds: Round[] = [];
  while (goesOn(rounds, settings)) rounds.push(yield* holdRound(council, rounds));
  // Clerk
  const record = { council, rounds, minutes: yield* takeMinutes(council, rounds) };
  // Verdict
  return { council, record, ruling: rulingOf(conflict, record) };
}

/** Reads `LABEL: text` parts. The required labels may come in any case and with Markdown marks; others in capitals. */
export function parseConflict(text: string, source: string): Conflict {
  const parts: Record<string, string> = {};
  let current = 'CONTEXT';
  let inCode = false;
  for (const line of printable(text).split('\n')) {
    const opened = inCode ? undefined : labelIn(line);
    if (/^\s*(```|~~~)/.test(line)) inCode = !inCode;
    current = opened?.label ?? current;
    parts[current] = `${parts[current] ?? ''}\n${opened?.rest ?? line}`;
  }
  const filled = Object.entries(parts).flatMap(([label, part]) => (part.trim() ? [[label, part.trim()]] : []));
  const conflict = Object.fromEntries(filled);
  const lacking = REQUIRED.filter((label) => !conflict[label]);
  if (lacking.length === 0) return conflict;
  throw badInput(`${source} lacks ${listed(lacking)}.`, `Give each of ${listed(REQUIRED)} as \`LABEL: text\`.`);
}

function labelIn(line: string): { label: string; rest: string } | undefined {
  const match =
    /^\s{0,8}(#{1,6} )?[*_]{0,2}([A-Za-z][\w\s'’./()-]{1,60}?)[*_]{0,2}\s?(?::[*_]{0,2}(.*)|(?<=#.*)$)/.exec(line);
  const written = oneLine(match?.[2] ?? '');
  const label = written
    .toUpperCase()
    .replace(/[_-]/g, ' ')
    .replace(/^\w+['’]S CHANGE$/, 'CHANGE');
  const known = (REQUIRED as readonly string[]).includes(label);
  return match && (known || written === written.toUpperCase()) ? { label, rest: match[3] ?? '' } : undefined;
}

const typeOf = (conflict: Conflict): string => clip(oneLine(conflict['CONFLICT TYPE']), 120);

const frameOf = (conflict: Conflict, constraints: string[]): Frame => ({
  question: `A change conflicts with the intent that it should serve (${typeOf(conflict)}). Which should give way?`,
  options: [
    { id: 'update_intent', text: 'Keep the change and update the intent' },
    { id: 'revert_fix', text: 'Revert the change and keep the intent' },
  ],
  entryPoints: [],
  symptoms: [],
  criteria: [],
  constraints,
  background: conflict,
});

function rulingOf(conflict: Conflict, { council, rounds, minutes }: CouncilRecord): Ruling {
  const last = lastOf(rounds);
  const decision = last.count.choice as Ruling['decision'];
  const { backers, dissenters } = sidesOf(last);
  const dissent =
    dissenters.map((vote) => `${nameOf(council, vote.member)} (${vote.choice}): ${reasonOf(vote)}`).join(' ') || null;
  const reasoning =
    (backers[0] ? minutes?.why || reasonOf(backers[0]) : minutes?.fault_line) || 'No option had a majority.';
  const ruled = decision ? `ruled ${decision} (${namesOf(council, backers)})` : 'reached no decision';
  const entry = `On "${typeOf(conflict)}" the council ${ruled}, ${margin(last.count)} in round ${last.number}. ${reasoning}`;
  return {
    decision,
    round: last.number,
    agreed_by: backers.map(({ member }) => member),
    dissent,
    reasoning,
    debug_log_entry: oneLine(dissent ? `${entry} ${decision ? 'Dissent' : 'Positions'}: ${dissent}` : entry),
  };
}
