export const MASK = '[masked]';

// Every repeat is bounded or cannot restart inside itself, so that hostile text is masked in linear time.
const KEY_SHAPES = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /sk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{16,}/,
    /(?:gh[pousr]|github_pat|npm|hf|gsk|whsec)_(?=\w{0,60}[\dA-Z])\w{20,}/,
    /(?:glpat|xai|pypi|xox[a-z]|xapp)-(?=[\w-]{0,60}[\dA-Z])[\w-]{16,}/,
    /(?:AKIA|ASIA)[A-Z\d]{16}/,
    /(?:AIza|ya29\.)[\w-]{30,}/,
    /SG\.[\w-]{16,64}\.[\w-]{16,}/,
    /(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g;
const URL_PASSWORD = /(:\/\/[^\s:@/]{0,100}:)[^\s@/]{1,200}(?=@)/g;
const WEBHOOK = /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g;
const AUTHORIZATION = /\b((?:bearer|authorization["']?: {0,2}["']?(?:basic|token)) {1,4})([\w.~+/=-]{12,})/gi;

const SECRET_NAME =
  '(?:(?:api|access|private|secret|account)[_ -]?key|secret|(?<!unexpected )token|pass(?:word|wd|phrase))';
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, 'i');
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME}["']?[ \\t]{0,8}[:=][ \\t]{0,8})(?:(["'])([^"'\\n]{4,})|([^\\s"'&,;]{6,}))`,
  'gi',
);

/** Masks keys, tokens and passwords in every string of a JSON value. */
export function maskSecrets<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (field, each: unknown) => {
    if (typeof each !== 'string') return each;
    return each && SECRET_FIELD.test(field) ? MASK : maskText(each);
  });
}

export const maskText = (text: string): string =>
  text
    .replace(PRIVATE_KEY, MASK)
    .replace(KEY_SHAPES, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(WEBHOOK, `$1${MASK}`)
    .replace(AUTHORIZATION, (all, scheme: string, value: string) => (/^[a-z-]+$/.test(value) ? all : scheme + MASK))
    .replace(ASSIGNMENT, (all, name: string, quote = '', _quoted, bare?: string) =>
      bare && isCode(bare, name) ? all : name + quote + MASK,
    );

/** `token = readToken()` and `password: string` are source, and a patch that lost them would no longer apply. */
function isCode(value: string, name: string): boolean {
  if (/^[$[{<=>]|^[\w$.?]+[([<]|^[A-Za-z_$]+(?:\??\.[A-Za-z_$][\w$]*)+[)!]*$/.test(value)) return true;
  const setLikeAVariable = /\S=$/.test(name);
  return !setLikeAVariable && /^[A-Za-z_]{1,24}[).]*$/.test(value);
}
