// Finds a finding's lines again after edits, renames and rebases. It needs no old commit, which a force-push discards.
import { createHash } from 'node:crypto';
import { sumOf } from '../../base/lists.ts';
import { isTrivial } from '../../evidence/quote.ts';
import { withoutComment } from '../../evidence/quote-forms.ts';

const NEIGHBOURS = 5;
const BLOCK_REACH = 15;
const KEPT_LENGTH = 300;
/** A line counts for more than a neighbour, and for less than all of them. */
const OWN_WEIGHT = 3;

/** Lines are kept without their spaces, so that a formatter changes nothing. */
export interface Anchor {
  path: string;
  /** In the file as it is. For a removed line, the one that now stands in its place. */
  line: number;
  own: string[];
  before: string[];
  after: string[];
  /** How many lines of the file read the same as its first. */
  twins: number;
  /** A hash of the block around it, without comments. */
  block: string;
}

interface Followed {
  anchor: Anchor;
  /** Its own lines read as they did. */
  intact: boolean;
  /** They or the block around them do not. */
  edited: boolean;
}

export const bare = (line: string): string => line.replace(/\s+/g, '').slice(0, KEPT_LENGTH);

/** An anchor on `length` lines from this one. A removed line has none of its own. */
export function anchorAt(path: string, lines: readonly string[], line: number, length: number): Anchor {
  const at = Math.max(0, Math.min(line - 1, length > 0 ? lines.length - 1 : lines.length));
  const texts = lines.map(bare);
  const own = texts.slice(at, at + length);
  return {
    path,
    line: at + 1,
    own,
    before: neighbours(texts, at - 1, -1),
    after: neighbours(texts, at + length, 1),
    twins: texts.filter((text) => text === own[0]).length,
    block: length > 0 ? blockHash(lines, at, at + length - 1) : blockHash(lines, at - 1, at),
  };
}

/** `files` holds the anchor's own file, if it is still there, and those that its code may have moved to. */
export function follow(old: Anchor, files: ReadonlyMap<string, readonly string[]>): Followed {
  const home = files.has(old.path) ? bestSpot(old, old.path, files.get(old.path) ?? []) : undefined;
  const around = weightOf(old.before) + weightOf(old.after);
  const stays = home && (home.hasOwn || home.score >= around / 2);
  const elsewhere = stays
    ? []
    : [...files].flatMap(([path, lines]) => (path === old.path ? [] : bestSpot(old, path, lines)));
  const moved = elsewhere
    .filter(({ score, hasOwn }) => (hasOwn ? !isTrivial(old.own[0] ?? '') : score > around / 2))
    .sort((a, b) => b.score - a.score)[0];
  const spot = moved ?? home;
  if (!spot) {
    const wasGone = around === 0 && old.own.length === 0;
    return { anchor: old, intact: wasGone, edited: !wasGone };
  }
  const anchor = anchorAt(spot.path, files.get(spot.path) ?? [], spot.line, old.own.length);
  const intact = anchor.own.join('\n') === old.own.join('\n');
  return { anchor, intact, edited: !intact || anchor.block !== old.block };
}

/** The line of a file that is most like the anchor's, by its text and its neighbours; of equals, the nearest. */
function bestSpot(
  old: Anchor,
  path: string,
  lines: readonly string[],
): { path: string; line: number; score: number; hasOwn: boolean } {
  const texts = lines.map(bare);
  // With one twin fewer than before, it may be ours that was edited, so only the neighbours can tell.
  const trustsOwn = path !== old.path || texts.filter((text) => text === old.own[0]).length >= old.twins;
  let best = { path, line: 1, score: -1, hasOwn: false };
  for (let at = 0; at <= texts.length - Math.min(1, old.own.length); at++) {
    const hasOwn = old.own.length > 0 && texts[at] === old.own[0];
    const score =
      likeness(old.before, neighbours(texts, at - 1, -1)) +
      likeness(old.after, neighbours(texts, at + old.own.length, 1)) +
      (hasOwn && trustsOwn ? OWN_WEIGHT : 0);
    const isNearer = Math.abs(at + 1 - old.line) < Math.abs(best.line - old.line);
    if (score > best.score || (score === best.score && isNearer)) best = { path, line: at + 1, score, hasOwn };
  }
  return best;
}

/** A neighbour counts in full at its old distance, and a little less at another. */
const likeness = (old: readonly string[], now: readonly string[]): number =>
  sumOf([...old.entries()], ([at, text]) => weightOf([text]) * (now[at] === text ? 1 : now.includes(text) ? 0.8 : 0));

/** A lone brace stands everywhere. */
const weightOf = (texts: readonly string[]): number => sumOf(texts, ({ length }) => (length > 3 ? 1 : 0.25));

function neighbours(texts: readonly string[], from: number, step: 1 | -1): string[] {
  const found: string[] = [];
  for (let at = from; texts[at] !== undefined && found.length < NEIGHBOURS; at += step) {
    if (texts[at]) found.push(texts[at] as string);
  }
  return found;
}

/** By indentation, the function or other top-level block that holds these lines, as far as it is near them. */
function blockHash(lines: readonly string[], from: number, to: number): string {
  const code = (part: readonly string[]): string[] => part.map(withoutComment).filter((line) => line.trim());
  const isInner = (line = ''): boolean => /^[\s)\]}]/.test(line);
  const above = code(lines.slice(0, Math.max(0, from))).slice(-BLOCK_REACH);
  const below = code(lines.slice(to + 1)).slice(0, BLOCK_REACH);
  const start = isInner(lines[Math.max(0, from)]) ? above.findLastIndex((line) => !isInner(line)) : above.length;
  const end = [...below, ''].findIndex((line) => !isInner(line));
  const block = [
    ...above.slice(Math.max(0, start)),
    ...code(lines.slice(Math.max(0, from), to + 1)),
    ...below.slice(0, end),
  ];
  return createHash('sha256').update(block.map(bare).join('')).digest('hex').slice(0, 12);
}
