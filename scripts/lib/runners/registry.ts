import { basename, join } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../base/files.ts';
import { validate } from '../base/parse.ts';
import { installRoot } from '../base/places.mjs';
import { readShipped } from '../base/shipped.ts';
import { parseYaml } from '../base/yaml.ts';

const FOLDER = join(installRoot, 'registry', 'runners');

const pattern = (flags = '', around = (source: string): string => source) =>
  z.string().transform((source) => new RegExp(around(source), flags));
const wholeWord = pattern('', (source) => `^(?:${source})$`);

/** All that is given must be true of a package: globs of its files, and patterns for the text of its manifests. */
const conditionSchema = z.strictObject({
  file: z.string().optional(),
  no_file: z.string().optional(),
  text: pattern('m').optional(),
  no_text: pattern('m').optional(),
});

const choicesSchema = z.array(conditionSchema.extend({ run: z.string(), for: z.enum(['suite', 'repro']).optional() }));

const testsSchema = conditionSchema.extend({
  /** From the package's folder. */
  path: pattern(),
  /** Tells a test from a helper of the same place. */
  holds: pattern().optional(),
  /** Where tests share a file with the code: the part that is theirs. */
  part: pattern().optional(),
  /** The words that select the test, with `$1` for a group of `path`. The path itself by default. */
  as: z.array(z.string()).optional(),
  /** What stands for `/` in those words. */
  slash: z.string().default('/'),
});

/** How to read the runner's call in a package script. */
const scriptSchema = z.strictObject({
  call: pattern('', (source) => `(?<=^| )(?:${source})(?= |$)`),
  /** The options that take no value. After any other, a word is taken for its value and kept. */
  switches: wholeWord,
  /** What would spoil the report or the run: other reporters, watching, stopping at the first failure. */
  drops: wholeWord,
  /** Left out of a reproducer, since a few tests miss the threshold of a whole suite. */
  coverage: wholeWord.optional(),
  /** For a runner that reads no option after a file's name: what has npm pass one on in another way. */
  after_targets: z.string().optional(),
});

const runnerSchema = z.strictObject({
  /** A folder with one of these is a package. */
  manifests: z.array(z.string()).min(1),
  manifest_optional: z.boolean().default(false),
  /** Where runners share a manifest and no script names one: any of these marks it. One with none is the last resort. */
  detect: z.array(conditionSchema).optional(),
  /** In a manifest whose suite covers the packages below it. */
  workspace: pattern('m').optional(),
  /** Those packages cannot be tested from their own folders. */
  only_from_workspace: z.boolean().default(false),
  /** The first that fits starts the runner. */
  program: choicesSchema,
  script: scriptSchema.optional(),
  /** The first that fits a file makes it a test. */
  tests: z.array(testsSchema),
  /** For a runner that selects by name: each test in a file, with its name as a group, and the word that selects them. */
  names: z.strictObject({ pattern: pattern('gm'), between: z.string(), as: z.string() }).optional(),
  /** All that fit are added. `{report}` is a file for the runner to write. */
  options: choicesSchema,
  /** What selects the whole suite. */
  everything: z.string().optional(),
  /** All that fit are run. `{program}` is the first word of the program. */
  lint: choicesSchema.default([]),
  build: choicesSchema.default([]),
});

export type Condition = z.infer<typeof conditionSchema>;
export type Choices = z.infer<typeof choicesSchema>;
export type Runner = z.infer<typeof runnerSchema> & { name: string };

/** With `names`, only those whose manifests have one of these. */
export function loadRunners(names?: ReadonlySet<string>): Runner[] {
  const read = (path: string): Record<string, unknown> => readShipped(path, parseYaml) as Record<string, unknown>;
  return listFolder(FOLDER)
    .filter((file) => file.endsWith('.yaml'))
    .flatMap((file) => {
      const { extends: shared, ...own } = read(join(FOLDER, file));
      const fields = { ...(shared ? read(join(FOLDER, 'shared', `${shared}.yaml`)) : {}), ...own };
      if (names && ![fields.manifests].flat().some((name) => names.has(String(name)))) return [];
      return { ...validate(runnerSchema, fields, join(FOLDER, file)), name: basename(file, '.yaml') };
    });
}
