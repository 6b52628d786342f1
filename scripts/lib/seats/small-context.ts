// Ollama makes room in a small context without a word: it drops the oldest messages that are no system message, and
// then cuts the start of what is left. A model that has lost its brief still answers, so code must notice.
import type { ModelMessage } from 'ai';
import { digits } from '../base/text.ts';
import { EndpointFault } from './endpoint-http.ts';

/** Bytes that surely fit in the default context of 4,096 tokens, and bytes that hardly can. */
const SURELY_FITS = 10_000;
const CANNOT_FIT = 16_000;
const SMALLEST_CONTEXT = 2048;

export interface Server {
  ollama: boolean;
  /** Reached by plain HTTP, so possibly Ollama behind a gateway. */
  selfHosted: boolean;
}

/** Whether to repeat the brief as a system message. Others than Ollama keep both copies, so they get only a short one. */
export function mayDropBrief({ ollama, selfHosted }: Server, brief: string, messages: ModelMessage[]): boolean {
  const crowded = messages.length > 1 && Buffer.byteLength(JSON.stringify(messages)) > SURELY_FITS;
  return crowded && (ollama || (selfHosted && Buffer.byteLength(brief) < CANNOT_FIT));
}

/**
 * Throws if the tokens that the server read show a cut. `kept` is what it cannot have dropped whole: the brief and the
 * last message. A cut shows as fewer tokens than those have words, or as a context that is filled to the brim.
 */
export function refuseCutPrompt({ ollama, selfHosted }: Server, kept: string, tokens = 0): void {
  if (!(ollama || selfHosted) || tokens < SMALLEST_CONTEXT - 1) return;
  const brimful = [0, 1].some((spare) => (tokens + spare) % SMALLEST_CONTEXT === 0);
  const words = kept.split(/\s+/).length;
  if (tokens >= words && !(brimful && (ollama || Buffer.byteLength(kept) > tokens * 4))) return;
  throw new EndpointFault(
    'too-large',
    `The server read only ${digits(tokens)} tokens, so its context cut the brief. Give it a larger one, such as with OLLAMA_CONTEXT_LENGTH=32768.`,
  );
}
