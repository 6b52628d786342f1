import { openAiError, TOKENS, textOf } from './content.ts';

const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: TOKENS.input + TOKENS.output };

export const responses = {
  name: 'responses',
  path: /\/responses$/,
  read: (body) => ({
    messages: [{ role: 'system', text: body.instructions ?? '' }, ...body.input.flatMap(messagesIn)],
    tools: [body, ...body.input].flatMap(toolsIn),
  }),
  error: openAiError,
  stream({ id, text, calls }) {
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
    const items = [...(text ? [message] : []), ...calls.map(callItem)];
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
  },
};

const toolsIn = ({ tools = [] }) => tools.flatMap((tool) => (tool.tools ? toolsIn(tool) : (tool.name ?? tool.type)));

function messagesIn(item) {
  if (item.type?.endsWith('_call_output')) return [{ role: 'tool', text: textOf(item.output) }];
  return item.role ? [{ role: item.role, text: textOf(item.content) }] : [];
}

/** A tool such as `apply_patch` takes free text. */
const callItem = ({ id, name, input }) =>
  typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name, input }
    : { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) };
