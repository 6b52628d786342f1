const BARE = /(?:[\p{L}\p{N}_@%+,./-]|(?<=\S)[=:](?!~)|(?<=[\w/])~)+/uy;
const SINGLE_QUOTED = /'([^']*)'/y;
const DOUBLE_QUOTED = /"((?:[^"$`\\]|\\[^\n])*)"/y;
const ESCAPED = /\\([^\n])/y;
const GAP = /[ \t]+(?:\\\n[ \t]*)*/y;
const HEREDOC = /<< ?(['"])(\w+)\1[ \t]*\n/y;

/**
 * The words of one plain command, which may end in a quoted heredoc. Undefined for anything that a shell would expand,
 * redirect or run besides, and for all that is merely unusual.
 * @param {string} command
 */
export function plainWords(command) {
  const text = command.replace(/^[ \t\n]+/, '');
  let at = 0;
  const take = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    return match ?? undefined;
  };
  const piece = () =>
    take(BARE)?.[0] ??
    take(SINGLE_QUOTED)?.[1] ??
    take(DOUBLE_QUOTED)?.[1]?.replace(/\\([$`"\\])/g, '$1') ??
    take(ESCAPED)?.[1];

  const words = [];
  do {
    const pieces = [];
    for (let next = piece(); next !== undefined; next = piece()) pieces.push(next);
    if (pieces.length > 0) words.push(pieces.join(''));
  } while (take(GAP));

  const tag = /[ \t]/.test(text[at - 1] ?? '') ? take(HEREDOC)?.[2] : undefined;
  const lines = text.slice(at).split('\n');
  if (tag && !lines.includes(tag)) return undefined;
  const rest = tag ? lines.slice(lines.indexOf(tag) + 1) : lines;
  return rest.some(Boolean) || /[^\P{Cc}\t\n]/u.test(text) ? undefined : words;
}
