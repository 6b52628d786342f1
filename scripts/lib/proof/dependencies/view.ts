// What worktrees take from the user's checkout. Finding it means a walk through all of that, so a run may hold on to it.
import { once } from '../../base/once.ts';
import type { Project } from '../../base/places.mjs';
import { type Inherited, readInherited } from '../../workspace/worktrees.ts';
import { ignoredPaths } from './carry.ts';

/** Too short for anyone to have installed or committed something. */
const FRESH_MS = 1000;

export interface View {
  at: number;
  inherited(): Promise<Inherited>;
  ignored(): Promise<string[]>;
}

const held = new Map<string | undefined, View>();

/** The one that the run holds, or else a new one. */
export const viewOf = (project: Project, run?: string): View =>
  held.get(run) ?? {
    at: Date.now(),
    inherited: once<void, Promise<Inherited>>(() => readInherited(project)),
    ignored: once<void, Promise<string[]>>(() => ignoredPaths(project)),
  };

/** Has the run's worktrees from now on made for the checkout as it is at present. */
export async function holdView(project: Project, run: string): Promise<void> {
  if (Date.now() - viewOf(project, run).at > FRESH_MS) held.delete(run);
  const view = viewOf(project, run);
  held.set(run, view);
  await Promise.all([view.inherited(), view.ignored()]);
}
