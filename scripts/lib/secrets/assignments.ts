// Secrets that are known by the name that they are given: `DB_PASS=x`, `password := "x"`, `"apiKey": "x"`. The hard part
// is to leave source alone, such as `token = readToken()` and `password: string`.
import { snakeCase } from '../base/text.ts';
import { isPlaceholder, type Span } from './shapes.ts';

/** Whatever these are given is a secret. */
const SURE_NAME =
  /(?!accesskey$)(?:pass(?:word|wd|phrase)|secret|(?:api|access|private|secret|account|auth|signing|encryption|master)_?key(?:_base)?|(?:db|sql|database|smtp|mail|ftp|redis|mongo|pg|admin|root|user|auth|proxy)_?(?:pass|pwd?)|(?:api|access|auth|refresh|bearer|bot)_?token)$/;
/** These name other things too, so the value must look the part. */
const LIKELY_NAME = /(?:token|(?:^|_)(?:pass|pwd|pw|auth|credentials?)|_key)$/;

const NAME_ENDING = '(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key(?:_base)?|auth|credentials?)';
const SIGN = String.raw`(?:\\?["'])?\]?(?::? &?\w{1,10}(?= =))?[ \t]{0,8}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,8}`;
const QUOTED = String.raw`b?(?<quote>"{3}|\\?["'\x60])(?<quoted>(?:(?!\k<quote>).){1,300})\k<quote>`;
const BARE = String.raw`(?<bare>[^\s"'\x60&,;\\]{1,300})(?<after>.?)`;
const ASSIGNMENT = new RegExp(`${NAME_ENDING}(?=(?<sign>${SIGN})(?:${QUOTED}|${BARE}))`, 'dgi');

const VARIABLE = /(?<![\w?&;])([A-Z][A-Z\d_]{1,60})=(?!=)([^\s"'`\\]{0,300}[^\s"'`\\;])/dg;

const NOT_A_VALUE =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|empty|required|optional|str(?:ing)?|bool(?:ean)?|number|int|bytes|any|unknown|object|text|[01]|-1)$/i;
const EXPRESSION =
  /^[$[{<=>(*&!@:#/~.]|^[\w$.?:>-]+[([<]|^[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$#][\w$]*)+[)!:]*$/;

/** `sha256Key` is one; `hunter2` may be, and is taken for a password. */
const IDENTIFIER = /^(?:[A-Za-z_]+|[a-z]+\d*(?:(?:[A-Z]|_)[a-z]{2,}\d*)+)[).:\]}]*$/;
/** A sentence, or the code that stands between two strings. */
const MESSAGE = /^[\s,:;)+]|\s$|^\p{Lu}\S* \S+ | (?:is|be|not|password)\b/u;

export function secrecyOf(name: string): 'sure' | 'likely' | undefined {
  const words = snakeCase(name);
  if (SURE_NAME.test(words)) return 'sure';
  return LIKELY_NAME.test(words) ? 'likely' : undefined;
}

/** Letters and digits in one run, as no word, number or identifier has them. */
export const looksRandom = (value: string, least = 8): boolean =>
  value.length >= least && !/\s/.test(value) && /\d[a-z]|[a-z]\d{2}/i.test(value) && !/^(?:0x|\\)/.test(value);

export const findAssignments = (text: string): Span[] => [...findVariables(text), ...findInCode(text)];

/** `DB_PASS=x`, as a shell or an env file has it: the value runs to the next space, whatever it looks like. */
function findVariables(text: string): Span[] {
  return [...text.matchAll(VARIABLE)].flatMap(({ 1: name = '', 2: value = '', indices }): Span[] => {
    const isSecret = secrecyOf(name) === 'sure' || /_(?:PASS|PWD?|TOKEN)$/.test(name);
    const isValue =
      !isPlaceholder(value) && !NOT_A_VALUE.test(value) && !/^[\w.]+[([].*[)\]],?$|^process\.env/.test(value);
    return isSecret && isValue ? [indices?.[2] as Span] : [];
  });
}

function findInCode(text: string): Span[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap((match): Span[] => {
    const { sign = '', quoted, bare = '', after = '' } = match.groups ?? {};
    const before = text.slice(Math.max(0, match.index - 60), match.index);
    const name = (/[\w-]*$/.exec(before)?.[0] ?? '') + match[0];
    const secret =
      quoted === undefined
        ? isSecretWord(name, bare, { sign, after, opensLine: /(?:^|\n)[ \t-]*[\w.-]*$/.test(before) })
        : isSecretString(name, quoted);
    return secret ? [match.indices?.groups?.[quoted === undefined ? 'bare' : 'quoted'] as Span] : [];
  });
}

/** Whether a string under this name is a secret, and not a label, a message or the name of a setting. */
export function isSecretString(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (!secrecy || isPlaceholder(value) || NOT_A_VALUE.test(value) || restatesName(name, value)) return false;
  if (secrecy === 'sure') return !MESSAGE.test(value);
  return /^(?:pass|pwd)$/i.test(name) ? !/\s/.test(value) : looksLikeAToken(name, value);
}

interface Place {
  sign: string;
  /** The character that follows the value on its line. */
  after: string;
  opensLine: boolean;
}

/** The same for a value without quotes, which is code more often than not. */
function isSecretWord(name: string, value: string, { sign, after, opensLine }: Place): boolean {
  const secrecy = name === 'Pwd' ? 'sure' : secrecyOf(name);
  if (!secrecy || EXPRESSION.test(value) || isPlaceholder(value) || restatesName(name, value)) return false;
  if (NOT_A_VALUE.test(value.replace(/\W+$/, ''))) return false;
  // A test runner's `PASS: name`, and a part of an identifier such as an ARN.
  if ((/^pass$/i.test(name) && sign !== '=') || (sign === ':' && /[/*:]/.test(value))) return false;

  // As in an address or a connection string. A keyword argument goes on with `,` or `)`.
  const isSetting = sign === '=' && after !== ',' && !/[):]$/.test(value);
  if (secrecy === 'likely') return looksLikeAToken(name, value) && (isSetting || !IDENTIFIER.test(value));
  const isYaml = /^: +$/.test(sign) && opensLine && after === '' && /^[a-z-]+$/.test(value);
  const isNoCode = !IDENTIFIER.test(value) && /^(?=.*\w)[^()]{4,}$/.test(value) && /[\d!@#%^*]/.test(value);
  return isSetting || isYaml || isNoCode;
}

/** Anything may be called a key, so only a long value will do for that. */
const looksLikeAToken = (name: string, value: string): boolean =>
  /key$/i.test(name) ? looksRandom(value, 20) : looksRandom(value) || /^[a-z\d]{24,}$/i.test(value);

/** `password: 'Password'` is a label, and `secret = 'APP_SECRET'` says where to look. */
function restatesName(name: string, value: string): boolean {
  const letters = (text: string): string => text.replace(/[\W_]/g, '').toLowerCase();
  return letters(name) === letters(value) || /^[A-Z][A-Z\d_]*_(?:PASSWORD|SECRET|TOKEN|KEY|ID)$/.test(value);
}
