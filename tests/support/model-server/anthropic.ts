import { TOKENS, textOf } from './content.ts';

const ERROR_TYPES = { 400: 'invalid_request_error', 401: 'authentication_error', 429: 'rate_limit_error' };

export const anthropic = {
  name: 'anthropic',
  path: /\/messages(\/count_tokens)?$/,
  aside: (path) => path.endsWith('count_tokens') && { input_tokens: TOKENS.input },
  read: (body) => ({
    messages: [{ role: 'system', text: textOf(body.system) }, ...body.messages.flatMap(messagesIn)],
    tools: (body.tools ?? []).map(({ name }) => name),
  }),
  error: ({ status, message }) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
  whole,
  stream(reply) {
    const { content, stop_reason, ...message } = whole(reply);
    return [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: TOKENS.output } },
      { type: 'message_stop' },
    ];
  },
};

function messagesIn({ role, content }) {
  const results = Array.isArray(content) ? content.filter(({ type }) => type === 'tool_result') : [];
  return [
    ...results.map((result) => ({ role: 'tool', text: textOf(result.content) })),
    { role, text: textOf(content) },
  ];
}

function whole({ id, model, text, calls }) {
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [...(text ? [{ type: 'text', text }] : []), ...calls.map((call) => ({ type: 'tool_use', ...call }))],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  };
}

function blockEvents(block, index) {
  const [blank, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...blank } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}
