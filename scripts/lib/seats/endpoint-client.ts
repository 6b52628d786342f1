import { OpenAI } from 'openai';

const MAX_RESPONSE_BYTES = 16 * 2 ** 20;

/** A client for a server that may be anyone's, so nothing that the library takes from OPENAI_* variables reaches it. */
export function connect(baseURL: string, key: string | undefined, timeoutMs: number): OpenAI {
  const inherited = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return new OpenAI({
    baseURL,
    apiKey: key ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: {
      ...Object.fromEntries(inherited.map((name) => [name.trim(), null])),
      Authorization: key ? `Bearer ${key}` : null,
    },
    logLevel: 'off',
    maxRetries: 0,
    // The caller's deadline comes first.
    timeout: Math.ceil(timeoutMs) + 1000,
    fetch: async (url, init) => bounded(await fetch(url, init)),
  });
}

export class Flood extends Error {}

function bounded(response: Response): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_RESPONSE_BYTES) throw new Flood('It sent far more than an answer, and was stopped.');
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}
