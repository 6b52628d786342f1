import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { unicodePattern } from './unicode-pattern.ts';

/** Decodes a file as a browser would: by its byte order mark, or else as UTF-8 or, if it is not that, Windows-1252. */
export const decode = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, isMostlyUtf8(bytes) ? 'utf-8' : 'windows-1252');

/** A log that was cut in the middle of a character is UTF-8 all the same. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true;
  const beyondAscii = Buffer.from(bytes)
    .toString()
    .replace(/\p{ASCII}+/gu, '');
  return beyondAscii.replaceAll('\uFFFD', '').length * 2 >= beyondAscii.length;
}

export const unixLines = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Removes colours, control characters and direction overrides, so that foreign text cannot steer a terminal. */
export const printable = (text: string): string =>
  unixLines(stripVTControlCharacters(text)).replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '');

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

/** Cuts text to at most `length` characters, and shows that it did. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;

const wordsIn = unicodePattern(String.raw`[\p{L}\p{M}\p{N}]+`, 'g');

/** Lower-case words joined by hyphens; letters of any script are kept. May be empty. */
export function slug(text: string, length = 60): string {
  const words = text.normalize('NFC').toLowerCase().match(wordsIn(text)) ?? [];
  return [...words.join('-')].slice(0, length).join('').replace(/-$/, '');
}

/** `War-Room`, `war room` and `warRoom` are `war_room`. */
export const snakeCase = (key: string): string =>
  key
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, '_')
    .toLowerCase();

/** A Markdown code block whose fence is longer than any in the text, so that the text cannot end it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/** "12,000". `toLocaleString` would spend ten milliseconds on loading locales. */
export const digits = (count: number): string => String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',');

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${digits(count)} ${count === 1 ? noun : many}`;

/** "a, b and c" */
export const listed = (items: readonly string[], word: 'and' | 'or' = 'and'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}`;

export const duration = (ms: number): string =>
  ms < 120_000 ? `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s` : `${Math.round(ms / 60_000)} min`;

/** One argument, as a POSIX shell reads it. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
