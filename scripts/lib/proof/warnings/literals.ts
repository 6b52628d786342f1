// Reads the constants out of code in any of the common languages, and tells how peculiar each is.

export interface Literal {
  kind: 'number' | 'text' | 'truth' | 'nothing';
  /** Without quotes, separators or a type's suffix, and in lower case. */
  value: string;
}

const TOKEN =
  /(?<comment>\/\/.*|\/\*.*?\*\/|(?<![^\s])# .*)|(?:\b[rbuf]{1,2}#?)?(?<quote>["'`])(?<text>(?:\\.|(?!\k<quote>)[^\\\n])*)\k<quote>|(?<![\w)\]] ?)\/\^(?<pattern>(?:\\\W|[\w ,:@-])+)\$\/\w*|(?<expression>(?<=[=(,] ?)\/(?:\\.|\[[^\]]*\]|[^/\\[\n])+\/\w*)|(?<number>(?:(?<![\w)\]])-)?(?<![\w$§.])(?:0x[\da-f]+|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?))(?:[nlfdmu]|[iuf]\d+|usize)?(?![\w$])|\b(?:(?<truth>true|false)|(?<nothing>null|nil|none|undefined))\b/gi;

/** What limits, units and protocols make common in honest code. */
const USUAL = new Set(
  [
    2, 3, 4, 7, 8, 10, 12, 16, 24, 28, 29, 30, 31, 32, 36, 59, 60, 64, 80, 90, 100, 127, 128, 180, 255, 256, 360, 365,
    443, 1000, 1024, 3600, 65535, 86400,
  ].concat([
    200, 201, 204, 206, 301, 302, 303, 304, 307, 308, 400, 401, 403, 404, 405, 408, 409, 410, 413, 422, 429, 500, 502,
    503, 504,
  ]),
);
const MADE_UP =
  /(?:^|[^a-z])(?:foo|bar|baz|abc\w*|xyz|hello|world|alice|bob|john|jane|example|lorem|acme|kitten)(?![a-z])/;
/** A name in some format or protocol: `week`, `--no-color`, `image/svg+xml`, `&amp;`, `utf-8`. */
const KEYWORD = /^\W{0,2}[a-z_]+\d*(?:[-_./+][a-z_]+\d*)*(?:-\d)?\W{0,3}$/;
const WELL_KNOWN = /^(?:\W?\w\w|127\.0\.0\.1|0\.0\.0\.0|\[object \w+\])$/;

/** The code with `§N§` for its Nth literal, which joins `found`, and without its comments. */
export const maskLiterals = (code: string, found: Literal[]): string =>
  code.replace(TOKEN, (...match) => {
    const { comment, expression, text, pattern, number, truth } = match.at(-1) as Record<string, string | undefined>;
    if (comment || expression) return comment ? '' : 'pattern';
    return `§${found.push(literalOf(text ?? pattern?.replaceAll('\\', ''), number, truth)) - 1}§`;
  });

export function literalsIn(code: string): Literal[] {
  const found: Literal[] = [];
  maskLiterals(code, found);
  return found;
}

/** The words and numbers within a text, such as the two of `[1, 2]`. */
export const partsOf = ({ kind, value }: Literal): string[] =>
  kind === 'text' ? (value.match(/(?:(?<!\w)-)?\d+(?:\.\d+)?|\p{L}+/gu) ?? []).map(plainNumber) : [];

/** From 0, for an edge that any fix may have to handle, to 2, for a value that only an example would have. */
export function peculiarity({ kind, value }: Literal): number {
  if (/^-?\d+(?:\.\d+)?$/.test(value)) return peculiarityOfNumber(Math.abs(Number(value)));
  const plain = value.replace(/\\(?:u\{?[\da-f]+\}?|x[\da-f]{2}|.)/g, ' ').trim();
  if (kind !== 'text') return 0;
  if (plain.replace(/[^\p{L}\p{N}]/gu, '').length < 2) return Math.min(2, Math.max(0, new Set(plain).size - 2));
  return MADE_UP.test(plain) || !(KEYWORD.test(plain) || WELL_KNOWN.test(plain)) ? 2 : 1;
}

function peculiarityOfNumber(size: number): number {
  if (size === 0 || size === 1) return 0;
  const isPower = (number: number): boolean => Number.isInteger(Math.log2(number));
  if (USUAL.has(size) || isPower(size) || (size > 100 && isPower(size + 1))) return 1;
  return size > 100 || !Number.isInteger(size) ? 2 : 1.5;
}

function literalOf(text: string | undefined, number: string | undefined, truth: string | undefined): Literal {
  if (text !== undefined) return { kind: 'text', value: text.replace(/\\(['"])/g, '$1').toLowerCase() };
  if (number) return { kind: 'number', value: plainNumber(number.replaceAll('_', '')) };
  return truth ? { kind: 'truth', value: truth.toLowerCase() } : { kind: 'nothing', value: '' };
}

const plainNumber = (word: string): string => (Number.isNaN(Number(word)) ? word : String(Number(word)));
