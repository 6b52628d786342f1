// The numbers that a user may set within the problem's own text.
import { badInput } from '../../../base/errors.ts';
import { MAX_TURNS, MAX_WIDTH, type Minimums } from '../rules/bounds.ts';

const SETTINGS = {
  min_turns: { usual: 10, least: 1, most: MAX_TURNS },
  min_total_agents: { usual: 50, least: 1, most: MAX_TURNS * MAX_WIDTH },
  skills_per_agent: { usual: 2, least: 0, most: 5 },
  max_waves: { usual: 10, least: 1, most: MAX_TURNS },
};

export interface Limits {
  /** Whether the problem names a minimum, which calls for the scheduler. */
  scheduled: boolean;
  minimums: Minimums;
  skillsPerAgent: number;
  waves: number;
}

export function readLimits(problem: string): Limits {
  const spelledOut = problem.replace(/\b(?:up to|at most|max(?:imum)?(?: of)?) (\d+) waves\b/i, 'max_waves=$1');
  return {
    scheduled: /\b(?:min_turns|min_total_agents|skills_per_agent)\b/i.test(problem),
    minimums: { turns: setting(problem, 'min_turns'), agents: setting(problem, 'min_total_agents') },
    skillsPerAgent: setting(problem, 'skills_per_agent'),
    waves: setting(spelledOut, 'max_waves'),
  };
}

function setting(text: string, name: keyof typeof SETTINGS): number {
  const { usual, least, most } = SETTINGS[name];
  const written = new RegExp(`\\b${name}[\\s:="'\`]{1,8}(-?\\d+(?:[.,]\\d+)?)`, 'i').exec(text)?.[1];
  const value = Number(written ?? usual);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw badInput(`${name} cannot be ${written}.`, `Give a whole number from ${least} to ${most}.`);
}
