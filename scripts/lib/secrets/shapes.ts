// Secrets that are known by their looks. Every repeat is bounded or cannot restart inside itself, so that hostile text
// is searched in linear time.

/** Where a secret stands in a text. */
export type Span = [start: number, end: number];

/** Looser than secretlint's rules, which want an exact length: keys change, and logs cut them short. */
const KEY = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /sk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{16,}/,
    /(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|dop_v1)_(?=\w{0,60}(?:\d|[a-z][A-Z]))\w{20,}/,
    /(?:glpat|xai|pypi|xox[a-z]|xapp)-(?=[\w-]{0,60}[\dA-Z])[\w-]{16,}/,
    /(?:AKIA|ASIA)[A-Z\d]{16}/,
    /(?:AIza|ya29\.)[\w-]{30,}/,
    /SG\.[\w-]{16,64}\.[\w-]{16,}/,
    /(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'dg',
);

/** Code that merely names the first line has no key after it. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?=[\s\S]{0,200}?[A-Za-z\d+/]{20})[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/dg;
const WEBHOOK = /(?:hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)([\w/-]{20,})/dg;

/**
 * In each, the secret is the one group that matched. Every match holds one of its shape's cues, in some case. Compiling
 * these shapes takes longer than searching with them, and most texts call for none.
 */
const CREDENTIALS: [cues: string[], shape: RegExp][] = [
  // A password may hold `/` and `@`. Digits and then a slash are a port.
  [['://'], /:\/\/[^\s:@/"'<>]{0,100}:(?!\d{1,5}[/?#])([^\s"'<>]{1,200})@(?=[\w[$])/dg],
  // A token in the user's place, and an address for Go's MySQL driver.
  [['://'], /\bhttps?:\/\/((?=[a-z]{0,99}\d)[a-z\d]{20,200})@(?=\w)/dgi],
  [['@tcp(', '@unix('], /(?<![\w:])[\w.-]{1,100}:([^\s"'<>:]{1,200})@(?:tcp|unix)\(/dg],
  [
    ['bearer', 'authorization'],
    /\b(?:bearer|authorization["']?: {0,2}["']?(?:basic|token)) {1,4}((?=[\w.~+/=-]{0,99}[\d=])[\w.~+/=-]{12,})/dgi,
  ],
  [['cookie: '], /\b(?:set-)?cookie: [^\n]{0,200}?(?:sess\w{0,10}|sid)=([^\s;"']{12,})/dgi],
  [
    ['curl', 'sshpass', ' login', 'redis-cli', ' pass:', 'mysql'],
    /\b(?:curl\b[^\n]{0,200}? (?:-u|--user) ?["']?[^\s:]{1,100}:|sshpass -p ?["']?|(?:(?:docker|podman) login\b[^\n]{0,200}? -p|redis-cli\b[^\n]{0,200}? -a) ["']?|pass(?:in|out)? pass:|mysql\w{0,5} [^\n]{0,200}?(?<= )-p["']?)([^\s"']{1,200})/dg,
  ],
  [
    ['password ', 'passwd ', 'token ', 'secret ', 'api-key '],
    /(?<!\S)--(?:\w{1,20}-)?(?:password|passwd|token|secret|api-key) (?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|((?=\S{0,99}\d)[^\s-]\S{0,200}))/dg,
  ],
  [
    ["identified by '", "password '"],
    /\b(?:user|role|grant)\b[^\n]{0,200}? (?:identified by|password) '([^'\n]{1,200})'/dgi,
  ],
  [['machine '], /\bmachine \S{1,200}\s{1,8}login \S{1,200}\s{1,8}password (\S{1,200})/dg],
  [
    ['env ', '#define ', 'requirepass', 'masterauth'],
    /^[ \t]{0,20}(?:ENV \w{0,40}(?:PASSWORD|SECRET|TOKEN)|#define \w{0,40}(?:PASSWORD|SECRET)(?= ")|requirepass|masterauth) {1,8}"?([^\s"]{1,200})"?$/dgm,
  ],
  // A name and its value as two fields, in Kubernetes or in XML.
  [
    ['value: ', 'value="'],
    /\b(?:name|key)(?:: |=")[\w.-]{0,40}(?:password|secret|token|api_?key)"?\s{1,40}value(?:: ["']?|=")([^\s"']{1,200})/dgi,
  ],
  // The value for when a variable is not set.
  [
    ['env.', 'getenv', 'environ.get'],
    /(?:\benv\.[A-Z\d_]{0,40}(?:PASS|PASSWORD|SECRET) (?:\|\||\?\?) |\b(?:getenv|environ\.get|ENV\.fetch)\(["'][A-Z\d_]{0,40}(?:PASS|PASSWORD|SECRET|SECRET_KEY)["'], ?)["']([^"'\n]{1,200})["']/dg,
  ],
  [['auth=', 'auth ='], /\bauth ?= ?\(["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})["']\)/dg],
  [['</'], /<(?:password|passphrase|secret|api_?key)>([^<\n]{1,200})<\//dgi],
  [
    ['password ', 'passphrase '],
    /\b(?:password|passphrase) (?:is|was) ["'`]?((?=[^\s"'`]{0,99}\d)[^\s"'`]{3,200}[^\s"'`.,])/dgi,
  ],
  [['sig=', 'signature='], /[?&](?:sig|signature|x-amz-signature)=([\w%+/=-]{16,})/dgi],
  [
    ['password(', 'define('],
    /(?:\bset_?password\(|define\(["']\w{0,40}(?:password|secret)["'], ?)["']([^"'\n]{1,200})["']/dgi,
  ],
];

const ANY_CUE = new RegExp(
  CREDENTIALS.flatMap(([cues]) => cues)
    .map((cue) => cue.replace(/\W/g, '\\$&'))
    .join('|'),
);

/** `$PASSWORD`, `{{ token }}`, `<your key>`, `%s`, `****` and the mask itself. */
const PLACEHOLDER = /^(?:\$[{(A-Za-z_][\w{}():.-]*$|\$[{(]|[#%]?\{|<.*>$|%s|%\(|%\w+%$|\[\w+\]|\W+$|x{3,}$|your[_ -])/i;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

/** Keys that say what they are, so that no source is mistaken for one. */
export const findKeys = (text: string): Span[] => [KEY, PRIVATE_KEY, WEBHOOK].flatMap((shape) => spansOf(shape, text));

/** Passwords and tokens in addresses, headers and command lines. */
export function findCredentials(text: string): Span[] {
  const lower = text.toLowerCase();
  if (!ANY_CUE.test(lower)) return [];
  return CREDENTIALS.filter(([cues]) => cues.some((cue) => lower.includes(cue)))
    .flatMap(([, shape]) => spansOf(shape, text))
    .filter((span) => !isPlaceholder(text.slice(...span)));
}

const spansOf = (shape: RegExp, text: string): Span[] =>
  [...text.matchAll(shape)].flatMap(({ indices = [] }) => indices.filter(Boolean).slice(-1) as Span[]);

/** A prefix, and soon a long run that no word has. */
const PREFIXED_TOKEN = /(?<![\w-])[a-z]{2,12}[_-](?=[\w-]{0,80}?(?=[a-z]{0,15}\d)[a-z\d]{16})[\w+/=.-]{20,2000}/gi;

/** These read a file or a whole address, or let the text turn the others off. */
const UNFIT_RULES = /-(?:gcp|basicauth|database-connection-string|filter-comments)$/;

/** The keys that secretlint knows. It takes as long to load as Node to start, so it sees only what could be a key. */
export async function lintedKeys(text: string): Promise<string[]> {
  const tokens = [...new Set(text.match(PREFIXED_TOKEN))].filter((token) => findKeys(token).length === 0);
  if (tokens.length === 0) return [];
  // Our bundles load it with `require`, which takes an ES module only from Node 20.19 on.
  if (!('require_module' in process.features)) return [];
  const { lintSource } = await import('@secretlint/core');
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  const rules = preset.rules
    .filter(({ meta }) => !UNFIT_RULES.test(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule }));
  const content = tokens.join('\n');
  const { messages } = await lintSource({
    source: { content, filePath: 'text', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.map(({ range }) => content.slice(...range));
}
