import { evenKeys, isRecord } from '../../../base/parse.ts';
import { bareBlocks, fencedBlocks, type JsonBlock } from '../../../evidence/json-block.ts';

/** A JSON object with a `choice`. */
export interface BallotBlock {
  /** Null when it chooses nothing; undefined when it is no single name. */
  choice: string | null | undefined;
  fields: Record<string, unknown>;
  source: string;
  /** It stands in a Markdown quotation, so it is someone else's. */
  quoted: boolean;
}

const MAX_BLOCKS = 50;
const PLACEHOLDER = /^\s*(?:<[^<>]*>|\.{3}|…)\s*$/;
const TEXT_FIELD = /"(\w{1,40})"\s{0,9}:\s{0,9}"([^\n]{0,2000}?)"(?=\s{0,9}(?:,?\s{0,99}(?:"\w{1,40}"\s?:|$)|\}))/gm;

/** The ballots of an answer, in order: the fenced ones, or else bare ones. The brief's sample is not among them. */
export function ballotBlocks(text: string): BallotBlock[] {
  if (!/choice["'”]?\s*:/i.test(text)) return [];
  const ballotsIn = (blocks: JsonBlock[]): BallotBlock[] => blocks.flatMap((block) => asBallot(text, block) ?? []);
  const fenced = ballotsIn(fencedBlocks(text));
  return (fenced.length > 0 ? fenced : ballotsIn(bareBlocks(text))).slice(-MAX_BLOCKS);
}

function asBallot(text: string, block: JsonBlock): BallotBlock | undefined {
  const source = text.slice(block.start, block.end);
  const outer = 'value' in block ? evenKeys(block.value) : textFields(source);
  const fields = 'choice' in outer ? outer : evenKeys(outer.ballot);
  // A broken last ballot must not let an earlier draft count.
  const isBallot = 'choice' in fields || ('fault' in block && /"choice"\s*:/i.test(source));
  const choice = nameOf(fields.choice);
  if (!isBallot || PLACEHOLDER.test(choice ?? '')) return undefined;
  const [line = ''] = text
    .slice(Math.max(0, block.start - 200), block.start + 1)
    .split('\n')
    .slice(-1);
  const quoted = /^ {0,3}>/.test(line);
  return { choice, fields, source, quoted };
}

/** What can be saved of JSON beyond repair: its one-line texts, each as first given. */
function textFields(source: string): Record<string, unknown> {
  const fields = [...source.matchAll(TEXT_FIELD)].map(([, key, value]) => [key, value]);
  return evenKeys(Object.fromEntries(fields.reverse()));
}

function nameOf(choice: unknown): string | null | undefined {
  const single = Array.isArray(choice) && choice.length === 1 ? choice[0] : choice;
  const name = isRecord(single) ? (single.id ?? single.text) : single;
  if (name === null) return null;
  return name === undefined || typeof name === 'object' ? undefined : String(name);
}
