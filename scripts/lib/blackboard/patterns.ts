import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Project } from '../base/places.mjs';
import { allCards, type Card, type Changes, cardsById, oldestFirst, readExperience } from './catalog.ts';
import { recordEvent } from './events.ts';
import { sharedFile } from './files.ts';
import { CATEGORIES, type Category, type Observation, observationsOf, patternId } from './observations.ts';

export const LEAST_SUPPORT = 3;
const MAX_LINKS = 50;

const patternSchema = z.looseObject({
  id: z.string(),
  description: z.string(),
  /** How many experiences support it, and the ids of the latest. */
  support: z.number(),
  experiences: z.array(z.string()),
  imported: z.boolean().optional(),
});
const patternList = z.array(patternSchema).default([]);

export const patternsFile = sharedFile(
  'patterns.json',
  z.looseObject({ recurring_issues: patternList, codebase_insights: patternList, execution_patterns: patternList }),
  (stored) => CATEGORIES.some((category) => stored[category].some(({ imported }) => imported)),
);

export type Pattern = z.infer<typeof patternSchema>;
export type Patterns = Record<Category, Pattern[]>;

/** The patterns that the experiences support as they are now, best supported first, and those that were imported. */
export const listPatterns = (project: Project): Patterns => findPatterns(project, patternsFile.read(project), 'all');

/** Brings patterns.json up to date, and announces each pattern that is new to it. */
export async function promotePatterns(project: Project, notice: Changes): Promise<void> {
  const before = patternsFile.read(project);
  const patterns = findPatterns(project, before, notice);
  if (CATEGORIES.every((category) => isDeepStrictEqual(before[category], patterns[category]))) return;

  await patternsFile.change(project, (stored) => {
    // If another writer came first, it may have seen experiences that we did not.
    const current = isDeepStrictEqual(stored, before) ? patterns : findPatterns(project, stored, notice);
    for (const category of CATEGORIES) {
      const earlier = new Set(stored[category].map(({ id }) => id));
      for (const { id, support } of current[category].filter((each) => !earlier.has(each.id))) {
        recordEvent(project, 'pattern_promoted', { pattern: id, category, support }, id);
      }
    }
    return { ...stored, ...current };
  });
}

function findPatterns(project: Project, stored: Patterns, notice: Changes): Patterns {
  const known = new Map(
    CATEGORIES.flatMap((category) =>
      stored[category].map((each): [string, Observation] => [each.id, [category, each.description]]),
    ),
  );
  const patterns: Patterns = { recurring_issues: [], codebase_insights: [], execution_patterns: [] };
  for (const [id, cards] of supportedObservations(project, notice)) {
    const [category, description] = known.get(id) ?? observationIn(project, cards[0] as Card, id) ?? [];
    const experiences = cards.slice(-MAX_LINKS).map((card) => card.id);
    if (category && description) patterns[category].push({ id, description, support: cards.length, experiences });
  }
  for (const category of CATEGORIES) patterns[category].push(...stored[category].filter(({ imported }) => imported));
  return patterns;
}

function supportedObservations(project: Project, notice: Changes): [id: string, cards: Card[]][] {
  const byObservation = new Map<string, Card[]>();
  for (const card of cardsById(allCards(project, notice)).values()) {
    for (const observation of card.observations) {
      if (!byObservation.has(observation)) byObservation.set(observation, []);
      byObservation.get(observation)?.push(card);
    }
  }
  const supported = [...byObservation].filter(([, cards]) => cards.length >= LEAST_SUPPORT);
  for (const [, cards] of supported) cards.sort(oldestFirst);
  return supported.sort(([, one], [, other]) => other.length - one.length);
}

function observationIn(project: Project, card: Card, id: string): Observation | undefined {
  const experience = readExperience(project, card.file);
  return experience && observationsOf(experience).find((observation) => patternId(observation) === id);
}
