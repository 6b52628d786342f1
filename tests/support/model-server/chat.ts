import { openAiError, TOKENS, textOf } from './content.ts';

const usage = {
  prompt_tokens: TOKENS.input,
  completion_tokens: TOKENS.output,
  total_tokens: TOKENS.input + TOKENS.output,
};

export const chat = {
  name: 'chat',
  path: /\/chat\/completions$/,
  read: (body) => ({
    messages: body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
    tools: (body.tools ?? []).map((tool) => (tool.function ?? tool.custom).name),
  }),
  error: openAiError,
  whole: (reply) => ({
    ...envelope(reply, 'chat.completion', { message: messageOf(reply), finish_reason: finishOf(reply) }),
    usage,
  }),
  stream: (reply) => [
    envelope(reply, 'chat.completion.chunk', { delta: messageOf(reply), finish_reason: null }),
    { ...envelope(reply, 'chat.completion.chunk', { delta: {}, finish_reason: finishOf(reply) }), usage },
    '[DONE]',
  ],
};

const envelope = ({ id, model }, object, choice) => ({
  id: `chat_${id}`,
  object,
  created: 1,
  model,
  choices: [{ index: 0, ...choice }],
});

const finishOf = ({ calls }) => (calls.length > 0 ? 'tool_calls' : 'stop');

function messageOf({ text, calls }) {
  const tool_calls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls }) };
}
