import { fencedBlocks, isRecord } from '../../evidence/json-block.ts';
import { type Ballot, makeBallot } from './ballot.ts';
import { matchOption, type Option } from './options.ts';

export type Reading =
  | { kind: 'ballot'; ballot: Ballot; source: 'json' | 'prose' }
  | { kind: 'abstained'; reason: string }
  | { kind: 'unreadable'; fault: string };

export function readBallot(text: string, options: readonly Option[], _context: { brief?: string } = {}): Reading {
  const fields = fencedBlocks(text)
    .flatMap((block) => ('value' in block && isRecord(block.value) ? [block.value] : []))
    .findLast((value) => 'choice' in value);
  if (!fields) return { kind: 'unreadable', fault: 'The answer holds no ballot.' };
  if (fields.choice === null) return { kind: 'abstained', reason: 'It chose no option.' };
  const choice = options.length > 0 ? matchOption(String(fields.choice), options)?.id : String(fields.choice);
  if (!choice) return { kind: 'unreadable', fault: 'The ballot names no option.' };
  return { kind: 'ballot', ballot: makeBallot(choice, fields), source: 'json' };
}
