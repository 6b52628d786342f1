import type { Host } from '../run/store/journal.ts';

const HOSTS = [
  { name: 'claude', vendor: 'anthropic', variable: 'CLAUDECODE', session: 'CLAUDE_CODE_SESSION_ID' },
  { name: 'codex', vendor: 'openai', variable: 'CODEX_THREAD_ID', session: 'CODEX_THREAD_ID' },
  { name: 'gemini', vendor: 'google', variable: 'GEMINI_CLI', session: 'GEMINI_SESSION_ID' },
];

/** The agent that runs this command, known by the variables that it sets. */
export function currentHost(subagents: boolean): Host {
  const known = HOSTS.find(({ variable }) => process.env[variable]);
  const session = (known && process.env[known.session]) ?? null;
  return { name: known?.name ?? 'host', vendor: known?.vendor ?? null, session, subagents };
}
