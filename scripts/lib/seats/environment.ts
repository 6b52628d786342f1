import type { CliRecord } from './record.ts';
import { keyOwner } from './vendors.ts';

/** Set for every seat, so that one which calls Conclave is refused. */
const SEAT_VARIABLE = 'CONCLAVE_SEAT';

const SECRET = /(^|_)(api_?key|(access|private)_key|key$|token|secret|password|passwd|pat|credentials?)(_|$)/;

/** What ties a process to the host's session, editor or repository. */
const HOST_ONLY = new RegExp(
  `^(${[
    'claudecode',
    'claude_(project_dir|env_file|plugin_.*|session_.*)',
    'claude_code_(entrypoint|sse_port|.*(session|messaging|websocket|file_descriptor).*)',
    'codex_(thread_id|sandbox.*)',
    'gemini_cli_ide_.*',
    'git_(dir|work_tree|index_file|common_dir|object_directory)',
    'actions_.*_token',
    'ci_job_token',
    '(npm|node_auth)_token',
  ].join('|')})$`,
);

/**
 * A registry CLI gets only the secrets that its record lists. We cannot know what a user's own program needs, so it
 * loses only the keys of other vendors.
 */
export function seatEnvironment(record: CliRecord, env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const passes = (name: string): boolean => {
    if (record.keys.includes(name)) return true;
    if (HOST_ONLY.test(name)) return false;
    if (!SECRET.test(name) || record.keys.some((key) => matches(key, name))) return true;
    return !record.recipe && [undefined, record.vendor].includes(keyOwner(name));
  };
  const kept = Object.entries(env).filter(([name]) => passes(name.toLowerCase()));
  return { ...Object.fromEntries(kept), NO_COLOR: '1', [SEAT_VARIABLE]: '1' };
}

/** The secrets in an environment, which must not reach a report. */
export const secretsIn = (env: NodeJS.ProcessEnv): string[] =>
  Object.entries(env).flatMap(([name, value = '']) =>
    SECRET.test(name.toLowerCase()) && value.length > 7 ? value : [],
  );

function matches(key: string, name: string): boolean {
  const [start = '', end] = key.split('*');
  return end !== undefined && name.startsWith(start) && name.endsWith(end);
}
