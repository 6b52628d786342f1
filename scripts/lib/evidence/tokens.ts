/** Text as its tokens, each between spaces, so that layout is gone and a search matches only whole tokens. */
export interface Page {
  tokens: string;
  /** Where each line starts in `tokens`. */
  starts: number[];
}

/** These scripts put no spaces between words, so a quote may start at any character. */
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]';
const WORD = `(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}_]){1,200}`;
const TOKEN = new RegExp(`\\d{1,50}(?:\\.\\d{1,50}){1,9}|${WORD}|[^\\s\\p{Cf}]`, 'gu');

export function paginate(lines: readonly string[]): Page {
  const rows = lines.map((line) => evenSigns(line).match(TOKEN) ?? []);
  const parts: string[] = [];
  const starts: number[] = [];
  let length = 0;
  for (const row of rows) {
    // A formatter adds a comma when it breaks a list over lines, and a quote that joins them leaves it out.
    if (/^[)\]}]$/.test(row[0] ?? '') && parts.at(-1)?.endsWith(' ,')) {
      parts.push(parts.pop()?.slice(0, -2) ?? '');
      length -= 2;
    }
    starts.push(length);
    if (row.length === 0) continue;
    const part = ` ${row.join(' ')}`.replace(/ ,(?= [)\]}])/g, '');
    parts.push(part);
    length += part.length;
  }
  return { tokens: `${parts.join('')} `, starts };
}

/** The line, counted from 1, of a place in `tokens`. */
export function lineAt({ starts }: Page, offset: number): number {
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

const evenSigns = (line: string): string =>
  line
    .normalize('NFC')
    .replace(/['‘’“”]/g, '"')
    .replace(/[‐‑–—]/g, '-');
