import { clip, oneLine, printable } from '../../../base/text.ts';
import { ownWords, repeatsFrom, withoutQuestion } from '../../../evidence/own-words.ts';
import { type Ballot, makeBallot } from './ballot.ts';
import { type BallotBlock, ballotBlocks } from './blocks.ts';
import { hasRival, leadingOption, unmarked } from './names.ts';
import { matchOption, type Option } from './options.ts';
import { readProse } from './prose.ts';

type Reading =
  | { kind: 'ballot'; ballot: Ballot; source: 'json' | 'prose' }
  | { kind: 'abstained'; reason: string }
  /** The fault is written for the seat, which may try again. */
  | { kind: 'unreadable'; fault: string };

/** What the seat was sent, so that words which it only repeats are not taken for its own. */
interface Asked {
  brief?: string;
  question?: string;
}

const MAX_CHOICE_LENGTH = 600;
const NO_CHOICE = /^(?:none(?: of .*)?|neither(?: .*)?|null|n\/a|abstain\w*|undecided|unknown|no (?:choice|vote))\.?$/i;

/** Reads a seat's answer: its last ballot or, failing that, an unmistakable choice in its prose. */
export function readBallot(
  answer: string,
  options: readonly Option[],
  { brief = '', question = '' }: Asked = {},
): Reading {
  const text = ownWords(printable(answer), printable(brief));
  if (!text.trim())
    return unreadable(
      answer.trim() ? 'The answer holds only thinking, or repeats the brief.' : 'The answer is empty.',
      options,
    );

  const repeats = repeatsFrom(brief);
  const blocks = ballotBlocks(text);
  const own = repeats(text) ? blocks.at(-1) : blocks.findLast((block) => !block.quoted && !repeats(block.source));
  if (own) return fromBlock(own, options);

  // What is left stood in the brief: a peer's ballot that is quoted, or the seat's own, cast again.
  const prose = readProse(withoutQuestion(text, question), options);
  const last = blocks.findLast((block) => !block.quoted);
  const again = last && fromBlock(last, options);
  if (prose.kind === 'abstained') return prose;
  if (prose.kind === 'unclear') return again ?? unreadable('The answer holds no ballot and no clear choice.', options);
  if (again?.kind === 'ballot' && (options.length === 0 || again.ballot.choice === prose.choice)) return again;
  return { kind: 'ballot', ballot: { choice: prose.choice }, source: 'prose' };
}

function fromBlock({ choice, fields }: BallotBlock, options: readonly Option[]): Reading {
  if (choice === undefined) return unreadable('The ballot does not name one choice.', options);
  const named = clip(oneLine(choice ?? ''), MAX_CHOICE_LENGTH);
  const exact = matchOption(choice ?? '', options)?.id;
  if (exact === undefined && (named === '' || NO_CHOICE.test(named))) {
    const { position, reasoning } = makeBallot(named, fields);
    return { kind: 'abstained', reason: clip(oneLine(position ?? reasoning ?? 'Its ballot chooses nothing.'), 200) };
  }
  const id = options.length === 0 ? named : (exact ?? glossedOption(named, options));
  if (id === undefined) return unreadable(`The ballot's choice, "${clip(named, 80)}", is not one option.`, options);
  return { kind: 'ballot', ballot: makeBallot(id, fields), source: 'json' };
}

/** "SQLite (in WAL mode)" or "B. Postgres". */
function glossedOption(named: string, options: readonly Option[]): string | undefined {
  const naming = leadingOption(unmarked(named), options);
  return naming && !hasRival(naming, options) ? naming.option.id : undefined;
}

function unreadable(problem: string, options: readonly Option[]): Reading {
  const wanted =
    options.length > 0 ? `one of: ${options.map(({ id }) => id).join(', ')}` : 'a short label for your position';
  return { kind: 'unreadable', fault: `${problem} End with a fenced JSON ballot whose "choice" is ${wanted}.` };
}
