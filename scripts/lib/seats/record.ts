import * as z from 'zod';
import { distinct } from '../base/lists.ts';
import { filled, oneOf, words } from '../base/schemas.ts';
import { oneLine } from '../base/text.ts';
import type { Seat } from './seat.ts';
import { canonicalName, KNOWN_VENDORS, operatorOf, vendorOf } from './vendors.ts';

const texts = z.array(z.string()).default([]);
/** Records come from JSON.parse, so walking these values again would only cost time. */
const anyJson = z.custom<z.core.util.JSONType>();
const pattern = z.string().refine(compiles, 'expected a regular expression');

/** Dotted paths into an event, each with the value that it must have, or a list of those that it may have. */
const condition = z.record(z.string(), anyJson);
const pick = z.strictObject({ when: condition, take: z.string() });
const pickSeveral = pick.extend({ take: z.union([z.string(), z.array(z.string())]) });

/** How to read a CLI that prints one JSON event a line. In a path, `*` stands for every member. */
const eventsSchema = z.strictObject({
  /** The last match is the answer. With `join_since`, the matches after that event are its pieces. */
  answer: pickSeveral.extend({ join_since: condition.optional() }),
  /** Events that void the answer. */
  failures: z.array(pickSeveral).default([]),
  /** Trouble that the CLI means to retry. */
  retries: z.array(pickSeveral).default([]),
  /** For a CLI that tells of such trouble only on stderr: the first group is what it says. */
  logged_retry: pattern.optional(),
  /** Summed over all matches; or read from a `file` that the CLI leaves in the scratch folder. */
  usage: z
    .strictObject({
      when: condition,
      input: texts,
      output: texts,
      /** Taken off the output, where only a total includes the model's thinking. */
      output_less: texts,
      /** In dollars. */
      cost: texts,
      /** An event that meets this has a guess for a cost. */
      unpriced: condition.optional(),
      file: filled.optional(),
    })
    .optional(),
  model: pick.optional(),
});

const named = z.record(z.string(), anyJson).default({});

/** How a CLI of the registry edits. Paths are under HOME. */
const editingSchema = z.strictObject({
  /** In the place of `read_only_args`. */
  args: texts,
  /** Added where it has a sandbox of its own and uses it. Elsewhere `plain_args` are. `check_args` try it out. */
  own_sandbox: z.strictObject({ platforms: texts, args: texts, check_args: texts }).optional(),
  plain_args: texts,
  env: named,
  files: named,
  /** Within its own folders: what could start a program later, and so stays read-only; and what stays out of sight. */
  settings: texts,
  history: texts,
  /** Each of those folders that a variable can move, with the variable. */
  moved_by: z.record(z.string(), z.string()).default({}),
});

const common = {
  key: filled.toLowerCase().regex(/^[a-z0-9][\w.-]{0,63}$/, 'expected up to 64 letters, digits, dots and hyphens'),
  display_name: filled.transform(oneLine).optional(),
  vendor: filled.toLowerCase().optional(),
  model: filled.optional(),
  other_models: texts,
  effort: filled.toLowerCase().optional(),
  tools: z.boolean().default(true),
};

/** A seat that is a program. docs/seats.md explains each field. */
export const cliSchema = z.strictObject({
  ...common,
  binary: filled,
  binary_env: filled.optional(),
  version_pattern: pattern.optional(),
  verified_with: filled.optional(),
  succeeds: filled.optional(),
  reach: oneOf(['snapshot', 'disk', 'unconfined']).default('unconfined'),
  runs_in: oneOf(['snapshot', 'empty']).default('snapshot'),
  headless_args: texts,
  read_only_args: texts,
  model_args: texts,
  effort_args: texts,
  also_read_args: texts,
  switch_off: z.strictObject({ list_args: texts, take: z.string(), args: texts }).optional(),
  args: texts,
  edit_args: z.array(z.string()).optional(),
  editing: editingSchema.optional(),
  own_folders: z
    .array(
      filled
        .transform((path) => path.replace(/^~\//, ''))
        .refine(isUnderHome, 'expected a path under HOME, such as ~/.agent'),
    )
    .default([]),
  input_mode: oneOf(['stdin', 'prompt-arg', 'at-file', 'message-file', 'model-arg']).default('stdin'),
  input_flag: filled.optional(),
  escape_at: z.boolean().default(false),
  max_brief_chars: z.number().optional(),
  env: named,
  files: named,
  keys: words.default([]),
  events: eventsSchema.optional(),
  wrapping_pattern: pattern.optional(),
  failure_pattern: pattern.optional(),
  signs: z
    .partialRecord(z.enum(['auth', 'no-provider', 'daemon-down', 'quota', 'bad-model', 'empty', 'too-large']), pattern)
    .default({}),
  notice: filled.optional(),
  install: filled.optional(),
  login: filled.optional(),
});

/** A seat that is an OpenAI-compatible endpoint. */
export const endpointSchema = z.strictObject({
  ...common,
  base_url: z.url({ protocol: /^https?$/, error: 'expected an http or https address' }),
  model: filled,
  api: oneOf(['chat', 'responses']).optional(),
  api_key_env: filled.regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable, not the key itself').optional(),
});

export type CliRecord = z.infer<typeof cliSchema> & {
  /** The registry's record that this one is or extends. A user's own program has none. */
  recipe?: string;
};
export type EndpointRecord = z.infer<typeof endpointSchema>;
export type SeatRecord = CliRecord | EndpointRecord;
export type Events = z.infer<typeof eventsSchema>;

export const isEndpoint = (record: SeatRecord): record is EndpointRecord => 'base_url' in record;

/** `answeredAs` is the model that a probe met, which tells the vendor of a CLI that serves several. */
export function seatOf(record: SeatRecord, answeredAs?: string | null): Seat {
  const model = record.model ?? null;
  const maker = vendorOf(model ?? answeredAs);
  const declared = isEndpoint(record) || !record.recipe ? record.vendor : undefined;
  const vendor = declared ?? maker ?? record.vendor ?? record.key;
  const via = vendorsOf(record).filter((other) => other !== vendor);
  return {
    key: record.key,
    display_name: record.display_name ?? record.key,
    vendor,
    ...(via.length > 0 && { via }),
    model,
    tools: record.tools,
    reach: isEndpoint(record) ? 'snapshot' : record.reach,
    other_models: record.other_models.filter((other) => !(model ?? answeredAs)?.includes(other)),
    record: record.key,
    ...(!isEndpoint(record) && record.notice && { notice: record.notice }),
  };
}

/** All that get the code through a seat, or made its model: its own vendor, a router, an endpoint's operator. */
export function vendorsOf(record: SeatRecord): string[] {
  const models = [record.model ?? [], record.other_models].flat();
  const routers = models.flatMap((model) => model.split('/').slice(0, -1).map(canonicalName));
  return distinct(
    [
      record.vendor,
      isEndpoint(record) ? operatorOf(record.base_url) : undefined,
      ...routers.filter((router) => KNOWN_VENDORS.includes(router)),
      ...models.map(vendorOf),
    ].filter((vendor) => vendor !== undefined),
  );
}

function isUnderHome(path: string): boolean {
  return path.split('/').every((name, at) => !/^\.\.?$/.test(name) && (name !== '' || at > 0)) && path !== '~';
}

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
