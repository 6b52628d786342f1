// The shape of a plan's Markdown. It goes by lines and not by CommonMark, under which a re-wrapped line that happens to
// begin with a dash or a number would become a list of its own, and so change the lock.

export interface Line {
  /** Counted from 0 in the body. */
  at: number;
  indent: number;
  /** The bullet or number that begins it; empty if none does. */
  marker: string;
  /** Without indent and marker. */
  text: string;
  /** Whether a blank line stands before it. */
  apart: boolean;
}

/** What stands under one heading or bold label. */
export interface Part {
  /** In lower-case words, as `titleOf` gives them. */
  title: string;
  /** The titles of the headings above it. */
  under: string[];
  /** The line of its heading or label. */
  at: number;
  lines: Line[];
}

/** Labels are below every heading. */
const LABEL_LEVEL = 7;
const LOCK_LABEL = /^(locked must haves?|hard boundary( explicit exclusions)?|deferred|rejected|allowed paths)$/;
const MARKER = /^(?:[-*+•◦▪‣–]|\d{1,3}[.)])(?:\s+|(?=\[M\d))/;
const RULE = /^(?:[-*_=] ?){3,}$/;

export function outline(body: string): Part[] {
  const lines = visibleLines(body);
  const parts: Part[] = [{ title: '', under: [], at: -1, lines: [] }];
  let above: { level: number; title: string }[] = [];
  for (const [index, line] of lines.entries()) {
    const opened = headingIn(line, lines[index + 1]) ?? labelIn(line);
    if (opened) {
      above = above.filter(({ level }) => level < opened.level);
      const rest = opened.rest ? [parseLine(opened.rest, line.at, false)] : [];
      parts.push({ title: opened.title, under: above.map(({ title }) => title), at: line.at, lines: rest });
      above.push(opened);
    } else if (!isRule(line)) parts.at(-1)?.lines.push(line);
  }
  return parts;
}

type Opening = { level: number; title: string; rest?: string };

function headingIn(line: Line, next: Line | undefined): Opening | undefined {
  if (line.indent > 1 || line.marker) return undefined;
  const hashes = /^#{1,6}(?=\s|\p{Lu}\p{Ll})/u.exec(line.text)?.[0];
  if (hashes) return { level: hashes.length, title: titleOf(line.text) };
  const underlined = line.apart && next && !next.apart && /^(={3,}|-{3,})$/.test(next.text) && !/\[M\d/.test(line.text);
  return underlined ? { level: next.text.startsWith('=') ? 1 : 2, title: titleOf(line.text) } : undefined;
}

/** One of the lock's labels in any dress, or any other bold label that stands clear of the list before it. */
function labelIn({ text, indent, marker, apart }: Line): Opening | undefined {
  const [bold = '', , name = text.slice(0, 80)] = /^(\*\*|__)([^*_[]{1,80})\1:?/.exec(text) ?? [];
  const title = titleOf(name);
  const known = LOCK_LABEL.test(title) && (apart || indent === 0) && (bold || text.endsWith(':'));
  const clear = bold && indent === 0 && !marker && (apart || bold.includes(':'));
  return known || clear ? { level: LABEL_LEVEL, title, rest: bold && text.slice(bold.length).trim() } : undefined;
}

const titleOf = (text: string): string => (text.toLowerCase().match(/\p{L}+/gu) ?? []).join(' ');

const isRule = ({ indent, marker, text }: Line): boolean => indent < 2 && RULE.test(marker + text);

/** Blank lines and comments are left out. Fenced code is indented, so that it can open nothing. */
function visibleLines(body: string): Line[] {
  const lines: Line[] = [];
  let [apart, fence, inComment] = [true, '', false];
  for (const [at, written] of body.split('\n').entries()) {
    const text = written.trim();
    inComment ||= !fence && text.startsWith('<!--');
    if (text && !inComment) {
      const inCode = fence !== '';
      fence = fenceAfter(text, fence);
      lines.push(inCode || fence ? { at, indent: Infinity, marker: '', text, apart } : parseLine(written, at, apart));
    }
    apart = !text;
    inComment &&= !text.includes('-->');
  }
  return lines;
}

function fenceAfter(text: string, open: string): string {
  if (open) return text.startsWith(open) && /^[`~]+$/.test(text) ? '' : open;
  return /^(`{3,}(?=[^`]*$)|~{3,})/.exec(text.slice(0, 200))?.[0] ?? '';
}

function parseLine(written: string, at: number, apart: boolean): Line {
  const text = written.trim();
  const indent = written.slice(0, written.indexOf(text)).replaceAll('\t', '    ').length;
  const marker = MARKER.exec(text)?.[0] ?? '';
  return { at, indent, marker, text: text.slice(marker.length), apart };
}
