/** What every reply claims to have cost. */
export const TOKENS = { input: 100, output: 20 };

/** The text of content that is a string or a list of parts. */
export const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).flatMap((part) => part.text ?? []).join('\n');

export const openAiError = ({ message, code = null }) => ({ error: { message, type: code ?? 'api_error', code } });
