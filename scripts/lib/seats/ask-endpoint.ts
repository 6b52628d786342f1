import { setTimeout as sleep } from 'node:timers/promises';
import type OpenAI from 'openai';
import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { errorMessage } from '../base/errors.ts';
import { duration, printable } from '../base/text.ts';
import { prompt, withPreamble } from './brief.ts';
import { connect, Flood } from './endpoint-client.ts';
import { failure, isPermanent, kindOf } from './failures.ts';
import { MAX_ANSWER_BYTES } from './output-watcher.ts';
import { READING_TOOLS, useTool } from './reading-tools.ts';
import type { EndpointRecord } from './record.ts';
import type { Answer, Failure, SeatRequest, Usage } from './seat.ts';

const MAX_TURNS = 40;
/** The share of its time after which a model is told to stop reading and answer. */
const READING_SHARE = 0.75;

type Turn = Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, 'model'>;
type Complete = (turn: Turn) => Promise<OpenAI.ChatCompletion>;

/** Asks an OpenAI-compatible endpoint, and serves its calls of the reading tools. */
export async function askEndpoint(record: EndpointRecord, request: SeatRequest): Promise<Answer | Failure> {
  const key = record.api_key_env && process.env[record.api_key_env]?.trim();
  if (record.api_key_env && !key) return failure(record, 'auth', 'The variable that "api_key_env" names is not set.');
  const deadline = AbortSignal.timeout(Math.ceil(request.timeoutMs));
  const signal = AbortSignal.any([deadline, ...(request.signal ? [request.signal] : [])]);
  const client = connect(record.base_url, key, request.timeoutMs);
  const settings = { model: record.model, reasoning_effort: record.effort as OpenAI.ReasoningEffort | undefined };
  let retried = '';

  const complete: Complete = async (turn) => {
    for (let waitMs = 500; ; waitMs = Math.min(waitMs * 2, 15_000)) {
      try {
        // The library never removes its listener, so each request gets a signal of its own.
        const options = { signal: AbortSignal.any([signal]) };
        const completion = await client.chat.completions.create({ ...settings, ...turn }, options);
        retried = '';
        return completion;
      } catch (error) {
        if (!mayPass(error)) throw error;
        retried = describe(error);
        await sleep(waitMs, undefined, { signal });
      }
    }
  };

  try {
    return await converse(record, { ...request, signal }, complete);
  } catch (error) {
    if (request.signal?.aborted) return failure(record, 'error', 'It was cancelled.');
    const late = `No answer within ${duration(request.timeoutMs)}. ${retried}`;
    if (deadline.aborted) return failure(record, kindOf(retried) ?? 'timeout', late);
    return failureFrom(record, error);
  }
}

function failureFrom(record: EndpointRecord, error: unknown): Failure {
  if (error instanceof Flood) return failure(record, 'too-large', error.message);
  if (error instanceof APIConnectionTimeoutError) return failure(record, 'timeout', 'The server stayed silent.');
  if (error instanceof APIConnectionError) return failure(record, 'daemon-down', `Cannot reach ${record.base_url}.`);
  return failure(record, kindOf(describe(error)) ?? 'error', describe(error));
}

async function converse(record: EndpointRecord, request: SeatRequest, complete: Complete): Promise<Answer | Failure> {
  const readUntil = performance.now() + request.timeoutMs * READING_SHARE;
  const messages: Turn['messages'] = [{ role: 'user', content: withPreamble(request, record) }];
  let usage: Usage | null = null;
  for (let turn = 1; ; turn++) {
    const last = turn === MAX_TURNS || performance.now() > readUntil;
    if (last) messages.push({ role: 'user', content: prompt('wrap-up') });
    const tools = record.tools && { tools: READING_TOOLS, ...(last && { tool_choice: 'none' as const }) };
    const completion = await complete({ messages, ...tools });
    usage = addUsage(usage, completion.usage);
    const message = completion.choices?.[0]?.message;
    if (!message) throw new Error(`The reply is no chat completion: ${JSON.stringify(completion).slice(0, 2000)}`);

    const calls = message.tool_calls?.filter((call) => 'function' in call) ?? [];
    if (calls.length === 0 || last) return answerOf(record, completion, usage);
    messages.push(message);
    for (const { id, function: call } of calls) {
      messages.push({ role: 'tool', tool_call_id: id, content: await useTool(call.name, call.arguments, request) });
    }
  }
}

function answerOf(record: EndpointRecord, completion: OpenAI.ChatCompletion, usage: Usage | null): Answer | Failure {
  const [choice] = completion.choices;
  const text = printable(choice?.message.content ?? '').trim();
  if (choice?.finish_reason === 'length' || text.length > MAX_ANSWER_BYTES) {
    return failure(record, 'too-large', 'Its answer ran past the limit on length.');
  }
  if (!text) return failure(record, 'empty', 'It ended without an answer.');
  return { ok: true, text, model: completion.model ?? record.model, usage };
}

const addUsage = (sum: Usage | null, more: OpenAI.CompletionUsage | undefined): Usage | null =>
  more
    ? {
        input: (sum?.input ?? 0) + (more.prompt_tokens ?? 0),
        output: (sum?.output ?? 0) + (more.completion_tokens ?? 0),
      }
    : sum;

const mayPass = (error: unknown): boolean =>
  error instanceof APIError && (error.status === 429 || error.status >= 500) && !isPermanent(describe(error));

const describe = (error: unknown): string =>
  error instanceof APIError && error.status ? `HTTP ${error.message} ${error.code ?? ''}` : errorMessage(error);
