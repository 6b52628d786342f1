import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { loadCatalog } from '../../scripts/lib/seats/registry.ts';
import { call } from './model-server.ts';
import { OTHER_CLIS } from './other-clis.ts';

const KEY = 'dummy-key-for-tests';

/** For each CLI: the variables and the files under HOME that point it at a server, and how its model reads a file. */
const CLIS = {
  claude: {
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
    read: (path) => call('Read', { file_path: path }),
  },
  codex: {
    env: () => ({ CODEX_API_KEY: KEY }),
    files: (url) => ({ '.codex/config.toml': `openai_base_url = "${url}/v1"\n` }),
    read: (path) => call('exec_command', { cmd: `cat '${path}'`, login: false }),
  },
  gemini: {
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
    read: (path) => call('read_file', { file_path: path }),
  },
  copilot: {
    env: (url) => ({
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'copilot-scripted',
      COPILOT_OFFLINE: 'true',
    }),
    read: (path) => call('view', { path }),
  },
  opencode: {
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1' }),
    files: (url) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'local/opencode-scripted',
        provider: {
          local: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { 'opencode-scripted': {} },
          },
        },
      }),
    }),
    read: (path) => call('read', { filePath: path }),
  },
  qwen: {
    env: (url) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: KEY,
      OPENAI_MODEL: 'qwen-scripted',
      QWEN_USAGE_STATISTICS_ENABLED: 'false',
    }),
    files: () => ({
      '.qwen/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'openai' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
    read: (path) => call('read_file', { file_path: path }),
  },
};

export const REAL_CLIS = Object.keys(CLIS);

const ALL_CLIS = { ...CLIS, ...OTHER_CLIS };
const { MORE_CLIS } = process.env;

/** Those of the other CLIs that the folder MORE_CLIS holds, each under its seat's key. */
export const CLIS_ON_DEMAND = Object.keys(OTHER_CLIS).filter((key) => MORE_CLIS && existsSync(join(MORE_CLIS, key)));

/** Puts a real agent CLI on a sandbox's PATH, logged in with a dummy key to a `modelServer`. Returns its path. */
export function installCli(box, name, server) {
  const folder = name in CLIS ? join(installRoot, 'tests/tools/node_modules/.bin') : MORE_CLIS;
  const path = join(box.bin, name in CLIS ? name : loadCatalog([name]).records[0].binary);
  symlinkSync(realpathSync(join(folder, name)), path);
  if (folder === MORE_CLIS && existsSync(join(folder, 'node'))) {
    rmSync(join(box.bin, 'node'));
    symlinkSync(join(folder, 'node'), join(box.bin, 'node'));
  }
  Object.assign(box.env, ALL_CLIS[name].env?.(server.url));
  const files = Object.entries(ALL_CLIS[name].files?.(server.url) ?? {});
  box.write(Object.fromEntries(files.map(([file, content]) => [join(box.home, file), content])));
  return path;
}

/** Which CLI a turn comes from, where several share a server. */
export const cliOf = ({ api, model }) =>
  ({ anthropic: 'claude', responses: 'codex', gemini: 'gemini' })[api] ?? model.split('-')[0];

/** The folder that a seat was told to read. */
export const folderOf = (turn) => /where relative paths begin: (.+)/.exec(turn.prompt)[1];

/** The reply with which a seat's model reads a file of the project. */
export const readFile = (turn, path, cli = cliOf(turn)) => ALL_CLIS[cli].read(join(folderOf(turn), path));
