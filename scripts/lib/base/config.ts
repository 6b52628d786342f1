import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readText } from './files.ts';
import { isRecord, settingsIn, validate } from './parse.ts';
import { configFolder, type Project } from './places.mjs';
import { oneOf, words } from './schemas.ts';
import { parseYaml } from './yaml.ts';

const MAX_CONFIG_BYTES = 2 ** 20;

/** A repository can supply this file, so nothing in it names a program or widens who sees the code. */
const projectSchema = z.strictObject({
  profile: oneOf(['quality', 'balanced', 'budget', 'inherit']).optional(),
  roles: z.record(z.string(), z.string().regex(/^\w[\w.:/@[\]-]*$/, 'expected the name of a model')).optional(),
  allow_seats: words.optional(),
  deny_seats: words.optional(),
  war_room: oneOf(['offer', 'auto', 'off']).optional(),
  team: z.string().optional(),
  layers: words.optional(),
  concurrency: z.coerce.number().int().min(1).max(32).optional(),
  adr_folder: z.string().optional(),
});

const userSchema = projectSchema.extend({ unconfined_seats: words.optional() });

export type Config = z.infer<typeof userSchema>;

/** The user's settings, overlaid by the project's. A project can only narrow the seats. */
export function loadConfig(project: Project): Config {
  const user = readSettings(join(configFolder(), 'config.yaml'), userSchema);
  const local = readSettings(join(project.store, 'config.yaml'), projectSchema);
  const allowed = local.allow_seats?.filter((key) => user.allow_seats?.includes(key) ?? true);
  return {
    ...user,
    ...local,
    roles: { ...user.roles, ...local.roles },
    allow_seats: allowed ?? user.allow_seats,
    deny_seats: [...(user.deny_seats ?? []), ...(local.deny_seats ?? [])],
  };
}

function readSettings<Schema extends z.ZodObject>(path: string, schema: Schema): z.infer<Schema> {
  const document = existsSync(path) ? (parseYaml(readText(path, MAX_CONFIG_BYTES), path) ?? {}) : {};
  const cure = `It takes these settings: ${Object.keys(schema.shape).join(', ')}.`;
  return validate(schema, isRecord(document) ? settingsIn(document) : document, path, cure) as z.infer<Schema>;
}
