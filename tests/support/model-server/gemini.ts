import { TOKENS, textOf } from './content.ts';

const STATUSES = { 400: 'INVALID_ARGUMENT', 401: 'UNAUTHENTICATED', 404: 'NOT_FOUND', 429: 'RESOURCE_EXHAUSTED' };
const ROUTING = JSON.stringify({
  complexity_reasoning: 'Simple.',
  complexity_score: 1,
  reasoning: 'Simple.',
  model_choice: 'flash',
});

export const gemini = {
  name: 'gemini',
  path: /:(streamGenerateContent|generateContent|countTokens)$/,
  /** The CLI's calls for itself, to choose a model or to count tokens, do not reach the script. */
  aside(path) {
    if (path.endsWith(':countTokens')) return { totalTokens: TOKENS.input };
    return path.endsWith(':generateContent') && candidate({ text: ROUTING, calls: [] });
  },
  read: (body, url) => ({
    model: /models\/([^:]+)/.exec(url)[1],
    messages: [{ role: 'system', text: textOf(body.systemInstruction?.parts) }, ...body.contents.flatMap(messagesIn)],
    tools: (body.tools ?? []).flatMap((group) => group.functionDeclarations ?? []).map(({ name }) => name),
  }),
  error: ({ status, message }) => ({ error: { code: status, message, status: STATUSES[status] ?? 'INTERNAL' } }),
  stream: (reply) => [candidate(reply)],
};

function messagesIn({ role, parts }) {
  const results = parts.flatMap((part) => part.functionResponse?.response ?? []);
  return [
    ...results.map((result) => ({ role: 'tool', text: result.output ?? JSON.stringify(result) })),
    { role: role === 'model' ? 'assistant' : role, text: textOf(parts) },
  ];
}

function candidate({ text, calls }) {
  const parts = [
    ...(text ? [{ text }] : []),
    ...calls.map(({ name, input }) => ({ functionCall: { name, args: input } })),
  ];
  return {
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: TOKENS.input,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.input + TOKENS.output,
    },
  };
}
