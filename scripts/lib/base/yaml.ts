import matter from 'gray-matter';
import { parse, stringify } from 'yaml';
import { badInput, errorMessage } from './errors.ts';

export interface FrontMatter {
  /** Every scalar is a string, so that a hash such as `1e10` or `0123` stays what it is. */
  data: Record<string, unknown>;
  body: string;
}

export function parseYaml(text: string, source: string, schema: 'core' | 'failsafe' = 'core'): unknown {
  // Editors indent with tabs and pasted text with no-break spaces; YAML allows neither.
  const indented = text.replace(/^[ \t\u00A0]+/gm, (indent) => indent.replace(/\t/g, '  ').replace(/\u00A0/g, ' '));
  try {
    return parse(indented, { schema, logLevel: 'error' });
  } catch (error) {
    throw badInput(`${source} is not valid YAML: ${errorMessage(error).split(':\n')[0]}`, 'Mend it and try again.');
  }
}

export const toYaml = (value: unknown): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });

/** The only way to gray-matter, which would run `---js` front matter, and which caches failures unless given options. */
export function parseFrontMatter(document: string, source: string): FrontMatter {
  const text = document.trimStart();
  const language = /^---(?!-)(.*)/.exec(text)?.[1]?.trim();
  if (language && !/^ya?ml$/i.test(language)) {
    throw badInput(`The front matter of ${source} is not YAML.`, 'Begin it with a line that holds only `---`.');
  }
  const yaml = (block: string): object => parseYaml(block, `The front matter of ${source}`, 'failsafe') || {};
  const { data, content } = matter(text.replace(/^---(?!-).*/, '---'), { engines: { yaml } });
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw badInput(`The front matter of ${source} is not a YAML mapping.`, 'Write it as `key: value` lines.');
  }
  return { data, body: content };
}

export const withFrontMatter = (data: object, body: string): string => `---\n${toYaml(data)}---\n\n${body}`;
