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
  whole: (reply) => ({ id: `resp_${reply.id}`, created_at: 1, model: reply.model, output: itemsOf(reply), usage }),
  stream: (reply) => [
    { type: 'response.created', response: { id: `resp_${reply.id}` } },
    ...itemsOf(reply).map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id: `resp_${reply.id}`, usage } },
  ],
};

function itemsOf({ id, text, calls }) {
  const content = [{ type: 'output_text', text, annotations: [] }];
  const message = { type: 'message', id: `msg_${id}`, role: 'assistant', content };
  return [...(text ? [message] : []), ...calls.map(callItem)];
}

const toolsIn = ({ tools = [] }) => tools.flatMap((tool) => (tool.tools ? toolsIn(tool) : (tool.name ?? tool.type)));

function messagesIn(item) {
  if (item.type?.endsWith('_call_output')) return [{ role: 'tool', text: textOf(item.output) }];
  return item.role ? [{ role: item.role, text: textOf(item.content) }] : [];
}

/** A tool such as `apply_patch` takes free text. */
const callItem = ({ id, name, input }) =>
  typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name, input }
    : { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: JSON.stringify(input) };
