import { clip } from '../base/text.ts';
import type { CheckedCitation, Citation, CitationStatus } from './citation.ts';
import { isTrivial, type Place, quoteFinder } from './quote.ts';

/** Models cite the line above a quote, or count from zero; that is the same place. */
const SLACK_LINES = 2;
const EXCERPT = { around: 2, lines: 12, width: 240 };

const ABSENCE =
  /^[\s([<]*(?:no|none|nothing|n\/a|not (?:found|present)|absent|missing|empty|zero|0 (?:matches|results|hits)|there (?:is|are) no)\b|\b(?:no (?:matches|results|hits|occurrences|such)|(?:does not|doesn't|do not) exist|(?:returns?|returned|finds|found) (?:no|nothing))\b/i;

/** `missing = load()` and `fail('no such table')` have the words of an absence, and claim to be code. */
const WORDS_IN_CODE = /^\s*\w+(?= ?[:+]?= )|(?<=\w\()(["'`]).{0,200}?\1/g;

/** Prepares a file's text, and gives the function that holds a citation against it. */
export function citationJudge(path: string, text: string): (citation: Citation) => CheckedCitation {
  const lines = text.replace(/\n$/, '').split('\n');
  const find = quoteFinder(lines);
  return (citation) => {
    const { quote = '', line } = citation;
    const place = find(quote, line);
    if (place) {
      const found = isWhereCited(place, citation) ? 'verified' : 'moved';
      const status = place.loose ? 'unchecked' : found;
      return { ...unplaced(citation, status), path, line: place.first, excerpt: excerpt(lines, place) };
    }
    const status = isUncheckable(citation, lines.length) ? 'unchecked' : 'not_found';
    const shown = line && line <= lines.length ? { excerpt: excerpt(lines, { first: line, last: line }) } : {};
    return { ...unplaced(citation, status), path, ...shown };
  };
}

/** A citation as it was given, with a status. */
export function unplaced({ path, line, quote }: Citation, status: CitationStatus): CheckedCitation {
  return { path, line: line ?? null, cited_line: line ?? null, status, quote: quote ?? null };
}

/** "No retry logic here" describes a file. With a line and no brackets it claims to be a quote like any other. */
export const claimsAbsence = ({ quote = '', line = 1 }: Citation): boolean =>
  ABSENCE.test(quote.replace(WORDS_IN_CODE, 'code')) && (line === 1 || /^\s*[([<]/.test(quote));

function isUncheckable(citation: Citation, lineCount: number): boolean {
  const { quote = '', line = 1 } = citation;
  return (isTrivial(quote) && line <= lineCount + SLACK_LINES) || claimsAbsence(citation);
}

function isWhereCited(place: Place, { line, end_line = line }: Citation): boolean {
  if (line === undefined || end_line === undefined) return true;
  return place.first <= end_line + SLACK_LINES && place.last >= line - SLACK_LINES;
}

function excerpt(lines: string[], { first, last }: Place): CheckedCitation['excerpt'] {
  const firstLine = Math.max(1, first - EXCERPT.around);
  const shown = lines.slice(firstLine - 1, Math.min(last + EXCERPT.around, firstLine - 1 + EXCERPT.lines));
  return { firstLine, text: shown.map((line) => clip(line, EXCERPT.width)).join('\n') };
}
