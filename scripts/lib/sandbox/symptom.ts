// Tells a failure that the sandbox may have caused. Only a run outside it could tell for sure, and that needs approval.

const KEY = String.raw`\b[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET|PASSWORD|URL|DSN)\b`;
const WITHHELD = [
  /\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|EROFS)\b/,
  /network is unreachable|connection refused|could not (?:connect|resolve host)|name resolution|read-only file system/i,
  /GOPROXY=off|(?:using|in) offline mode|--offline was specified|ENOTCACHED|UnknownHostException/,
  /(?:no such file|ENOENT).*\.env\b/i,
  new RegExp(`${KEY}.{0,40}(?:not set|unset|missing|required|not defined)|(?:KeyError|[Mm]issing).{0,40}${KEY}`),
];
/** A test's title or its quoted source, which may speak of such errors without meeting one. */
const NO_ERROR = /^\s*(?:ok |not ok |# Subtest|[✔✓✖✕▶●>] |\d+ *\|)|\bPASS(?:ED)?\b/;

/** The line of a failure in the sandbox that speaks of what the sandbox withholds: the network, a service or a key. */
export const sandboxSymptom = (output = ''): string | undefined =>
  output
    .split('\n')
    .find((line) => !NO_ERROR.test(line) && WITHHELD.some((pattern) => pattern.test(line.slice(0, 500))));
