// What the user typed after /planning.
import { badInput } from '../../base/errors.ts';
import { tooLarge } from '../../base/files.ts';
import { clip, listed, slug } from '../../base/text.ts';
import { type Extras, MODES, type Mode } from './mode.ts';

export const USAGE = 'FEATURE [--design] [--gtm] [--lite|--fast|--full|--auto] [-- BRIEF]';
export const REVISE_USAGE = 'FEATURE --revise -- WHAT TO CHANGE';
export const MAX_REQUEST_BYTES = 100_000;
const MAX_NAME = 60;
const CHOICES = [...MODES, 'auto'] as const;
const FLAGS = [...CHOICES, 'design', 'gtm', 'revise', 'dry-run'];
const SEPARATOR = /(?<=^|\s)--(?=\s|$)/;

export interface PlanRequest extends Extras {
  feature: string | null;
  brief: string | null;
  /** Null if no mode was typed. */
  mode: Mode | 'auto' | null;
  dryRun: boolean;
  /** Whether the brief says what to change in a plan that exists. */
  revise: boolean;
}

export function parseRequest(typed: string): PlanRequest {
  if (Buffer.byteLength(typed) > MAX_REQUEST_BYTES) throw tooLarge('The brief', MAX_REQUEST_BYTES);
  // A shell's own `--` may stand before the whole of it.
  const text = typed.trim().replace(/^--\s+(?=(?:\S+\s+)?(?:--[a-z]+\s+(?:[\w-]+\s+)?){0,4}--\s)/, '');
  const cut = text.search(SEPARATOR);
  const words: string[] = (cut < 0 ? text : text.slice(0, cut)).match(/\S+/g) ?? [];
  const flags = words.filter(isFlag).map(knownFlag);
  const modes = CHOICES.filter((mode) => flags.includes(mode));
  if (modes.length > 1) throw badInput(`${listed(modes.map((mode) => `--${mode}`))} conflict.`, 'Give one of them.');

  const revise = flags.includes('revise');
  const unfit = revise && flags.find((flag) => flag !== 'revise' && flag !== 'dry-run');
  if (unfit) throw badInput(`--revise holds no debate, so --${unfit} does not go with it.`, `Type ${REVISE_USAGE}.`);

  const plain = words.filter((word) => !isFlag(word));
  const { name, brief } = cut < 0 ? unseparated(plain) : { name: plain.join(' '), brief: text.slice(cut + 2).trim() };
  return {
    feature: name ? featureName(name) : null,
    brief: brief || null,
    mode: modes[0] ?? null,
    design: flags.includes('design'),
    gtm: flags.includes('gtm'),
    dryRun: flags.includes('dry-run'),
    revise,
  };
}

/** `User Profile` is `user-profile`. Null for what is no name at all, such as a path. */
export function asFeatureName(written: string): string | null {
  const name = written.trim().replace(/^(["'`])(.*)\1$/, '$2');
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u.test(name) && name.length <= MAX_NAME ? slug(name) : null;
}

/**
 * Makes a shell's `-- the brief` one word, since the option parser would drop the dashes. Flags at its very end are
 * ours only if `--dry-run` is among them: a dry run must never become a real one.
 */
export function keepSeparator(argv: readonly string[]): string[] {
  const cut = argv.indexOf('--');
  if (cut < 0) return [...argv];
  const tail = argv.slice(argv.findLastIndex((word) => !['--dry-run', '--json'].includes(word)) + 1);
  const ours = tail.includes('--dry-run') ? tail : [];
  return [...argv.slice(0, cut), ...ours, `${argv.slice(cut, argv.length - ours.length).join(' ')} `];
}

const isFlag = (word: string): boolean => /^--\w/.test(word);

function knownFlag(word: string): string {
  const flag = word.slice(2).toLowerCase();
  if (FLAGS.includes(flag)) return flag;
  throw badInput(
    `Planning has no flag ${clip(word, 40)} here.`,
    `It takes ${USAGE}, or ${REVISE_USAGE}. Other flags stand outside that text.`,
  );
}

/** Without `--`, a lone or hyphenated first word is the name, and a sentence is the brief. */
function unseparated([first = '', ...rest]: string[]): { name: string; brief: string } {
  const named = rest.length === 0 || /^\w+(-\w+)+$/.test(first);
  return named ? { name: first, brief: rest.join(' ') } : { name: '', brief: [first, ...rest].join(' ') };
}

function featureName(written: string): string {
  const name = asFeatureName(written);
  if (name) return name;
  throw badInput(
    `${JSON.stringify(clip(written, 80))} cannot name a feature.`,
    `Give a kebab-case name of at most ${MAX_NAME} characters, such as saved-searches, and put the brief after \`--\`.`,
  );
}
