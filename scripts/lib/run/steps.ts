// Actions that most protocols take.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EventFields, EventType } from '../blackboard/event-types.ts';
import { recordEvent } from '../blackboard/events.ts';
import type { Recollection } from '../blackboard/memory.ts';
import type { NewExperience } from '../blackboard/shapes.ts';
import { type Snapshot, takeSnapshot } from '../workspace/snapshot.ts';
import { captureTree } from '../workspace/trees.ts';
import { action, type Flow } from './flow.ts';

/** A worker that takes over in the middle of a run may never need it. */
const blackboard = () => import('../blackboard/memory.ts');

export const snapshot = (name: string): Flow<Snapshot> =>
  action(name, ({ project, run }) => takeSnapshot(project, run));

/** The id of the user's working tree as it is now, uncommitted work included. */
export const usersTree = (name: string): Flow<string> => action(name, ({ project }) => captureTree(project));

/** Reads the project's memory as a run begins. */
export const recall = (name: string, wanted: { skill: string; task: string; type?: string }): Flow<Recollection> =>
  action(name, async ({ project, run }) => {
    // The search holds the thread, so the steps beside it start their programs first.
    await nextTurn();
    return (await blackboard()).recall(project, { run, ...wanted });
  });

/** Writes to it as a run ends. Returns the experience's id. */
export const remember = (
  name: string,
  learned: { status: string; experience?: NewExperience; decision?: string },
): Flow<string | null> =>
  action(
    name,
    async ({ project, run, key }) => (await (await blackboard()).remember(project, { key, run, ...learned })).id,
  );

/** Logs an event of this run. */
export const emit = <Type extends EventType>(name: string, type: Type, fields: EventFields<Type>): Flow<void> =>
  action(name, ({ project, run, key }) => recordEvent(project, type, { run, session_id: run, ...fields }, key));
