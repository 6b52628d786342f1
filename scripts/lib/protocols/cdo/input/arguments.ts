import { badInput } from '../../../base/errors.ts';
import { distinct } from '../../../base/lists.ts';
import type { Registry } from './registry.ts';

export interface Arguments {
  /** Null leaves it to a model. */
  preset: string | null;
  modifiers: string[];
  domain: string | null;
  problem: string;
}

const WORD = /^[^\s,]*/;

/** Reads `[PRESET,MODIFIER,...] PROBLEM`, as typed after the slash command. */
export function readArguments(typed: string, registry: Registry): Arguments {
  const presets = ['debug', ...Object.keys(registry.presets)];
  const { keywords, domain, problem } = splitKeywords(typed, [...presets, ...Object.keys(registry.modifiers)]);
  if (keywords.includes('debug')) return { preset: 'debug', modifiers: [], domain: null, problem };

  const [preset, second] = keywords.filter((keyword) => presets.includes(keyword));
  if (second) {
    throw badInput(
      `Both ${preset} and ${second} are presets.`,
      `Give one. If "${second}" begins the problem, leave out the comma before it.`,
    );
  }
  if (keywords.includes('exec') && !domain) {
    throw badInput('`exec` needs a domain.', `Write, for example, \`exec dev PROBLEM\`.`);
  }
  const modifiers = keywords.filter((keyword) => keyword !== preset);
  if (modifiers.includes('plan') && !modifiers.includes('judge')) modifiers.push('judge');
  return { preset: preset ?? (modifiers.length > 0 ? 'deep' : null), modifiers, domain, problem };
}

/** ARGS such as `--zip 01234 loses its zero` is no flag. A leading space, dropped on reading, keeps it from being taken for one. */
export const shieldProblem = (argv: readonly string[]): string[] =>
  argv.map((word) => (/^-(?!-seats=)\S*\s/.test(word) ? ` ${word}` : word));

/** These modifiers with all that they imply. */
export const withImplied = (names: readonly string[], { modifiers }: Registry): string[] =>
  distinct(names.flatMap((name) => [name, ...(modifiers[name]?.implies ?? [])]));

function splitKeywords(typed: string, known: string[]): { keywords: string[] } & Pick<Arguments, 'domain' | 'problem'> {
  const keywords = new Set<string>();
  let rest = typed.trimStart();
  let domain: string | null = null;
  const peek = (): string => WORD.exec(rest)?.[0] ?? '';
  const take = (): string => {
    const word = peek();
    rest = rest.slice(word.length);
    return word.toLowerCase();
  };

  while (known.includes(peek().toLowerCase())) {
    const keyword = take();
    keywords.add(keyword);
    if (keyword === 'exec') {
      rest = rest.trimStart();
      domain = take() || null;
    }
    if (!rest.startsWith(',')) break;
    rest = rest.slice(1).trimStart();
  }
  return { keywords: [...keywords], domain, problem: rest.trimStart() };
}
