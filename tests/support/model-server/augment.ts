import { openAiError } from './content.ts';

const TOOL_USE = 5;

/** Auggie's own service. A reply is JSON Lines, of which one line will do. */
export const augment = {
  name: 'augment',
  path: /\/(chat-stream|get-models)$/,
  aside: (path) => path.endsWith('get-models') && { default_model: 'auggie-scripted', models: [], languages: [] },
  read: (body) => ({
    model: 'auggie-scripted',
    messages: [...body.chat_history.map(({ request_nodes }) => request_nodes), body.nodes].flat().flatMap(messagesIn),
    tools: (body.tool_definitions ?? []).map(({ name }) => name),
  }),
  error: openAiError,
  lines: ({ text, calls }) => [
    { text, nodes: [{ id: 0, type: 0, content: text }, ...calls.map(callNode)], stop_reason: calls.length > 0 ? 3 : 1 },
  ],
};

function messagesIn({ text_node, tool_result_node }) {
  if (tool_result_node) return { role: 'tool', text: tool_result_node.content };
  return text_node ? { role: 'user', text: text_node.content } : [];
}

const callNode = ({ id, name, input }, at) => ({
  id: at + 1,
  type: TOOL_USE,
  content: '',
  tool_use: { tool_use_id: id, tool_name: name, input_json: JSON.stringify(input) },
});
