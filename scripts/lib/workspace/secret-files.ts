// Env and key files are known by what they are, never by ignore rules: a user may have none, and a fixer may rewrite them.
import { join, posix } from 'node:path';
import { readOptional } from '../base/optional-file.mjs';
import { listed } from '../base/text.ts';
import { entryAt } from './disk.ts';

const ENV_FILE =
  /^(?:\.env(?:rc)?(?:[._ ~-].*)?|.+\.env(?:~|\.(?:bak|backup|old|orig|local))?|\.dev\.vars(?:\..+)?|\.flaskenv|\.secrets?)$/i;
const KEY_FILE =
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|.+\.(?:key|p8|p12|pfx|jks|keystore|ppk)|[._]netrc|\.pgpass|\.htpasswd|.+\.tfstate(?:\.backup)?|\.pypirc|\.git-credentials)$/i;
const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tpl|dist|defaults?|schema)(?:$|[._-])/i;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|md)$/i;

/** Names that say too little, each with what such a file holds if it is secret. */
const SUSPECTS: [name: RegExp, content: RegExp][] = [
  [/\.(?:pem|asc)$|(?:key|rsa|ed25519|adminsdk)[\w-]*(?:\.json|\.txt)?$/i, /-----BEGIN [A-Z ]*PRIVATE KEY/],
  [/(?:^|\/)[^./]+$/, /^-----BEGIN [A-Z ]*PRIVATE KEY/],
  [/\.json$/, /"private_key": ?"-----BEGIN/],
  [/(?:^|\/)(?:client_secret[^/]*|token|auth)\.json$/, /"(?:client_secret|refresh_token)": ?"[^"]{20}/],
  [/(?:^|\/)\.docker\/config\.json$/, /"auth": ?"[^"]/],
  [/kube\/?config[^/]*$/i, /^\s*(?:client-key-data|token): \S/m],
  [/(?:^|\/)(?:env\.\w+|\.envs\/.+)$/, /^(?:export )?[A-Z\d_]*(?:SECRET|TOKEN|PASS|KEY)\w*=[^\s$]/m],
  [/(?:^|\/)\.(?:npmrc|yarnrc\.yml)$/, /(?:authToken|_auth|_password)\s*[=:]\s*["']?[^\s"'$]/i],
  [
    /(?<![a-z])(?:secrets?|credentials?|service.?account)(?![a-z])[^.]*(?:(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties|txt))?$|\.tfvars$/i,
    /PRIVATE KEY|(?:secret|token|pass(?:word)?|_?key)["']?\s*[:=]\s*["']?[^\s"'$]/i,
  ],
];
const MAX_SUSPECT_BYTES = 64 * 1024;

const isCandidate = (name: string): boolean => !TEMPLATE.test(name) && !SOURCE.test(name);

export const isEnvFile = (name: string): boolean => ENV_FILE.test(name) && isCandidate(name);

/** Whether the file at this path in a folder is an env file, a key or a file of credentials. */
export function isSecretFile(folder: string, path: string): boolean {
  const name = posix.basename(path);
  if (ENV_FILE.test(name) || KEY_FILE.test(name)) return isCandidate(name);
  return SUSPECTS.some(
    ([suspect, content]) => suspect.test(path) && isCandidate(name) && content.test(readSmall(join(folder, path))),
  );
}

function readSmall(file: string): string {
  const entry = entryAt(file);
  return entry?.isFile() && entry.size <= MAX_SUSPECT_BYTES ? readOptional(file) : '';
}

const leftOut = new Set<string>();

export function noteLeftOut(path: string): void {
  leftOut.add(path);
}

/** The secret files that git does not ignore, and that this process has kept out of its trees. */
export const secretFilesLeftOut = (): string[] => [...leftOut].sort();

/** What to tell the user of them, if there are any. */
export const leftOutNotice = (paths = secretFilesLeftOut()): string | undefined =>
  paths.length > 0
    ? `Left out of snapshots, diffs and patches, as env or key files that no commit holds: ${listed(paths)}.`
    : undefined;
