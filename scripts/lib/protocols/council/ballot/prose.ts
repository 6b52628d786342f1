import { clip, oneLine } from '../../../base/text.ts';
import { leadingOption, unmarked } from './names.ts';
import { matchOption, type Option } from './options.ts';
import { REFUSES, REJECTS } from './phrases.ts';
import { type Statement, statementsOf } from './statements.ts';

type ProseReading = { kind: 'chose'; choice: string } | { kind: 'abstained'; reason: string } | { kind: 'unclear' };

/** Of a longer answer, only the two ends are read. */
const END_LENGTH = 50_000;

const ERROR_MESSAGE =
  /^\W{0,3}(?:(?:api |http |fatal )?\w{0,30}(?:error|exception)\b ?[:\]\d]|fatal:|usage:|traceback \()/i;
const OPEN_LABEL =
  /^[ #-]{0,8}(?:my |final )?(?:recommendation|verdict|choice|answer)(?::\s{0,4}|\n{1,3})(\S[^\n]*)/gim;

/** The choice of an answer that has no ballot, if it is unmistakable. */
export function readProse(answer: string, options: readonly Option[]): ProseReading {
  const text = ownWords(answer);
  if (ERROR_MESSAGE.test(text)) return { kind: 'unclear' };
  const refusal = [...text.matchAll(REFUSES)].at(-1);
  const abstained = (at: number): ProseReading => ({ kind: 'abstained', reason: sentenceAt(text, at) });
  const otherwise: ProseReading = refusal ? abstained(refusal.index) : { kind: 'unclear' };
  if (options.length === 0) return refusal ? otherwise : openLabel(text);

  const last = decisive([...statementsOf(text, options), ...bareOptionName(text, options)].sort((a, b) => a.at - b.at));
  if (!last || last.choice === 'several' || isRetracted(text, last, options)) return otherwise;
  if (last.choice === 'none') return abstained(last.at);
  const refusedAfter = refusal && refusal.index > last.at && (last.force === 'implied' || /^I\b/.test(refusal[0]));
  return refusedAfter ? otherwise : { kind: 'chose', choice: last.choice.id };
}

/** The last declaration stands unless it is reversed. Weaker statements must agree, or end in a conclusion. */
function decisive(statements: Statement[]): Statement | undefined {
  const declared = statements.findLast(({ force }) => force === 'declared');
  const later = statements.filter(({ at }) => at > (declared?.at ?? -1));
  if (declared) return later.findLast(({ turn, force }) => turn === 'reverses' && force === 'stated') ?? declared;
  const turn = later.findLastIndex((statement) => statement.turn);
  const sinceTurn = later.slice(Math.max(0, turn));
  const stated = sinceTurn.filter(({ force }, index) => force === 'stated' || (index === 0 && turn >= 0));
  const strongest = stated.length > 0 ? stated : sinceTurn;
  return new Set(strongest.map(({ choice }) => choice)).size === 1 ? strongest.at(-1) : undefined;
}

/** An answer that opens or closes on a name alone, unless it goes through the options under such headings. */
function bareOptionName(text: string, options: readonly Option[]): Statement[] {
  const lines = text.split('\n').filter((line) => line.trim());
  const named = lines.map((line) => {
    const naming = leadingOption(line.replace(/^[#\s]+/, '').slice(0, 600), options);
    return naming && /^[."]{0,2}\s*$|^[.!] |^(?:,| [-–—])? (?:because|since)\b/.test(naming.rest)
      ? naming.option
      : undefined;
  });
  const only = lines.length === 1 ? matchOption(text, options) : undefined;
  const choice = only ?? (/^#/.test(text) ? undefined : named[0]) ?? named.at(-1);
  const alone = choice && named.every((option) => !option || option === choice);
  return alone ? [{ at: choice === named.at(-1) ? text.lastIndexOf('\n') + 1 : 0, force: 'implied', choice }] : [];
}

function isRetracted(text: string, { at, choice, force }: Statement, options: readonly Option[]): boolean {
  const rest = text.slice(force === 'implied' ? 0 : at);
  return [...rest.matchAll(REJECTS)].some((found) => {
    const from = found.index + found[0].length;
    const naming = leadingOption(rest.slice(from, from + 300), options);
    return naming?.option === choice && !/^ (?:for|if|when|with|without|in|on)\b/.test(naming.rest);
  });
}

function openLabel(text: string): ProseReading {
  const [label = ''] = [...text.matchAll(OPEN_LABEL)].at(-1)?.[1]?.split(/\.(?: |$)/, 1) ?? [];
  const isChoice = /^(?!<|none\b|n\/a|it depends)\S/i.test(label);
  return isChoice ? { kind: 'chose', choice: clip(oneLine(label), 120) } : { kind: 'unclear' };
}

/** Without code blocks and quotations, where others speak. */
function ownWords(answer: string): string {
  const ends = answer.length > 2 * END_LENGTH ? `${answer.slice(0, END_LENGTH)}\n${answer.slice(-END_LENGTH)}` : answer;
  let inCode = false;
  const lines = ends.split('\n').filter((line) => {
    const isFence = /^ {0,8}(?:```[^`]*$|~~~)/.test(line);
    if (isFence) inCode = !inCode;
    return !isFence && !inCode && !/^ {0,3}>/.test(line);
  });
  return unmarked(lines.join('\n')).trim();
}

function sentenceAt(text: string, at: number): string {
  const start = Math.max(text.lastIndexOf('\n', at), text.lastIndexOf('. ', at)) + 1;
  return clip(oneLine(text.slice(start, at + 300).split(/(?<=\.) |\n/, 1)[0] ?? ''), 200);
}
