import { slug } from '../../../base/text.ts';

export interface Option {
  id: string;
  text: string;
}

/** Gives each text an id: its slug, made unique. */
export function makeOptions(texts: readonly string[]): Option[] {
  const slugs = texts.map((text) => slug(text));
  const written = texts.map((text) => text.trim());
  const taken = new Set<string>();
  return texts.map((text, index) => {
    const shared = slugs.filter((other) => other === slugs[index]).length > 1;
    const base = (shared ? spelled(text) : slugs[index]) || `option-${index + 1}`;
    // An id must not read as another option, as `redis-2` would as "Redis 2", and `1` (for "-1") as "1".
    const isAnothers = (id: string): boolean =>
      (id !== written[index] && written.includes(id)) || (id !== slugs[index] && slugs.includes(id));
    let id = base;
    for (let count = 2; taken.has(id) || isAnothers(id); count++) id = `${base}-${count}`;
    taken.add(id);
    return { id, text: text.trim() };
  });
}

/** The one option that a name means: its id or its text, as exactly as any option has it. */
export function matchOption(named: string, options: readonly Option[]): Option | undefined {
  for (const normal of NORMALIZERS) {
    const name = normal(named);
    const byId = options.filter(({ id }) => normal(id) === name);
    const matches = byId.length > 0 ? byId : options.filter(({ text }) => normal(text) === name);
    if (name && matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

/** From the strictest comparison to the loosest. */
const NORMALIZERS: ((name: string) => string)[] = [
  (name) => name.trim(),
  (name) => name.trim().toLowerCase(),
  // Signs matter in a number: -5 is not 5.
  (name) => (/\p{L}/u.test(name) ? spelled(name, 1000).replace(/^option-/, '') : ''),
];

/** A slug that keeps apart what only signs tell apart: C, C++ and C#. */
const spelled = (text: string, length?: number): string =>
  slug(text.replaceAll('+', ' plus ').replace(/(?<=\w)#/g, ' sharp '), length);
