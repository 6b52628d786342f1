// The CLIs that CI does not install. docs/seats.md says how to run their tests.
import { call } from './model-server.ts';

const KEY = 'dummy-key-for-tests';
const json = JSON.stringify;

/** As in real-clis.ts. One with no `read` gets no tools. */
export const OTHER_CLIS = {
  aider: {
    env: (url) => ({
      OPENAI_API_BASE: `${url}/v1`,
      OPENAI_API_KEY: KEY,
      AIDER_MODEL: 'openai/aider-scripted',
      LITELLM_LOCAL_MODEL_COST_MAP: 'true',
    }),
  },
  auggie: {
    env: (url) => ({ AUGMENT_SESSION_AUTH: json({ accessToken: KEY, tenantURL: `${url}/`, scopes: ['email'] }) }),
    read: (path) => call('view', { path, type: 'file' }),
  },
  cline: {
    files: (url) => ({
      '.cline/data/settings/providers.json': json({
        version: 1,
        lastUsedProvider: 'openai-compatible',
        providers: {
          'openai-compatible': {
            settings: { provider: 'openai-compatible', apiKey: KEY, model: 'cline-scripted', baseUrl: `${url}/v1` },
            updatedAt: '2026-01-01T00:00:00.000Z',
            tokenSource: 'manual',
          },
        },
      }),
    }),
    read: (path) => call('read_files', { files: [{ path }] }),
  },
  cn: {
    files: (url) => ({
      '.continue/config.yaml': json({
        name: 'test',
        version: '1.0.0',
        schema: 'v1',
        models: [{ name: 'scripted', provider: 'openai', model: 'cn-scripted', apiBase: `${url}/v1`, apiKey: KEY }],
      }),
    }),
    read: (path) => call('Read', { filepath: path }),
  },
  droid: {
    env: (url) => ({ FACTORY_API_KEY: KEY, FACTORY_API_BASE_URL: url }),
    files: (url) => ({
      '.factory/settings.json': json({
        customModels: [
          {
            model: 'droid-scripted',
            id: 'custom:scripted',
            baseUrl: `${url}/v1`,
            apiKey: KEY,
            provider: 'generic-chat-completion-api',
          },
        ],
        sessionDefaultSettings: { model: 'custom:scripted' },
      }),
    }),
    read: (path) => call('Read', { file_path: path }),
  },
  grok: {
    env: () => ({ XAI_API_KEY: KEY }),
    files: (url) => ({
      '.grok/config.toml': `[models]\ndefault = "scripted"\n[model.scripted]\nmodel = "grok-scripted"\nbase_url = "${url}/v1"\n`,
    }),
    read: (path) => call('read_file', { target_file: path }),
  },
  'grok-community': {
    env: (url) => ({ GROK_API_KEY: KEY, GROK_BASE_URL: `${url}/v1` }),
    read: (path) => call('view_file', { path }),
  },
  kilo: {
    env: () => ({ KILO_DISABLE_MODELS_FETCH: '1' }),
    files: (url) => ({
      '.config/kilo/kilo.json': json({
        model: 'local/kilo-scripted',
        provider: {
          local: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { 'kilo-scripted': {} },
          },
        },
      }),
    }),
    read: (path) => call('read', { filePath: path }),
  },
  kimi: {
    files: (url) => ({ '.kimi/config.toml': kimiConfig(url, 'openai_legacy') }),
    read: (path) => call('ReadFile', { path }),
  },
  'kimi-code': {
    files: (url) => ({ '.kimi-code/config.toml': kimiConfig(url, 'openai') }),
    read: (path) => call('Read', { path }),
  },
  llm: {
    files: (url) => ({
      '.config/io.datasette.llm/extra-openai-models.yaml': json([
        { model_id: 'scripted', model_name: 'llm-scripted', api_base: `${url}/v1` },
      ]),
      '.config/io.datasette.llm/default_model.txt': 'scripted',
    }),
  },
  openhands: {
    env: () => ({ LITELLM_LOCAL_MODEL_COST_MAP: 'true' }),
    files: (url) => ({
      '.openhands/agent_settings.json': json({
        kind: 'Agent',
        llm: { model: 'openai/openhands-scripted', base_url: `${url}/v1`, api_key: KEY },
      }),
    }),
    read: (path) => call('file_editor', { command: 'view', path, security_risk: 'LOW' }),
  },
  pi: {
    env: () => ({ PI_OFFLINE: '1' }),
    files: (url) => ({
      '.pi/agent/models.json': json({
        providers: {
          local: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: KEY,
            models: [{ id: 'pi-scripted', contextWindow: 500_000 }],
          },
        },
      }),
    }),
    read: (path) => call('read', { path }),
  },
  vibe: {
    env: () => ({ MISTRAL_API_KEY: KEY }),
    files: (url) => ({
      '.vibe/config.toml': `active_model = "scripted"\nenable_telemetry = false\n[[providers]]\nname = "local"\napi_base = "${url}/v1"\n[[models]]\nname = "vibe-scripted"\nprovider = "local"\nalias = "scripted"\n`,
    }),
    read: (path) => call('read_file', { path }),
  },
};

function kimiConfig(url, type) {
  return `default_model = "scripted"
[providers.local]\ntype = "${type}"\nbase_url = "${url}/v1"\napi_key = "${KEY}"
[models.scripted]\nprovider = "local"\nmodel = "kimi-scripted"\nmax_context_size = 500000\n`;
}
