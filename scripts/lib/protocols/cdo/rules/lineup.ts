import { answered, type Check, type Deliberation, type Lineup, latest, type Role, type TurnRecord } from '../record.ts';
import { clamp, type Range, rangeText } from './bounds.ts';
import { ADVOCATE, keyOf, withUniqueKeys } from './names.ts';

const GROUPTHINK = 0.7;

const DEVILS_ADVOCATE: Role = { name: ADVOCATE, viewpoint: 'The case against the answer that most agents hold.' };

/** The next turn as the last directive asks for it. The first is the domain's or the preset's. */
export function proposedLineup(state: Deliberation): Lineup {
  const next = latest(state, 'synthesis')?.directive.next;
  return next ? { roles: next.roles, focus: next.focus } : { roles: firstTeam(state) };
}

/** Cuts or fills a lineup to the width, and seats the devil's advocate when one is due. */
export function fitLineup(state: Deliberation, lineup: Lineup, width: Range): { lineup: Lineup; checks: Check[] } {
  const previous = state.turns.findLast(({ synthesis }) => synthesis);
  const due = previous !== undefined && agreesTooMuch(previous);
  const asked = lineup.roles.filter(({ name }) => keyOf(name) !== ADVOCATE);
  const advocates = due || asked.length < lineup.roles.length ? [DEVILS_ADVOCATE] : [];
  const wanted = asked.length + advocates.length;
  const seated = clamp(width, wanted);
  const roles = [...withUniqueKeys(toppedUp(asked, reserves(state), seated - advocates.length)), ...advocates];

  const detail = `${wanted} asked for, ${seated} seated, of ${rangeText(width)}`;
  const checks: Check[] = [{ gate: 'width as asked', passed: wanted === seated, detail }];
  if (previous) {
    const cure = due ? ", so a devil's advocate sits" : '';
    checks.push({ gate: 'enough dissent', passed: !due, detail: `${percent(agreementOf(previous))} agreed${cure}` });
  }
  return { lineup: { ...lineup, roles }, checks };
}

/** The share of a turn's thinkers that its directive names as agreeing. Names of agents who did not answer count for nothing. */
export function agreementOf(turn: TurnRecord): number {
  const thinkers = thinkersOf(turn);
  return thinkers.length > 0 ? (thinkers.length - dissentersOf(turn).length) / thinkers.length : 0;
}

export function dissentersOf(turn: TurnRecord): string[] {
  const agreeing = turn.synthesis?.directive.agreeing ?? [];
  return thinkersOf(turn).filter((name) => !agreeing.some((given) => given === name || keyOf(given) === name));
}

export const agreesTooMuch = (turn: TurnRecord): boolean => agreementOf(turn) > GROUPTHINK;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** Who can fill a turn, best first: unheard viewpoints, the first team, the preset's, and then the reasoning operators. */
export function reserves(state: Deliberation): Role[] {
  const unheard = latest(state, 'synthesis')?.directive.unheard ?? [];
  return [
    ...unheard.map((viewpoint) => ({ name: viewpoint, viewpoint })),
    ...firstTeam(state),
    ...state.preset.roles,
    ...Object.entries(state.registry.operators).map(([name, { method }]) => ({ name, viewpoint: method })),
  ];
}

const thinkersOf = (turn: TurnRecord): string[] =>
  answered(turn).flatMap(({ role }) => (role.name === ADVOCATE ? [] : role.name));

/** A tag that the registry does not know gets the preset's roles, as specialists in it. */
function firstTeam({ domain, registry, preset }: Deliberation): Role[] {
  if (domain === null) return preset.roles;
  const specialist = ({ name, viewpoint }: Role): Role => ({
    name: `${domain} ${name}`,
    viewpoint: `As a specialist in ${domain}: ${viewpoint}`,
  });
  return registry.domains[domain]?.roles ?? preset.roles.map(specialist);
}

function toppedUp(asked: readonly Role[], spare: readonly Role[], count: number): Role[] {
  const roles = [...asked];
  for (const role of spare) if (!roles.some(({ name }) => keyOf(name) === keyOf(role.name))) roles.push(role);
  while (roles.length < count) roles.push(...spare);
  return roles.slice(0, count);
}
