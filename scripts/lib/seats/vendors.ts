interface Vendor {
  /** The models that it makes. */
  models?: RegExp;
  /** How the names of its keys begin. */
  keys: string[];
  /** What else it is called: by people, in its hosts' names, and before the slash in a model's name. */
  aliases?: string[];
}

const VENDORS: Record<string, Vendor> = {
  anthropic: { models: /\b(claude|opus|sonnet|haiku)/, keys: ['anthropic_', 'claude_'] },
  google: {
    models: /\b(gemini|gemma)/,
    keys: ['gemini_', 'google_'],
    aliases: ['googleapis', 'googlevertex', 'vertexai'],
  },
  xai: { models: /\bgrok/, keys: ['xai_', 'grok_'] },
  deepseek: { models: /\bdeepseek/, keys: ['deepseek_'] },
  alibaba: { models: /\b(qwen|qwq)/, keys: ['dashscope_', 'qwen_'], aliases: ['aliyuncs', 'dashscope'] },
  moonshot: { models: /\bkimi/, keys: ['moonshot_', 'kimi_'], aliases: ['moonshotai'] },
  zhipu: { models: /\bglm/, keys: ['zhipu_', 'zai_'], aliases: ['zai', 'zhipuai', 'bigmodel'] },
  mistral: { models: /\b(mistral|mixtral|codestral|devstral|magistral)/, keys: ['mistral_'], aliases: ['mistralai'] },
  meta: { models: /\b(code)?llama/, keys: ['llama_'], aliases: ['metallama'] },
  openai: { models: /\b(gpt|codex|o[134]\b)/, keys: ['openai_', 'codex_', 'azure_openai_'] },
  github: { keys: ['github_', 'gh_', 'copilot_'], aliases: ['githubcopilot'] },
  microsoft: { keys: [], aliases: ['azure'] },
  amazon: { keys: ['aws_'], aliases: ['aws', 'amazonaws', 'bedrock', 'amazonbedrock'] },
  openrouter: { keys: ['openrouter_'] },
  groq: { keys: ['groq_'] },
  cursor: { keys: ['cursor_'] },
};

export const KNOWN_VENDORS = Object.keys(VENDORS);

/** The maker of a model. A router's prefix, as in `openai/qwen3`, names a protocol and is passed over. */
export function vendorOf(model: string | null | undefined): string | undefined {
  const name = model?.toLowerCase().split('/').at(-1) ?? '';
  return KNOWN_VENDORS.find((vendor) => VENDORS[vendor]?.models?.test(name));
}

export const makesModels = (vendor: string | undefined): boolean => VENDORS[vendor ?? '']?.models !== undefined;

/** One spelling for a name: `Open AI` is `openai`, and `AWS` is `amazon`. */
export function canonicalName(name: string): string {
  const bare = name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return KNOWN_VENDORS.find((vendor) => VENDORS[vendor]?.aliases?.includes(bare)) ?? bare;
}

/** Who runs an address: `openrouter` for `https://openrouter.ai/api/v1`. Nobody for a bare name or an IP address. */
export function operatorOf(url: string): string | undefined {
  const [domain = '', name = ''] = /([^.]+)\.[a-z]+\.?$/.exec(new URL(url).hostname) ?? [];
  // x.ai and z.ai are called by their whole domain.
  return canonicalName(name.length > 1 ? name : domain) || undefined;
}

/** The vendor whose key a variable holds, by its lower-case name. */
export const keyOwner = (variable: string): string | undefined =>
  KNOWN_VENDORS.find((vendor) => VENDORS[vendor]?.keys.some((start) => variable.startsWith(start)));
