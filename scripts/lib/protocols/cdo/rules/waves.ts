import { inWaves } from '../../../base/waves.ts';
import type { Role } from '../record.ts';
import { MAX_WIDTH } from './bounds.ts';
import { keyOf } from './names.ts';

const MAX_SKILLS_A_NODE = 5;

export interface PlanNode extends Role {
  skills: string[];
  /** The nodes whose results it builds on. */
  needs: string[];
}

export type WaveChange = 'keep' | 'amend' | 'replace';

/** Nodes on a cycle, or behind one, are left out. */
export const wavesOf = (nodes: readonly PlanNode[]): PlanNode[][] =>
  inWaves(nodes, { idOf: ({ name }) => keyOf(name), needs: ({ needs }) => needs.map(keyOf) }).waves;

export function planFaults(nodes: readonly PlanNode[], mostWaves: number, installed: readonly string[]): string[] {
  const keys = nodes.map(({ name }) => keyOf(name));
  const nodeFaults = nodes.flatMap(({ name, needs, skills }, at) => [
    ...(keys.indexOf(keyOf(name)) < at ? [`Two nodes are named ${keyOf(name)}.`] : []),
    ...needs.flatMap((need) => (keys.includes(keyOf(need)) ? [] : `${name} needs ${need}, which is no node.`)),
    ...skillFaults(name, skills, installed),
  ]);
  if (nodeFaults.length > 0) return nodeFaults;

  const waves = wavesOf(nodes);
  const stuck = nodes.filter((node) => !waves.flat().includes(node)).map(({ name }) => name);
  if (stuck.length > 0) return [`These nodes wait on a cycle: ${stuck.join(', ')}.`];
  if (waves.length > mostWaves) return [`The plan has ${waves.length} waves, and may have ${mostWaves}.`];
  return waves.some(({ length }) => length > MAX_WIDTH) ? [`A wave may have ${MAX_WIDTH} nodes at most.`] : [];
}

/** The roles of a planned wave, once the last turn has had its say. An amending role replaces its namesake. */
export function revisedWave(planned: readonly Role[], change: WaveChange, roles: readonly Role[]): Role[] {
  if (change === 'keep') return [...planned];
  if (change === 'replace') return [...roles];
  const kept = planned.filter(({ name }) => !roles.some((role) => keyOf(role.name) === keyOf(name)));
  return [...kept, ...roles];
}

function skillFaults(node: string, skills: readonly string[], installed: readonly string[]): string[] {
  if (installed.length === 0) return [];
  if (skills.length < 1 || skills.length > MAX_SKILLS_A_NODE) return [`Give ${node} 1 to ${MAX_SKILLS_A_NODE} skills.`];
  return skills.flatMap((skill) =>
    installed.includes(skill) ? [] : `The skill ${skill} of ${node} is not installed.`,
  );
}
