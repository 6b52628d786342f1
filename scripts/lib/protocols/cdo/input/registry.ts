import { join } from 'node:path';
import * as z from 'zod';
import { badInput } from '../../../base/errors.ts';
import { listFolder, readText } from '../../../base/files.ts';
import { validate } from '../../../base/parse.ts';
import { installRoot, type Project } from '../../../base/places.mjs';
import { filled, oneOf, words } from '../../../base/schemas.ts';
import { parseYaml } from '../../../base/yaml.ts';
import { MAX_TURNS, MAX_WIDTH } from '../rules/bounds.ts';

const MAX_FILE_BYTES = 2 ** 18;

function range(most: number) {
  const count = z.coerce.number().int().min(1).max(most);
  return z.strictObject({ min: count, max: count }).refine(({ min, max }) => min <= max, 'min is above max');
}

const roles = z.array(z.strictObject({ name: filled, viewpoint: filled })).min(1);

const presetSchema = z.strictObject({
  when: filled,
  agents: range(MAX_WIDTH),
  turns: range(MAX_TURNS),
  converges: oneOf(['agreed', 'all_heard', 'confident', 'settled']).optional(),
  preview: z.boolean().default(false),
  skills: z.boolean().default(false),
  modifiers: words.default([]),
  roles,
});
const modifierSchema = z.strictObject({ summary: filled.optional(), implies: words.default([]) });
const domainSchema = z.strictObject({ roles });
const operatorSchema = z.strictObject({ method: filled });

export type Preset = z.infer<typeof presetSchema>;

export interface Registry {
  presets: Record<string, Preset>;
  modifiers: Record<string, z.infer<typeof modifierSchema>>;
  domains: Record<string, z.infer<typeof domainSchema>>;
  operators: Record<string, z.infer<typeof operatorSchema>>;
}

/** Our data, overlaid by the project's in `.conclave/cdo/`. Modifiers have code behind them, so a project adds none. */
export function loadRegistry(project: Project): Registry {
  const ours = join(installRoot, 'registry', 'cdo');
  const theirs = join(project.store, 'cdo');
  const registry = {
    presets: readEntries([ours, theirs], 'presets', presetSchema),
    modifiers: readEntries([ours], 'modifiers', modifierSchema),
    domains: readEntries([ours, theirs], 'domains', domainSchema),
    operators: readEntries([ours, theirs], 'operators', operatorSchema),
  };
  checkPresets(registry, theirs);
  return registry;
}

function readEntries<T>(folders: string[], kind: string, schema: z.ZodType<T>): Record<string, T> {
  const named = new RegExp(`^${kind}\\.(ya?ml|json)$`, 'i');
  const paths = folders.flatMap((folder) =>
    listFolder(folder).flatMap((name) => (named.test(name) ? join(folder, name) : [])),
  );
  const entries = z.record(z.string().regex(/^[a-z][a-z\d-]{0,39}$/), schema, {
    error: ({ code }) => (code === 'invalid_key' ? 'a name is one word of letters, digits and hyphens' : undefined),
  });
  const read = (path: string): Record<string, T> => {
    const document = parseYaml(readText(path, MAX_FILE_BYTES), path) ?? {};
    return validate(entries, lowerKeys(document), path, `Write it like registry/cdo/${kind}.yaml in ${installRoot}.`);
  };
  return Object.assign({}, ...paths.map(read));
}

function lowerKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(lowerKeys);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.trim().toLowerCase(), lowerKeys(field)]));
}

function checkPresets({ presets, modifiers }: Registry, folder: string): void {
  const known = Object.keys(modifiers);
  for (const [name, preset] of Object.entries(presets)) {
    if (name === 'debug' || known.includes(name)) {
      throw badInput(`A preset in ${folder} is named ${name}, which is a keyword already.`, 'Rename it.');
    }
    const stranger = preset.modifiers.find((modifier) => !known.includes(modifier));
    if (stranger) {
      throw badInput(`The preset ${name} in ${folder} names the modifier ${stranger}.`, `Use ${known.join(', ')}.`);
    }
  }
}
