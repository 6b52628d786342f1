import { quoteForms, VIEWS } from './quote-forms.ts';

/** Lines, counted from 1. */
export interface Lines {
  first: number;
  last: number;
}

/** A file's tokens with a space around each, and where each line starts among them. */
interface Page {
  tokens: string;
  starts: number[];
}

const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\d+(?:\.\d+)+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_]){1,200}|[^\s\p{Cf}]/gu;
const ELLIPSIS = /^[ \t]*(?:\/\/|#|\/\*) ?(?:\.{3}|…).*$|(?:\/\* ?|\/\/ ?|\[)?(?:\.{3}|…)(?: ?\*\/|\])?/gm;
const MAX_SKIPPED_LINES = 200;
const MAX_PLACES = 200;

/** Prepares a file, and gives the function that finds where a quote stands in it, nearest to a line. */
export function quoteFinder(lines: string[]): (quote: string, near?: number) => Lines | undefined {
  const pages: Page[] = [];
  return (quote, near = 1) => {
    const forms = quoteForms(quote);
    for (const [index, view] of VIEWS.entries()) {
      const page = pages[index] ?? paginate(lines.map(view));
      pages[index] = page;
      const places = forms.flatMap((form) => placesOf(page, form, view));
      const [nearest] = places.sort((a, b) => distance(a, near) - distance(b, near));
      if (nearest) return nearest;
    }
    return undefined;
  };
}

/** Too little to tell a file that was read from one that was guessed, such as `}` or `return;`. */
export const isTrivial = (quote: string): boolean => (quote.match(/[\p{L}\p{N}]/gu)?.length ?? 0) < 7;

const distance = ({ first, last }: Lines, line: number): number => Math.max(first - line, line - last, 0);

function placesOf(page: Page, quote: string, view: (line: string) => string): Lines[] {
  return [[quote], quote.split(ELLIPSIS)].flatMap((parts) => {
    const pieces = parts.map((part) => paginate(part.split('\n').map(view)).tokens).filter((piece) => piece.trim());
    return pieces.every(isTrivial) ? [] : runsOf(page, pieces);
  });
}

function runsOf(page: Page, [head = '', ...rest]: string[]): Lines[] {
  const places: Lines[] = [];
  for (
    let at = page.tokens.indexOf(head), n = 0;
    at >= 0 && n < MAX_PLACES;
    at = page.tokens.indexOf(head, at + 1), n++
  ) {
    let end = at + head.length - 1;
    for (const piece of rest) {
      const next = end < 0 ? -1 : page.tokens.indexOf(piece, end);
      end = next < 0 || lineAt(page, next) - lineAt(page, end) > MAX_SKIPPED_LINES ? -1 : next + piece.length - 1;
    }
    if (end >= 0) places.push({ first: lineAt(page, at), last: lineAt(page, end - 1) });
  }
  return places;
}

function paginate(lines: string[]): Page {
  let tokens = '';
  const starts = lines.map((line) => {
    const start = tokens.length;
    for (const token of line.match(TOKEN) ?? []) tokens += ` ${token}`;
    return start;
  });
  return { tokens: `${tokens} `, starts };
}

const lineAt = (page: Page, offset: number): number => page.starts.findLastIndex((start) => start <= offset) + 1;
