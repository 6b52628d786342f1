import { distinct, sumOf } from '../../../base/lists.ts';
import { once } from '../../../base/once.ts';
import { termsOf } from '../../../blackboard/search/terms.ts';
import { type Deliberation, type Role, uses } from '../record.ts';
import { clamp, type Range } from '../rules/bounds.ts';
import type { Skill } from './discover.ts';

/** A word of the role counts for this many words of the problem. */
const ROLE_WEIGHT = 3;
const MOST_OFFERED = 40;

/** The skills that a role was given by name, topped up with those that share most words with it and the problem. */
export function equip(state: Deliberation, role: Role): Role {
  const named = distinct(role.skills ?? []).filter((name) => state.skills.some((skill) => skill.name === name));
  const [own, common] = [wordsOf(`${role.name} ${role.viewpoint}`), wordsOf(state.problem)];
  const fitting = ranked(state.skills, (term) => (own.has(term) ? ROLE_WEIGHT : Number(common.has(term))));
  const chosen = distinct([...named, ...fitting.filter(({ score }) => score > 0).map(({ skill }) => skill.name)]);
  return { ...role, skills: chosen.slice(0, clamp(skillsAnAgent(state), named.length)) };
}

/** The installed skills as a planner is shown them, the likeliest first. */
export function skillMenu({ skills, problem }: Deliberation): Record<string, string> | undefined {
  if (skills.length === 0) return undefined;
  const common = wordsOf(problem);
  const offered = ranked(skills, (term) => Number(common.has(term))).slice(0, MOST_OFFERED);
  return Object.fromEntries(offered.map(({ skill }) => [skill.name, skill.description]));
}

function skillsAnAgent(state: Deliberation): Range {
  if (uses(state, 'autoresearch')) return { min: state.limits.skillsPerAgent, max: state.limits.skillsPerAgent };
  return state.waves ? { min: 1, max: 5 } : { min: 2, max: 3 };
}

function ranked(skills: readonly Skill[], weight: (term: string) => number): { skill: Skill; score: number }[] {
  const scoreOf = ({ name, description }: Skill): number => sumOf([...wordsOf(`${name} ${description}`)], weight);
  return skills.map((skill) => ({ skill, score: scoreOf(skill) })).sort((a, b) => b.score - a.score);
}

const wordsOf = once((text: string) => new Set(termsOf(text)));
