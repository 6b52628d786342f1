export const MODES = ['lite', 'fast', 'full'] as const;
export type Mode = (typeof MODES)[number];

export interface Extras {
  design: boolean;
  gtm: boolean;
}

const FAST_FROM_WORDS = 50;
const FULL_ABOVE_WORDS = 150;

/** Each risk word with its forms. Forms of one word count once. */
const RISK_WORDS = {
  auth: /^(?:re|un|de|pre|o)?auth(?:[nz]|s|ed|ing|enticat\w*|ori[sz]\w*)?$/,
  payment: /^(?:re|pre|micro|over|under|non)?payments?$/,
  migration: /^(?:re|un|auto)?migrat\w+$/,
  security: /^(?:in|un|cyber)?secur(?:e[ds]?|ely|ing|ity|ities)$/,
  permission: /^permission\w*$/,
  billing: /^(?:re|un)?bill(?:ings?|ed|able)$/,
  database: /^databases?$/,
  breaking: /^breaking$/,
};

/** "Full-text search" and "thorough validation" describe the feature, and ask for nothing. */
const ASKS_FOR_FULL = [
  /\bthorough\b,?(?: \w+){0,2} (?:plan|planning|debate|analysis|review|job)\b/,
  /\bfull[ -](?:adversarial )?(?:plan|planning|debate)\b/,
  /\b(?:be|it|this)(?: \w+)? thorough\b|\bthorough(?:$|[.!,;)]| please\b)/,
  /\b(?:plan|planned|debate|think)\b(?: \w+){0,4} (?:thoroughly|fully|in full)\b|\bthoroughly (?:plan|debate|think)/,
  /\bdo (?:it|this) thoroughly\b|\buse (?:the )?full mode\b/,
];

export function autoMode(brief: string): { mode: Mode; reason: string } {
  const words = brief.toLowerCase().match(/\S+/g) ?? [];
  const risks = riskWordsIn(brief);
  const reason = `${words.length} words, ${risks.length > 0 ? `risk words: ${risks.join(', ')}` : 'no risk word'}`;
  const spaced = words.join(' ');
  if (ASKS_FOR_FULL.some((pattern) => pattern.test(spaced))) return { mode: 'full', reason: 'the brief asks for it' };
  if (words.length > FULL_ABOVE_WORDS || risks.length >= 2) return { mode: 'full', reason };
  return { mode: words.length >= FAST_FROM_WORDS || risks.length === 1 ? 'fast' : 'lite', reason };
}

/** Also inside names, such as `requireAuth` and `payment_id`. */
export function riskWordsIn(text: string): string[] {
  const parted = text.replace(/(\p{Ll})(?=\p{Lu}\p{Ll})/gu, '$1 ');
  const words = [...new Set(`${text} ${parted}`.toLowerCase().match(/\p{L}+/gu))];
  return Object.entries(RISK_WORDS).flatMap(([name, forms]) => (words.some((word) => forms.test(word)) ? name : []));
}

/** With no dispute: the scout, then in each round the lead and those who answer it. In round 3 the lead also judges. */
export const likelyCalls = (mode: Mode, { design, gtm }: Extras): number =>
  ({ lite: 5, fast: 7, full: 11 })[mode] + (design ? 2 : 0) + (gtm ? 1 : 0);

/** The most model calls: a dispute adds the lead's reply in rounds 1 and 2, and a moderator in each round. */
export const plannedCalls = (mode: Mode, extras: Extras): number =>
  likelyCalls(mode, extras) + (mode === 'full' ? 5 : 4);
