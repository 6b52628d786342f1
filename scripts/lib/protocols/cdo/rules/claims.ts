// The checks on the final answer.
import { distinct } from '../../../base/lists.ts';
import { allNotFound, type CheckedCitation, isFound } from '../../../evidence/citation.ts';
import type { ClaimRulings, FinalDraft } from '../final/answers.ts';
import type { Deliberation } from '../record.ts';
import { ledgerOf } from './ledger.ts';
import { dissentersOf } from './lineup.ts';

export interface RuledClaim {
  id: string;
  claim: string;
  /** The author's wording, where the validator put a weaker one in its place. */
  drafted?: string;
  source?: string;
  layers: string[];
  /** It crosses layers, and lacks evidence at one of them. */
  candidate: boolean;
  verdict: ClaimRulings['rulings'][number]['verdict'] | 'unchecked';
  reason: string;
  evidence: CheckedCitation[];
}

export const claimId = (at: number): string => `K${at + 1}`;

/** What the deliberation calls for and the draft lacks. */
export function sectionFaults(draft: FinalDraft, { turns, layers }: Deliberation): string[] {
  const last = turns.findLast(({ synthesis }) => synthesis);
  const dissenters = last ? dissentersOf(last) : [];
  const tense = ledgerOf(turns).some(({ kind }) => kind === 'tension');
  const tags = draft.claims.flatMap((claim) => claim.layers.map(({ layer }) => layer));
  const strangers = distinct(tags).filter((layer) => !layers.includes(layer));
  const rules: [boolean, string][] = [
    [draft.claims.length === 0, 'No claim backs the answer.'],
    [draft.actions.length === 0, 'There is no action item.'],
    [tense && draft.tensions.length === 0, 'The turns raised tensions, and none is reported.'],
    [dissenters.length > 0 && draft.minority.length === 0, `There is no minority report for ${dissenters.join(', ')}.`],
    [strangers.length > 0, `The layers are ${layers.join(', ')}, not ${strangers.join(', ')}.`],
  ];
  return rules.flatMap(([broken, fault]) => (broken ? fault : []));
}

/** Joins each claim to its ruling. A validator's word does not save a claim whose every citation is invented. */
export function ruleOnClaims({ claims }: FinalDraft, validation?: ClaimRulings): RuledClaim[] {
  return claims.map(({ claim, source, layers, evidence: own }, at) => {
    const ruling = validation?.rulings.find(({ id }) => id === claimId(at));
    const evidence = [...own, ...layers.flatMap((layer) => layer.evidence), ...(ruling?.evidence ?? [])];
    const tags = distinct(layers.map(({ layer }) => layer));
    const shownAt = (tag: string): boolean => layers.some((each) => each.layer === tag && each.evidence.some(isFound));
    const weaker = ruling?.verdict === 'downgraded' ? ruling.weaker : undefined;
    const ruled: RuledClaim = {
      id: claimId(at),
      claim: weaker || claim,
      drafted: weaker ? claim : undefined,
      source,
      layers: tags,
      candidate: tags.length > 1 && !tags.every(shownAt),
      verdict: ruling?.verdict ?? 'unchecked',
      reason: ruling?.reason ?? 'The validator gave no ruling.',
      evidence,
    };
    const doubted = { verdict: 'downgraded', reason: 'None of its citations was found.' } as const;
    return allNotFound(evidence) && ruled.verdict !== 'retracted' ? { ...ruled, ...doubted } : ruled;
  });
}

export function confidenceInWords(confidence: number): string {
  if (confidence >= 0.8) return 'high';
  return confidence >= 0.5 ? 'moderate' : 'low';
}
