import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { badInput, errorCode } from './errors.ts';
import { isInside, readText } from './files.ts';
import { distinct } from './lists.ts';
import { refuseMisplacedConfig } from './misplaced-config.ts';
import { evenKeys, isRecord, settingsIn, validate } from './parse.ts';
import { configFolder, type Project } from './places.mjs';
import { oneOf, words } from './schemas.ts';
import { parseYaml } from './yaml.ts';

const MAX_CONFIG_BYTES = 2 ** 20;

// The schemas are built only for a file that is there, since most users have none.
const rolesSchema = () =>
  z
    .record(z.string(), z.string().regex(/^\w[\w.:/@[\]-]*$/, 'expected the name of a model'))
    .refine((roles) => !Object.keys(roles).some((role) => /seat/i.test(role)), 'a list of seats is indented under it');

/** A repository can supply this file, so nothing in it names a program or widens who sees the code. */
const projectSchema = () =>
  z.strictObject({
    profile: oneOf(['quality', 'balanced', 'budget', 'inherit']).optional(),
    roles: rolesSchema().optional(),
    allow_seats: words.optional(),
    deny_seats: words.optional(),
    war_room: oneOf(['offer', 'auto', 'off']).optional(),
    team: z.string().optional(),
    layers: words.optional(),
    concurrency: z.coerce.number().int().min(1).max(32).optional(),
    adr_folder: z.string().optional(),
  });

/** Dollars for a million tokens. */
const priceSchema = () => z.strictObject({ input: z.coerce.number().min(0), output: z.coerce.number().min(0) });

const userSchema = () =>
  projectSchema().extend({
    unconfined_seats: words.optional(),
    prices: z.record(z.string(), priceSchema()).optional(),
  });

type Settings = z.infer<ReturnType<typeof userSchema>>;

/** One file's `allow_seats` and `deny_seats`. A seat must pass those of every file. */
export interface SeatLists {
  file: string;
  /** Whether it is the user's own file, which no repository can supply. */
  own: boolean;
  allow?: string[];
  deny?: string[];
}

export type Config = Omit<Settings, 'allow_seats' | 'deny_seats'> & {
  /** One for each file that was read. */
  seatLists?: SeatLists[];
};

/**
 * The user's settings, overlaid by the project's. Any other `.conclave/config.yaml` in or above the current folder,
 * such as a linked worktree's or a package's, counts for its lists of seats alone. In CI, where the checkout is a pull
 * request's, `CONCLAVE_CONFIG_ROOT` names a folder whose `.conclave` stands in for the project's.
 */
export function loadConfig(checkout: Project): Config {
  const root = process.env.CONCLAVE_CONFIG_ROOT;
  const project = root ? { root, store: join(root, '.conclave') } : checkout;
  const userFile = join(configFolder(), 'config.yaml');
  const projectFile = join(project.store, 'config.yaml');
  const folders = foldersUpFrom(isInside(project.root, process.cwd()) ? process.cwd() : project.root);
  const others = folders.map((folder) => join(folder, '.conclave', 'config.yaml'));
  const present = distinct([userFile, projectFile, ...others]).filter(isPresent);
  const inProject = folders.filter((folder) => isInside(project.root, folder));
  refuseMisplacedConfig({
    userFile,
    projectFile,
    read: present,
    projectFolders: [...inProject, dirname(project.store)],
  });

  const files = new Map(
    present.map((file) => [file, readSettings(file, file === userFile ? userSchema() : projectSchema())]),
  );
  const [user, local] = [files.get(userFile), files.get(projectFile)];
  const { allow_seats: _allowed, deny_seats: _denied, ...settings } = { ...user, ...local };
  return {
    ...settings,
    roles: { ...user?.roles, ...local?.roles },
    seatLists: [...files].map(([file, { allow_seats, deny_seats }]) => ({
      file,
      own: file === userFile,
      allow: allow_seats,
      deny: deny_seats,
    })),
  };
}

function readSettings(path: string, schema: ReturnType<typeof userSchema | typeof projectSchema>): Settings {
  const document = parseYaml(readText(path, MAX_CONFIG_BYTES), path) ?? {};
  if (evenKeys(document).allow_seats === null) {
    throw badInput(
      `allow_seats in ${path} has no value.`,
      'List the seats, write `[]` to allow none, or remove the line.',
    );
  }
  const cure = `It takes these settings: ${Object.keys(schema.shape).join(', ')}.`;
  return validate<Settings>(schema, isRecord(document) ? settingsIn(document, path) : document, path, cure);
}

const foldersUpFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];

/** A link whose target is gone, or a folder that cannot be entered, must not pass for an empty config. */
function isPresent(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return false;
    throw error;
  }
}
