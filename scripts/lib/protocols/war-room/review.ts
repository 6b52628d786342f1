// The war room's reviewer must see the program run, by the method that was fixed at intake.
import { copyFileSync, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { isInside } from '../../base/files.ts';
import { type Checked, json } from '../../run/brief/answers.ts';
import { action, type Flow } from '../../run/flow.ts';
import type { Attempt } from '../debugging/attempt.ts';
import { type Critic, critiqueSchema, topicFaults } from '../debugging/critique.ts';
import type { Scouting } from './intake.ts';

const TOPICS = ['running_program', 'regression_risk'];
/** How PNG and JPEG files begin. */
const IMAGE_SIGNATURE = /^(?:89504e47|ffd8ff)/;

const reviewSchema = critiqueSchema(TOPICS).extend({
  screenshot: z.string().optional().describe('the path of a PNG or JPEG in your worktree'),
  user_check: z.string().optional().describe('only a check that no agent could make'),
});

export type Review = Checked<z.infer<typeof reviewSchema>>;

export const reviewer = ({ method, look_for }: Scouting): Critic<Review> => ({
  task: 'debug/review',
  values: { [method]: true },
  material: { 'What to look for in the running program': look_for },
  answer: json(reviewSchema, (review, { folder }) => [
    ...topicFaults(review, TOPICS),
    ...(method === 'visual' && !notSeenToRun(review) && !imageIn(folder, review.screenshot)
      ? ['There is no screenshot in your worktree at that path. Take one, or say "not_checked".']
      : []),
  ]),
});

/** A fix that nobody saw run is unproven, whatever its tests say. */
export const unprovenUnlessRun = (made: Attempt<Review>): Attempt<Review> =>
  made.verdict === 'fixed' && notSeenToRun(made.critique) ? { ...made, verdict: 'unproven' } : made;

/** Copies the screenshot to the run's folder, since the worktree will go. */
export const keepScreenshot = (name: string, made: Attempt<Review> | undefined): Flow<string | null> =>
  action(name, ({ project, folder }) => {
    const image = made?.reviewedIn && imageIn(made.reviewedIn, made.critique?.screenshot);
    if (!image) return null;
    const copy = join(folder, `screenshot-${basename(image)}`);
    copyFileSync(image, copy);
    return relative(project.root, copy);
  });

/** Why that leaves the fix unproven; nothing if the reviewer did see it run. */
export function notSeenToRun(review: Review | null): string | undefined {
  const findings = review?.findings.filter(({ topic }) => topic === 'running_program') ?? [];
  if (findings.some(({ result }) => result === 'ok')) return undefined;
  const why = findings[0] ? ` The reviewer says: ${findings[0].note}` : '';
  return `It is unproven because no reviewer saw the changed program run.${why}`;
}

function imageIn(folder: string, path = ''): string | undefined {
  if (!existsSync(resolve(folder, path))) return undefined;
  const file = realpathSync(resolve(folder, path));
  if (!isInside(realpathSync(folder), file) || !statSync(file).isFile()) return undefined;
  return IMAGE_SIGNATURE.test(readFileSync(file).toString('hex', 0, 4)) ? file : undefined;
}
