import { Option as Flag } from 'commander';
import { badInput } from '../../../base/errors.ts';
import { oneLine } from '../../../base/text.ts';
import { allNotFound, type CheckedCitation } from '../../../evidence/citation.ts';
import type { Ballot } from './ballot.ts';
import type { Tally } from './tally.ts';

const RATIONALE_LENGTH = 240;
const OUTPUTS = ['both', 'synth', 'raw'] as const;

export type Output = (typeof OUTPUTS)[number];

interface RawVote {
  /** The seat's key. */
  model: string;
  verdict: string | null;
  counted: boolean;
  confidence: string | number | null;
  rationale: string;
  evidence: CheckedCitation[];
}

export interface FailedSeat {
  seat: string;
  kind: string;
  reason: string;
}

export interface Envelope {
  synthesized: Tally & { rounds: number };
  raw_votes: RawVote[];
  failed: FailedSeat[];
}

interface Answer {
  model: string;
  text: string;
  /** Missing when the seat abstained or could not be read. */
  ballot?: Ballot;
  evidence?: CheckedCitation[];
}

export function rawVote({ model, text, ballot, evidence = [] }: Answer): RawVote {
  const opening = [...text.trim().slice(0, 2 * RATIONALE_LENGTH)].slice(0, RATIONALE_LENGTH).join('');
  return {
    model,
    verdict: ballot?.choice ?? null,
    counted: ballot !== undefined && !allNotFound(evidence),
    confidence: ballot?.confidence ?? null,
    rationale: ballot?.position ? oneLine(ballot.position) : opening,
    evidence,
  };
}

/** For `.addOption(outputFlag())`; the action then gets `output`, already checked. */
export const outputFlag = (): Flag =>
  new Flag('--output <part>', 'the halves of the envelope to print: both, synth or raw')
    .env('CONCLAVE_COUNCIL_OUTPUT')
    .default('both')
    .argParser(parseOutput);

/** Drops the half that was not asked for. Failed seats and any other fields always stay. */
export function selectOutput<Whole extends Envelope>(envelope: Whole, output: Output): Partial<Whole> {
  const dropped = { both: undefined, synth: 'raw_votes', raw: 'synthesized' }[output];
  return Object.fromEntries(Object.entries(envelope).filter(([key]) => key !== dropped)) as Partial<Whole>;
}

function parseOutput(value: string): Output {
  const output = OUTPUTS.find((known) => known === (value.trim().toLowerCase() || 'both'));
  if (output) return output;
  throw badInput(
    `"${value}" is no part of the envelope.`,
    'Set --output or CONCLAVE_COUNCIL_OUTPUT to both, synth or raw.',
  );
}
