// A unified diff as text: its parts, and the lines that it adds and removes.

export interface DiffLine {
  /** In the new file for an added line, and in the old one for a removed line. */
  line: number;
  /** Where it stands or would stand in the new file. */
  newLine: number;
  text: string;
}

export interface FileDiff {
  /** The new path, or for a deleted file the old one. */
  path: string;
  oldPath: string;
  added: DiffLine[];
  removed: DiffLine[];
}

/** Unlike `^`, this takes no carriage return within a file's line for a line end. */
const startingWith = (text: string, start: string): string[] => text.split(new RegExp(`(?<=\\n)(?=${start})`));

export const filesOf = (diff: string): string[] => (diff ? startingWith(diff, 'diff --git ') : []);

export const parseDiff = (diff: string): FileDiff[] =>
  filesOf(diff).map((text) => {
    const [header = '', ...hunks] = startingWith(text, '@@ ');
    const rows = hunks.flatMap(numberedRows);
    const marked = (wanted: string): DiffLine[] => rows.filter(({ mark }) => mark === wanted);
    return { ...pathsIn(header), added: marked('+'), removed: marked('-') };
  });

function numberedRows(hunk: string): (DiffLine & { mark: string })[] {
  const [range = '', ...rows] = hunk.split('\n');
  let [oldLine = 1, newLine = 1] = /-(\d+)\S* \+(\d+)/.exec(range)?.slice(1).map(Number) ?? [];
  return rows.map((row) => {
    const [mark, text] = [row.charAt(0), row.slice(1)];
    const numbered = { mark, text, line: mark === '-' ? oldLine : newLine, newLine };
    if (mark === '+' || mark === ' ') newLine++;
    if (mark === '-' || mark === ' ') oldLine++;
    return numbered;
  });
}

function pathsIn(header: string): Pick<FileDiff, 'path' | 'oldPath'> {
  const [, from, to] = /\nrename from ([^\n]*)\nrename to ([^\n]*)/.exec(header) ?? [];
  if (from && to) return { path: unquoted(to), oldPath: unquoted(from) };
  // Both names are the same then, so the second is half of the line, whatever it holds.
  const names = header.slice('diff --git '.length, header.indexOf('\n'));
  const path = unquoted(names.slice((names.length + 1) / 2)).slice('b/'.length);
  return { path, oldPath: path };
}

/** Git quotes a name as C does, which differs from JSON only for control characters. */
const unquoted = (name: string): string =>
  name.startsWith('"')
    ? JSON.parse(name.replace(/\\(?:(["\\bfnrt])|\d{3}|.)/g, (all, kept) => (kept ? all : '?')))
    : name;

/** Splits between files if it can, else between hunks, else between lines. Each piece repeats its file's header. */
export function splitDiff(diff: string, limit: number): string[] {
  const pieces = filesOf(diff).flatMap((file) => {
    const [header = '', ...hunks] = startingWith(file, '@@ ');
    if (file.length <= limit || hunks.length === 0) return file;
    const room = Math.max(1, limit - header.length);
    const small = hunks.flatMap((hunk) => (hunk.length <= room ? hunk : pack(slices(hunk, room), room)));
    return pack(small, room).map((body) => header + body);
  });
  return pack(pieces, limit);
}

const slices = (text: string, room: number): string[] => text.match(new RegExp(`[^\\n]{0,${room - 1}}[^]`, 'g')) ?? [];

function pack(pieces: readonly string[], limit: number): string[] {
  const packed: string[] = [];
  for (const piece of pieces) {
    const last = packed.at(-1);
    if (last !== undefined && last.length + piece.length <= limit) packed[packed.length - 1] = last + piece;
    else packed.push(piece);
  }
  return packed;
}
