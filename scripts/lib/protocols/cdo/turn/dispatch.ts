import { type CheckedCitation, isFound, isUrl } from '../../../evidence/citation.ts';
import type { AgentStep, Player } from '../../../run/agent.ts';
import { json } from '../../../run/brief/answers.ts';
import { all, type Flow } from '../../../run/flow.ts';
import { playerFor } from '../../../run/players.ts';
import { ask, failureText } from '../ask.ts';
import { type Contribution, type Deliberation, latest, type Role, uses } from '../record.ts';
import { openPointLines } from '../rules/ledger.ts';
import { ADVOCATE } from '../rules/names.ts';
import { challengesSchema, workSchema } from './answers.ts';
import type { Composed } from './compose.ts';

type Briefing = Pick<AgentStep<unknown>, 'player' | 'continues' | 'values' | 'material'>;

/** Asks each role in parallel. A brief holds the last synthesis, and nothing that another agent wrote. */
export function dispatch(state: Deliberation, { lineup, skills }: Composed): Flow<Contribution[]> {
  const synthesis = latest(state, 'synthesis');
  const { focus, aims, strategy, pivot } = lineup;
  const values = {
    turn: state.turns.length + 1,
    later: Boolean(synthesis),
    strategy: strategy && { [strategy]: true },
    pivot,
  };
  const shared = {
    'Focus of this turn': focus,
    'Unmet acceptance criteria': aims,
    'Previous synthesis': synthesis && { ...synthesis, directive: undefined },
    'Open points': openPointLines(state.turns),
    'Declared goals, and the draft steps toward them': latest(state, 'reality'),
  };

  const branches = lineup.roles.map((role, at) => {
    const earlier = uses(state, 'team') ? lastWorkOf(state, role) : undefined;
    const skillTexts = (role.skills ?? []).map((name, index) => [`Skill ${index + 1}`, `${name}: ${skills[name]}`]);
    const briefing = {
      player: playerOf(state, at, earlier),
      continues: earlier && `turn-${earlier.turn}/agent/${role.name}`,
      values: { ...values, skilled: skillTexts.length > 0, reality: uses(state, 'reality') },
      material: {
        'Your viewpoint': `${role.name}: ${role.viewpoint}`,
        ...shared,
        'Your own earlier work': earlier?.work,
        ...Object.fromEntries(skillTexts),
      },
    };
    return (role.name === ADVOCATE ? challenge : think)(state, role, briefing);
  });
  return all(branches, state.concurrency);
}

function* think(state: Deliberation, role: Role, briefing: Briefing): Flow<Contribution> {
  const step = { ...briefing, role: 'thinker', task: 'cdo/think', answer: json(workSchema) };
  const outcome = yield* ask(`agent/${role.name}`, state, step);
  const who = { role, seat: outcome.seat };
  return outcome.ok ? { ...who, work: outcome.value } : { ...who, failure: failureText(outcome) };
}

function* challenge(state: Deliberation, role: Role, briefing: Briefing): Flow<Contribution> {
  const step = { ...briefing, role: 'advocate', task: 'cdo/challenge', answer: json(challengesSchema) };
  const outcome = yield* ask(`agent/${role.name}`, state, step);
  const who = { role, seat: outcome.seat };
  if (!outcome.ok) return { ...who, failure: failureText(outcome) };
  const { checked, challenges } = outcome.value;
  const claims = challenges.filter(({ evidence }) => evidence.some(isBacking));
  const position = claims.length > 0 ? checked : `Checked, and found nothing. ${checked}`;
  return { ...who, work: { position, claims, unknowns: [] }, dropped: challenges.length - claims.length };
}

/** Code cannot open an address, but a reader can. */
const isBacking = (citation: CheckedCitation): boolean => isFound(citation) || isUrl(citation.path);

function lastWorkOf({ turns }: Deliberation, { name }: Role): (Contribution & { turn: number }) | undefined {
  const own = ({ role, work }: Contribution): boolean => role.name === name && work !== undefined;
  const turn = turns.findLast(({ contributions }) => contributions.some(own));
  const contribution = turn?.contributions.find(own);
  return turn && contribution && { ...contribution, turn: turn.number };
}

function playerOf({ players, spreads }: Deliberation, at: number, earlier?: Contribution): Player {
  if (earlier) return playerFor(players, players.seats.find(({ key }) => key === earlier.seat) ?? null);
  return playerFor(players, spreads ? at : 'lead');
}
