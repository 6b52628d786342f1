import { overlap } from './paths.ts';
import type { Task } from './read.ts';

/**
 * Tasks in the order that they can be built. Those of one wave wait for none of the others and share no path. `stuck`
 * are those that wait for a cycle or for a task that does not exist.
 */
export function inWaves<T extends Pick<Task, 'id' | 'after' | 'paths'>>(tasks: readonly T[]) {
  const waves: T[][] = [];
  const placed = new Set<string>();
  let waiting = [...tasks];
  for (;;) {
    const wave: T[] = [];
    for (const task of waiting.filter(({ after }) => after.every((id) => placed.has(id)))) {
      if (!wave.some(({ paths }) => overlap(paths, task.paths))) wave.push(task);
    }
    if (wave.length === 0) return { waves, stuck: waiting };
    waves.push(wave);
    for (const { id } of wave) placed.add(id);
    waiting = waiting.filter((task) => !wave.includes(task));
  }
}
