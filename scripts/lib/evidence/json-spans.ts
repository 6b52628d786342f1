// Finds where JSON stands in a model's answer. A Markdown parser will not do: models put raw newlines and whole code
// fences inside JSON strings, and open a fence in the middle of a line.

export interface Span {
  start: number;
  end: number;
  /** The answer ended inside it. */
  cutOff?: boolean;
}

interface Fence {
  marks: string;
  tag: string;
  body: number;
}

interface Scan {
  end: number;
  closed: boolean;
}

const OPENING_FENCE = /(?<![`~])(`{3,40}|~{3,40})(?![`~])[ \t]{0,8}([\w+#.-]{0,30})/g;
const JSON_TAG = /^(?:json[c5]?|ballot)$/i;
const OBJECT_START = /\{\s*(?:["'“}]|\/[/*]|\w+\s*:)/y;
/** With an unquoted key it must start a line, or it is likelier to be code. */
const BARE_START = /\{\s*["'“][\w -]{1,60}["'”]\s*:|^\{\s*\w{1,60}\s*:/gm;

/** The blocks that are tagged as JSON, or have no tag and hold an object. */
export function fencedSpans(text: string): Span[] {
  const spans: Span[] = [];
  // A scan that fails is never repeated over the same text, which keeps the whole linear.
  let scanned = 0;
  for (let fence = nextFence(text, 0); fence; ) {
    const start = indexOf(text, /\S/g, fence.body);
    const isJson = fence.tag ? JSON_TAG.test(fence.tag) : matchesAt(text, OBJECT_START, start);
    const scan = isJson && start >= scanned && text[start] === '{' ? scanObject(text, start) : undefined;
    const { close, ...extent } = blockEnd(text, fence, scan);
    if (isJson && start < extent.end) spans.push({ start, ...extent });
    scanned = scan?.end ?? scanned;
    fence = nextFence(text, indexOf(text, /[^`~]/g, close));
  }
  return spans;
}

/** The outermost objects anywhere in the text, fenced or not. */
export function bareSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (let start = indexOf(text, BARE_START, 0); start < text.length; ) {
    const { end, closed } = scanObject(text, start);
    spans.push({ start, end, cutOff: !closed });
    start = indexOf(text, BARE_START, end);
  }
  return spans;
}

/** Where a block's content ends, and where its closing fence stands. */
function blockEnd(text: string, fence: Fence, scan?: Scan): { end: number; cutOff?: boolean; close: number } {
  const after = scan?.closed ? indexOf(text, /[^\s,;]/g, scan.end) : -1;
  if (scan?.closed && text.startsWith(fence.marks.slice(0, 3), after)) return { end: scan.end, close: after };
  const close = closingFence(text, fence.body, fence);
  if (close < text.length) return { end: close, close };
  return scan?.closed ? { end: scan.end, close } : { end: close, cutOff: true, close };
}

/** Follows braces to the object's end, past strings and comments. A fence outside a string ends it early. */
function scanObject(text: string, start: number): Scan {
  const marks = /[{}"]|```|~~~|(?<=\s)\/\/[^\n]*/g;
  let depth = 0;
  marks.lastIndex = start;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '"') marks.lastIndex = stringEnd(text, marks.lastIndex);
    else if (mark[0] === '{') depth++;
    else if (mark[0] === '}' && --depth === 0) return { end: marks.lastIndex, closed: true };
    else if (/^[`~]/.test(mark[0])) return { end: mark.index, closed: false };
  }
  return { end: text.length, closed: false };
}

function stringEnd(text: string, from: number): number {
  let at = from;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return Math.min(at + 1, text.length);
}

/** A fence opens a block if its line ends there, starts with it, or goes on with an object. Others are only mentioned. */
function nextFence(text: string, from: number): Fence | undefined {
  OPENING_FENCE.lastIndex = from;
  for (let found = OPENING_FENCE.exec(text); found; found = OPENING_FENCE.exec(text)) {
    const [, marks = '', tag = ''] = found;
    const body = OPENING_FENCE.lastIndex;
    if (matchesAt(text, /[ \t]*[\r\n{]/y, body)) return { marks, tag, body };
    const info = /^[^\n`]*\n/.exec(text.slice(body, body + 200));
    if (info && matchesAt(text, /(?<=^[ \t]{0,8})/my, found.index)) return { marks, tag, body: body + info[0].length };
  }
  return undefined;
}

/** The next run of the fence's marks that ends its line or follows an object; the text's end if there is none. */
function closingFence(text: string, from: number, { marks }: Fence): number {
  const run = `(?<!${marks[0]})${marks}`;
  return indexOf(text, new RegExp(`${run}(?=${marks[0]}*[ \\t]*$)|(?<=\\}\\s{0,8})${marks}`, 'gm'), from);
}

function indexOf(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

function matchesAt(text: string, pattern: RegExp, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
