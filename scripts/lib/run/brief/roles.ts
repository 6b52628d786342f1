import { join } from 'node:path';
import * as z from 'zod';
import { loadConfig } from '../../base/config.ts';
import { readText } from '../../base/files.ts';
import { once } from '../../base/once.ts';
import { installRoot, type Project } from '../../base/places.mjs';
import { readShipped } from '../../base/shipped.ts';
import { parseFrontMatter } from '../../base/yaml.ts';
import type { Host } from '../store/journal.ts';

const tierSchema = z.enum(['scan', 'planning', 'execution', 'review']);
export type Tier = z.infer<typeof tierSchema>;

const roleSchema = z.object({ tier: tierSchema, model: z.string().optional() });
const profilesSchema = z.record(z.string(), z.partialRecord(tierSchema, z.string()));

/** A role's definition, which is the subagent's too. */
export const loadRole = once((name: string) => {
  const path = join(installRoot, 'agents', `${name}.md`);
  const { data, body } = readShipped(path, parseFrontMatter);
  return { ...roleSchema.parse(data), instructions: body.trim() };
});

const configOf = once(loadConfig);
const loadProfiles = once(() =>
  profilesSchema.parse(JSON.parse(readText(join(installRoot, 'registry/profiles.json')))),
);

/**
 * The model for a subagent; null means the host's own. In order: the role's override in the config, the profile's
 * model for the tier, the tier that the step asks for, the role's default. Profiles name Claude's models.
 */
export function modelFor(project: Project, host: Host, step: { role: string; tier?: Tier }): string | null {
  const { roles, profile } = configOf(project);
  const chosen = roles?.[step.role];
  if (chosen || host.vendor !== 'anthropic') return chosen === 'inherit' ? null : (chosen ?? null);
  const role = loadRole(step.role);
  const tiers = loadProfiles(undefined)[profile ?? 'balanced'];
  return (profile || step.tier ? tiers?.[step.tier ?? role.tier] : role.model) ?? null;
}
