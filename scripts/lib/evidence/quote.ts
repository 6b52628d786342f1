import { quoteForms, VIEWS, type View, withoutComment, withoutMarkup } from './quote-forms.ts';
import { lineAt, type Page, paginate } from './tokens.ts';

/** Where a quote stands, in lines counted from 1. */
export interface Place {
  first: number;
  last: number;
  /** Its words are there, but it skips lines unmarked, cuts a word, changes case or adds a comment. */
  loose?: boolean;
}

/** `...` and `[…]`, also as a comment, and then with a remark: `// ... rest of the loop`. A brief's mask is one too. */
const ELLIPSIS = /\[masked\]|(?:\/\/|#) ?(?:\.{3}|…) [\w ]{1,80}$|(?:\/\* ?|\/\/ ?|# ?|\[)?(?:\.{3}|…)(?: ?\*\/|\])?/gm;
const SKIPPED_LINES = { marked: 200, unmarked: 10 };
const LIMIT = { quoteLength: 20_000, tries: 100 };

/** Searching repetitive text for a long string is quadratic, so a piece is sought by its opening, then compared. */
const anchor = (piece: string): string => piece.slice(0, 200);

/** Prepares a file, and gives the function that finds the place of a quote in it that is nearest to a line. */
export function quoteFinder(lines: readonly string[]): (quote: string, near?: number) => Place | undefined {
  const pages = new Map<View, Page>();
  const search = (view: View, splits: string[][], near: number, rule: Rule, quoteView = view): Place | undefined => {
    const page = pages.get(view) ?? paginate(lines.map(view));
    pages.set(view, page);
    const places = splits.flatMap((parts) => placesOf(page, piecesOf(parts, quoteView, rule), near, rule));
    return places.sort((a, b) => distance(a, near) - distance(b, near))[0];
  };
  return (quote, near = 1) => {
    if (isTrivial(quote)) return undefined;
    const forms = quoteForms(quote.length > LIMIT.quoteLength ? opening(quote) : quote, near);
    const splits = forms.flatMap((form) => [[form], form.split(ELLIPSIS)]);
    let place: Place | undefined;
    for (const view of VIEWS) place ??= search(view, splits, near, 'marked');
    // A quote may leave out the file's comments, but one of its own making is never overlooked.
    place ??= search(withoutComment, splits, near, 'marked', (line) => line);
    if (place) return { ...place, loose: quote.length > LIMIT.quoteLength };
    const byLine = splits.map((parts) => parts.flatMap((part) => part.split('\n')));
    const loose =
      search(gist, splits, near, 'marked') ??
      search(gist, byLine, near, 'unmarked') ??
      search(withoutComment, splits, near, 'marked');
    return loose && { ...loose, loose: true };
  };
}

/** Too little to tell a file that was read from one that was guessed, such as `}` or `return;`. */
export const isTrivial = (quote: string): boolean =>
  quote.replace(/\s/g, '').length < 8 || (quote.match(/[\p{L}\p{N}]/gu)?.length ?? 0) < 4;

/** Whether the gaps between a quote's parts were marked with ellipses. */
type Rule = keyof typeof SKIPPED_LINES;

const gist: View = (line) => withoutMarkup(line).toLowerCase();

const opening = (quote: string): string => `${quote.slice(0, LIMIT.quoteLength)}…`;

const distance = ({ first, last }: Place, line: number): number => Math.max(first - line, line - last, 0);

function piecesOf(parts: string[], view: View, rule: Rule): string[] {
  const pieces = parts.map((part, index) => {
    const { tokens } = paginate(part.split('\n').map(view));
    // A word may be cut short before an ellipsis; a number may not.
    const cut = (rule === 'unmarked' || index < parts.length - 1) && /\p{L}$/u.test(part);
    return cut ? tokens.trimEnd() : tokens;
  });
  // Scraps such as "const … = … ;" stand in every file.
  const telling = pieces.some((piece) => !isTrivial(piece));
  return telling ? pieces.filter((piece) => piece.trim()) : [];
}

/** Tries the first piece's places from the cited line on, then back from it. */
function placesOf(page: Page, [head, ...rest]: string[], near: number, rule: Rule): Place[] {
  if (head === undefined) return [];
  const from = page.starts[near - 1] ?? page.tokens.length;
  const after = (at: number): number => page.tokens.indexOf(anchor(head), at + 1);
  const before = (at: number): number => (at > 0 ? page.tokens.lastIndexOf(anchor(head), at - 1) : -1);
  const firstRun = (start: number, step: (at: number) => number): Place[] => {
    for (let at = step(start), tries = 0; at >= 0 && tries < LIMIT.tries; at = step(at), tries++) {
      if (!page.tokens.startsWith(head, at)) continue;
      const end = runEnd(page, at + head.length - 1, rest, SKIPPED_LINES[rule]);
      if (end !== undefined) return [{ first: lineAt(page, at), last: lineAt(page, end - 1) }];
    }
    return [];
  };
  return [...firstRun(from - 1, after), ...firstRun(from, before)];
}

function runEnd(page: Page, from: number, pieces: string[], skippedLines: number): number | undefined {
  let end = from;
  for (const piece of pieces) {
    const reach = page.starts[lineAt(page, end) + skippedLines] ?? page.tokens.length;
    const at = page.tokens.slice(end, reach + piece.length).indexOf(anchor(piece));
    if (at < 0 || !page.tokens.startsWith(piece, end + at)) return undefined;
    end += at + piece.length - 1;
  }
  return end;
}
