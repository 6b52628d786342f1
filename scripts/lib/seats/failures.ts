import { clip, listed, oneLine } from '../base/text.ts';
import { secretsIn } from './environment.ts';
import { type CliRecord, isEndpoint, type SeatRecord } from './record.ts';
import { ownSeatsFolder } from './registry.ts';
import type { Failure, FailureKind } from './seat.ts';

/** An HTTP status where a message calls it one: "tokens used: 12,429" and "db.ts:401" are none. */
const status = (codes: string): string =>
  `(?:\\b(?:http(?:/[\\d.]{1,3})?|status|(?:status)?code|error)\\W{0,4}|_status\\W{0,4}|^\\W{0,2})(?:${codes})(?![\\w]|[.,]\\d)`;

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'im');

const QUOTA_SPENT = anyOf(
  'quota (?:is |has been |was )?(?:exceeded|exhausted)',
  '(?:exceeded|exhausted) your (?:\\w+ )?quota',
  'insufficient[_ ](?:quota|credits?|balance|funds)',
  '(?:hit|reached) your (?:\\w+ )?limit|usage limit',
  'credit balance is too low|out of credits|billing_error',
  status('402'),
);

/** Google words its rate limit like a spent quota, but says when it lifts. */
const TEMPORARY = anyOf('per.?minute', 'retry in \\d');

const AUTH = anyOf(
  status('401'),
  '\\bunauthori[sz]ed\\b|\\bunauthenticated\\b',
  '\\b(?:invalid|incorrect|missing|expired|no) (?:x-)?api[ _-]?key|invalid_api_key',
  'api[ _-]?key (?:is )?(?:not valid|invalid|missing|not set|not found|required|expired)',
  'not (?:logged|signed) in|not authenticated|(?:please|must) (?:log|sign) ?in|login required',
  'authentication[ _]?(?:failed|error|required)|token (?:has |is )?(?:expired|revoked)',
);

/** OpenAI and Groq send this as a rate limit, though no wait would let the request through. */
const OVERSIZED = anyOf('(?:prompt|input|request) (?:is )?too (?:long|large)');

/** In order: the first that matches names the failure. */
const ERROR_PATTERNS: [FailureKind, RegExp][] = [
  ['too-large', OVERSIZED],
  ['quota', QUOTA_SPENT],
  ['auth', AUTH],
  ['quota', anyOf(status('429'), 'rate[ _-]?limit', 'too many requests', 'resource_exhausted', '\\bquota\\b')],
  ['no-provider', anyOf('no (?:\\w+ )?(?:provider|model)s? (?:is |are )?(?:configured|selected|set|available)')],
  [
    'bad-model',
    anyOf(
      '(?:unknown|invalid|unsupported|no such) model|model_?not_?found',
      '\\bmodels?\\b.{0,120}(?:not found|not exist|not supported|not available)',
    ),
  ],
  ['too-large', anyOf(status('413'), 'context[ _](?:length|window|size)', 'E2BIG')],
  [
    'daemon-down',
    anyOf(
      'ECONNREFUSED|connection ?refused|(?:could not|cannot|unable to|failed to) connect',
      '(?:daemon|server) is not running',
    ),
  ],
  [
    'unsupported-version',
    anyOf(
      '(?:unknown|unrecogni[sz]ed|unexpected|no such) (?:option|argument|flag|feature)',
      'unsupported version|version .{0,40}no longer supported|please (?:upgrade|update)',
    ),
  ],
  ['auth', anyOf(status('403'))],
];

/** Names a failure by the text of an error channel. Never give it an answer, which may well discuss errors. */
export const kindOf = (errors: string): FailureKind | undefined =>
  ERROR_PATTERNS.find(([, pattern]) => pattern.test(errors))?.[0];

/** Names a failure by the patterns that are particular to one CLI. */
export const kindByRecord = (errors: string, { signs }: CliRecord): FailureKind | undefined =>
  Object.entries(signs).find(([, pattern]) => anyOf(pattern).test(errors))?.[0] as FailureKind | undefined;

/** Whether waiting cannot mend it, as it can a rate limit or a server's fault. */
export const isPermanent = (errors: string): boolean =>
  AUTH.test(errors) || (QUOTA_SPENT.test(errors) && !TEMPORARY.test(errors));

/** A failure with its cure. The reason is one line, without the keys that services quote back. */
export function failure(record: SeatRecord, kind: FailureKind, reason: string): Failure {
  const named = isEndpoint(record) && record.api_key_env ? { API_KEY: process.env[record.api_key_env] } : {};
  const secrets = [...secretsIn(process.env), ...secretsIn(named)];
  const safe = secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), reason);
  return { ok: false, kind, reason: clip(oneLine(safe), 400), cure: cureFor(record, kind) };
}

function cureFor(record: SeatRecord, kind: FailureKind): string {
  const file = `a seat file in ${ownSeatsFolder()}`;
  const recheck = '`conclave detect-clis --probe --fresh`';
  const cures: Record<FailureKind, string> = {
    auth: loginCure(record),
    'no-provider': loginCure(record),
    'daemon-down': `Start its server or check the network, then run ${recheck}.`,
    quota: 'Wait until its limit resets, or raise the limit.',
    timeout: 'Allow more time with --timeout.',
    'bad-model': `Set "model" to one that your account offers, in ${file}.`,
    'unsupported-version': versionCure(record),
    empty: `Try again; ${recheck} shows whether it answers at all.`,
    'too-large': 'Ask something shorter or narrower, or use another seat.',
    error: `Try again; ${recheck} shows whether it works at all.`,
  };
  return cures[kind];
}

function loginCure(record: SeatRecord): string {
  if (isEndpoint(record))
    return `Put a valid key in ${record.api_key_env ?? 'a variable, and name it in "api_key_env"'}.`;
  return (
    record.login ?? `Log in to ${record.binary}. If it needs another vendor's key, list that variable under "keys".`
  );
}

function versionCure(record: SeatRecord): string {
  if (isEndpoint(record) || !record.install) return 'Update it, or mend its seat file.';
  const steps = [`Update it (${record.install})`];
  if (record.verified_with) steps.push(`go back to ${record.verified_with}, which is known to work`);
  return `${listed(steps, 'or')}.`;
}
