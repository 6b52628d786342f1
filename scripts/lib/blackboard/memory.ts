// The two calls that every protocol makes. Both are safe to repeat.
import { validate } from '../base/parse.ts';
import type { Project } from '../base/places.mjs';
import { clip, fenced } from '../base/text.ts';
import { closeTask, constraintsIn, openTask } from './context.ts';
import { draftSchema } from './experience.ts';
import { fileFinder } from './file-names.ts';
import { digest, experienceFiles } from './files.ts';
import type { Filter } from './listing.ts';
import { type Match, type SearchResult, search } from './search/search.ts';
import type { NewExperience } from './shapes.ts';
import { recordExperiences } from './store.ts';

const MOST_MATCHES = 5;
const MAX_REMEMBERED_TASK = 4000;
const MAX_QUOTED_FIELD = 1500;
const MAX_QUOTED_MATCH = 8000;

export interface Recollection extends SearchResult {
  constraints: string[];
}

interface Beginning extends Filter {
  run: string;
  skill: string;
  task: string;
}

interface RunEnd {
  key: string;
  run: string;
  status: string;
  experience?: NewExperience;
  /** One line for the list of recent decisions. */
  decision?: string;
}

/** Makes a run the current task, and gives what the project knows that bears on it. */
export async function recall(project: Project, { run, skill, task, type, tags }: Beginning): Promise<Recollection> {
  const context = await openTask(project, { run, skill, task });
  const { verdict, matches } = search(project, task, { type, tags, limit: MOST_MATCHES });
  return {
    constraints: constraintsIn(context),
    verdict,
    matches: matches.filter((match) => match.verdict !== 'NO_MATCH'),
  };
}

/** Closes a run's task, and keeps what it learned. */
export async function remember(project: Project, { experience, ...end }: RunEnd): Promise<{ id: string | null }> {
  const id = digest(`${end.run} ${end.key}`);
  if (experience && !fileFinder(project, experienceFiles(project))(id)) {
    const task_description = clip(experience.task_description, MAX_REMEMBERED_TASK);
    const draft = { ...experience, task_description, id, run: end.run };
    await recordExperiences(project, [validate(draftSchema, draft, 'The experience')]);
  }
  await closeTask(project, { ...end, key: id });
  return { id: experience ? id : null };
}

/** The bugs with this failure, or in the code that it and its test name. Nobody knew those when the run began. */
export const similarFailures = (project: Project, failure: string): Match[] =>
  search(project, failure, { type: 'bug', limit: MOST_MATCHES, byFailure: true }).matches.filter(
    ({ verdict }) => verdict !== 'NO_MATCH',
  );

/** Matches for a brief: JSON in a fence that their text cannot close. Empty when there are none. */
export function quoteMatches(matches: Match[]): string {
  const short = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? clip(value, MAX_QUOTED_FIELD) : value;
  return matches
    .map(({ verdict, outcome, stale, experience }) => JSON.stringify({ verdict, outcome, stale, experience }, short, 2))
    .map((json) => fenced(clip(json, MAX_QUOTED_MATCH), 'json'))
    .join('\n\n');
}
