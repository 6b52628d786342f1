/** Who makes which models, and how the names of their keys begin. */
const VENDORS: Record<string, { models?: RegExp; keys: string[] }> = {
  anthropic: { models: /\b(claude|opus|sonnet|haiku)/, keys: ['anthropic_', 'claude_'] },
  google: { models: /\b(gemini|gemma)/, keys: ['gemini_', 'google_'] },
  xai: { models: /\bgrok/, keys: ['xai_', 'grok_'] },
  deepseek: { models: /\bdeepseek/, keys: ['deepseek_'] },
  alibaba: { models: /\b(qwen|qwq)/, keys: ['dashscope_', 'qwen_'] },
  moonshot: { models: /\bkimi/, keys: ['moonshot_', 'kimi_'] },
  zhipu: { models: /\bglm/, keys: ['zhipu_', 'zai_'] },
  mistral: { models: /\b(mistral|mixtral|codestral|devstral|magistral)/, keys: ['mistral_'] },
  meta: { models: /\b(code)?llama/, keys: ['llama_'] },
  openai: { models: /\b(gpt|codex|o[134]\b)/, keys: ['openai_', 'codex_', 'azure_openai_'] },
  github: { keys: ['github_', 'gh_', 'copilot_'] },
  amazon: { keys: ['aws_'] },
  openrouter: { keys: ['openrouter_'] },
  groq: { keys: ['groq_'] },
  cursor: { keys: ['cursor_'] },
};

/** The maker of a model. A router's prefix, as in `openai/qwen3`, names a protocol and is passed over. */
export function vendorOf(model: string | null | undefined): string | undefined {
  const name = model?.toLowerCase().split('/').at(-1) ?? '';
  return Object.entries(VENDORS).find(([, { models }]) => models?.test(name))?.[0];
}

/** The vendor whose key a variable holds, by its lower-case name. */
export const keyOwner = (variable: string): string | undefined =>
  Object.entries(VENDORS).find(([, { keys }]) => keys.some((start) => variable.startsWith(start)))?.[0];
