// From what the user typed to a deliberation that is ready for its preview.

import * as z from 'zod';
import { loadConfig } from '../../base/config.ts';
import { oneOf } from '../../base/schemas.ts';
import { clip, oneLine } from '../../base/text.ts';
import { likelyMatches } from '../../blackboard/likely-matches.ts';
import type { Match } from '../../blackboard/search/search.ts';
import { json } from '../../run/brief/answers.ts';
import { action, Dismissed, type Flow, note, question } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import { endsTurns, isStop } from '../../run/signals.ts';
import { recall, snapshot } from '../../run/steps.ts';
import type { Bug } from '../debugging/case.ts';
import { askFor, budgetAhead } from './ask.ts';
import { type Arguments, withImplied } from './input/arguments.ts';
import { readLimits } from './input/limits.ts';
import type { Preset, Registry } from './input/registry.ts';
import type { Deliberation, Framing } from './record.ts';
import { discoverSkills } from './skills/discover.ts';

const USUAL_CONCURRENCY = 8;
const USUAL_LAYERS = ['code', 'component', 'system', 'product'];
const WHEN_IN_DOUBT = 'think';

export interface CdoInput extends Arguments {
  registry: Registry;
  seats?: string[];
  timeout?: number;
  headless?: Bug['headless'];
}

export function* askForProblem(): Flow<string> {
  const problem = yield* question('problem', { text: 'What is the problem to deliberate on?', until: endsTurns });
  if (!problem || isStop(problem)) throw new Dismissed();
  return problem;
}

export function* frameProblem(input: CdoInput): Flow<Framing> {
  const { problem, registry, seats, timeout } = input;
  const outsiders = modifiersOf(input, registry.presets[input.preset ?? '']).includes('lev-exec');
  const players = yield* findPlayers('cast', { seats, outsiders });
  return { problem, constraints: [], corrections: [], players, snapshot: yield* snapshot('snapshot'), timeout };
}

/** Has a model choose the preset. Debugging edits files, so it is on offer only with subagents, or with `--headless`. */
export function* gauge(framing: Framing, { registry: { presets }, headless }: CdoInput): Flow<string> {
  const offered = Object.fromEntries(Object.entries(presets).map(([name, { when }]) => [name, when]));
  if (framing.players.subagents || headless) offered.debug = 'a failure whose cause must be found and fixed';
  const schema = z.object({ preset: oneOf(Object.keys(offered) as [string]), reason: z.string().default('') });
  yield* budgetAhead('gauge-budget', 1, 'choose a preset');
  const { preset, reason } = (yield* askFor('gauge', framing, {
    role: 'judge',
    task: 'cdo/gauge',
    tier: 'scan',
    material: { 'Presets, and what each is for': offered },
    answer: json(schema),
  })) ?? { preset: WHEN_IN_DOUBT, reason: 'The problem could not be gauged.' };
  yield* note('gauged', `Preset: ${preset}. ${clip(oneLine(reason), 300)}`.trim());
  return preset;
}

export function* setUp(input: CdoInput, framing: Framing, name: string): Flow<Deliberation> {
  const { registry, domain, problem } = input;
  const preset = { name, ...(registry.presets[name] as Preset) };
  const modifiers = modifiersOf(input, preset);
  const skilled = preset.skills || modifiers.includes('plan') || modifiers.includes('autoresearch');
  const memory = yield* recall('memory', { skill: 'cdo', task: problem, type: 'deliberation' });
  const surroundings = yield* action('surroundings', ({ project }) => {
    const { concurrency = USUAL_CONCURRENCY, layers } = loadConfig(project);
    return {
      concurrency,
      layers: layers?.length ? layers : USUAL_LAYERS,
      skills: skilled ? discoverSkills(project) : [],
    };
  });
  return {
    ...framing,
    ...surroundings,
    preset,
    modifiers,
    domain,
    registry,
    limits: readLimits(problem),
    spreads: modifiers.includes('lev-exec') || Boolean(input.seats?.length),
    constraints: memory.constraints,
    earlier: likelyMatches(memory).map(earlierLine),
    turns: [],
    gates: [],
    heard: 0,
    callsLeft: 0,
  };
}

function modifiersOf({ modifiers, problem, registry }: CdoInput, preset?: Preset): string[] {
  const scheduler = readLimits(problem).scheduled ? ['autoresearch'] : [];
  return withImplied([...modifiers, ...(preset?.modifiers ?? []), ...scheduler], registry);
}

function earlierLine({ summary, outcome, stale, experience }: Match): string {
  const since = [outcome, stale && 'its cited lines have changed'].filter(Boolean).join(', ');
  const verdict = clip(oneLine(String(experience.verdict ?? 'no answer')), 300);
  return `${experience.recorded_at.slice(0, 10)}, "${summary}": ${verdict}${since && ` (${since})`}`;
}
