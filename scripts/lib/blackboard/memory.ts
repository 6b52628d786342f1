// The two calls that every protocol makes. Both are safe to repeat.
import { validate } from '../base/parse.ts';
import type { Project } from '../base/places.mjs';
import { cardsById, openCatalog } from './catalog.ts';
import { closeTask, openTask, readContext } from './context.ts';
import { digest } from './digest.ts';
import { draftSchema } from './experience.ts';
import type { Filter } from './listing.ts';
import { type Findings, search } from './search/search.ts';
import type { NewExperience } from './shapes.ts';
import { recordExperiences } from './store.ts';

const MOST_MATCHES = 5;

export interface Recollection extends Findings {
  constraints: string[];
}

interface Beginning extends Filter {
  run: string;
  skill: string;
  task: string;
}

interface Ending {
  key: string;
  run: string;
  status: string;
  experience?: NewExperience;
  /** One line for the list of recent decisions. */
  decision?: string;
}

/** Makes a run the current task, and gives what the project knows that bears on it. */
export async function recall(project: Project, { run, skill, task, type, tags }: Beginning): Promise<Recollection> {
  await openTask(project, { run, skill, task });
  const { verdict, matches } = search(project, task, { type, tags, limit: MOST_MATCHES });
  return {
    constraints: readContext(project).active_constraints,
    verdict,
    matches: matches.filter((match) => match.verdict !== 'NO_MATCH'),
  };
}

/** Closes a run's task, and keeps what it learned. */
export async function remember(project: Project, { experience, ...ending }: Ending): Promise<{ id: string | null }> {
  const id = digest(`${ending.run} ${ending.key}`);
  if (experience && !cardsById(openCatalog(project)).has(id)) {
    await recordExperiences(project, [validate(draftSchema, { ...experience, id, run: ending.run }, 'The experience')]);
  }
  await closeTask(project, { ...ending, key: id });
  return { id: experience ? id : null };
}
