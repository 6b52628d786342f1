import { once } from './once.ts';

/** The ASCII characters of each class. */
const IN_ASCII: Record<string, string> = { L: 'A-Za-z', Lu: 'A-Z', Ll: 'a-z', N: '0-9', M: '' };

/**
 * Gives the pattern to use on a text. One with Unicode's classes takes milliseconds to compile, so ASCII text gets one
 * without them, which finds the same. Each class must stand in brackets.
 */
export function unicodePattern(source: string, flags = ''): (text: string) => RegExp {
  const narrowed = (): string => source.replace(/\\p\{(\w+)\}/g, (whole, name) => IN_ASCII[name] ?? whole);
  const pattern = once((narrow: boolean) => new RegExp(narrow ? narrowed() : source, `${flags}u`));
  return (text) => pattern(isAscii(text));
}

export const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length;
