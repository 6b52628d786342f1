import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, generateText, type ModelMessage, RetryError } from 'ai';
import * as z from 'zod';
import { errorMessage } from '../base/errors.ts';
import { duration, printable } from '../base/text.ts';
import { prompt, withPreamble } from './brief.ts';
import { Connection, EndpointFault } from './endpoint-http.ts';
import { failure, kindOf } from './failures.ts';
import { MAX_ANSWER_BYTES } from './output-watcher.ts';
import { READING_TOOLS, useTool } from './reading-tools.ts';
import type { EndpointRecord } from './record.ts';
import type { Answer, Failure, FailureKind, SeatRequest, Usage } from './seat.ts';
import { mayDropBrief, refuseCutPrompt } from './small-context.ts';

const MAX_TURNS = 40;
/** The share of its time after which a model is told to stop reading and answer. */
const READING_SHARE = 0.75;
/** The waits double, so the deadline comes first. */
const MAX_RETRIES = 30;
/** How OpenAI, Azure and their gateways say that a model needs the Responses API. */
const WANTS_RESPONSES = /v1\/responses|responses api|not supported in the v1\/chat\/completions/i;
/** Reasons for an end that the SDK passes on as they are. */
const BROKEN_OFF = /error|abort|filter|safety|insufficient/i;

type Api = NonNullable<EndpointRecord['api']>;
type Model = Pick<Parameters<typeof generateText>[0], 'model' | 'providerOptions'>;
type Turn = Awaited<ReturnType<typeof generateText>>;

const chatReplySchema = z.object({
  system_fingerprint: z.unknown().optional(),
  choices: z.array(z.object({ message: z.record(z.string(), z.json()), error: z.unknown().optional() })),
});

globalThis.AI_SDK_LOG_WARNINGS = false;

/** Asks an OpenAI-compatible endpoint, and serves its calls of the reading tools. */
export async function askEndpoint(record: EndpointRecord, request: SeatRequest): Promise<Answer | Failure> {
  const key = record.api_key_env && process.env[record.api_key_env]?.trim();
  if (record.api_key_env && !key) return failure(record, 'auth', 'The variable that "api_key_env" names is not set.');
  const deadline = AbortSignal.timeout(Math.ceil(request.timeoutMs));
  const signal = AbortSignal.any([deadline, ...(request.signal ? [request.signal] : [])]);
  const url = new URL(record.base_url);
  const connection = new Connection(url, performance.now() + request.timeoutMs);
  const ask = (api: Api): Promise<Answer | Failure> =>
    converse(record, { ...request, signal }, modelOf(record, api, key, connection));

  try {
    return await (record.api ? ask(record.api) : askOnFittingApi(url, ask));
  } catch (error) {
    if (request.signal?.aborted) return failure(record, 'error', 'It was cancelled.');
    const late = `No answer within ${duration(request.timeoutMs)}. ${connection.retrying}`;
    if (deadline.aborted) return failure(record, kindOf(connection.retrying) ?? 'timeout', late);
    return failure(record, kindOfError(error), describe(error));
  } finally {
    await connection.close();
  }
}

/** Chat Completions is what nearly every server has, but OpenAI's own reasoning models take no tools there. */
function askOnFittingApi<T>({ hostname }: URL, ask: (api: Api) => Promise<T>): Promise<T> {
  if (/(^|\.)api\.openai\.com$/.test(hostname)) return ask('responses');
  return ask('chat').catch((error) =>
    WANTS_RESPONSES.test(describe(error)) ? ask('responses') : Promise.reject(error),
  );
}

/** The server may be anyone's, so all is spelt out and the SDK takes nothing from OPENAI_* variables. */
function modelOf(record: EndpointRecord, api: Api, key: string | undefined, { fetch }: Connection): Model {
  const { origin, pathname } = new URL(record.base_url);
  const settings = { name: 'seat', baseURL: origin + pathname, apiKey: key ?? '', fetch };
  const effort = { reasoningEffort: record.effort };
  if (api === 'chat') {
    return { model: createOpenAICompatible(settings).chatModel(record.model), providerOptions: { seat: effort } };
  }
  // Unless told otherwise, OpenAI keeps each response, and the SDK drops the effort of a model that it does not know.
  const openai = { ...effort, store: false, ...(record.effort && { forceReasoning: true }) };
  return { model: createOpenAI(settings).responses(record.model), providerOptions: { openai } };
}

async function converse(record: EndpointRecord, request: SeatRequest, model: Model): Promise<Answer | Failure> {
  const readUntil = performance.now() + request.timeoutMs * READING_SHARE;
  const brief = withPreamble(request, record);
  const messages: ModelMessage[] = [{ role: 'user', content: brief }];
  const server = { ollama: false, selfHosted: new URL(record.base_url).protocol === 'http:' };
  let usage: Usage | null = null;
  let lastResult = '';
  for (let turns = 1; ; turns++) {
    const last = turns === MAX_TURNS || performance.now() > readUntil;
    if (last) messages.push({ role: 'user', content: prompt('wrap-up') });
    const turn = await generateText({
      ...model,
      system: mayDropBrief(server, brief, messages) ? brief : undefined,
      messages,
      ...(record.tools && { tools: READING_TOOLS, toolChoice: last ? 'none' : 'auto' }),
      maxRetries: MAX_RETRIES,
      abortSignal: request.signal,
    });
    const chat = chatReplySchema.safeParse(turn.response.body).data;
    server.ollama = chat?.system_fingerprint === 'fp_ollama';
    refuseCutPrompt(server, brief + lastResult, turn.usage.inputTokens);
    refuseUnfinished(turn, chat?.choices[0]?.error);
    usage = addUsage(usage, turn);
    if (turn.toolCalls.length === 0 || last) return answerOf(record, turn, usage);
    messages.push(asSent(turn, chat?.choices[0]?.message));
    for (const { toolCallId, toolName, input } of turn.toolCalls) {
      lastResult = await useTool(toolName, input, request);
      const output = { type: 'text', value: lastResult } as const;
      messages.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
    }
  }
}

/** Each service wants its reasoning and its signatures back under its own names, and refuses the others'. */
function asSent({ response }: Turn, sent?: Record<string, z.core.util.JSONType>): ModelMessage {
  const message = response.messages[0] as ModelMessage;
  return sent
    ? { ...message, providerOptions: { openaiCompatible: { reasoning_content: undefined, ...sent } } }
    : message;
}

function refuseUnfinished({ finishReason, rawFinishReason = '', text }: Turn, error: unknown): void {
  if (finishReason === 'length' || /length/.test(rawFinishReason) || text.length > MAX_ANSWER_BYTES) {
    throw new EndpointFault('too-large', 'Its answer ran past the limit on length.');
  }
  if (finishReason === 'content-filter') throw new EndpointFault('error', 'A content filter stopped its answer.');
  if (error || finishReason === 'error' || BROKEN_OFF.test(rawFinishReason)) {
    throw new Error(`Its answer broke off: ${error ? JSON.stringify(error) : rawFinishReason}`);
  }
}

function answerOf(record: EndpointRecord, turn: Turn, usage: Usage | null): Answer | Failure {
  const text = printable(turn.text).trim();
  return text
    ? { ok: true, text, model: turn.response.modelId, usage }
    : failure(record, 'empty', 'It ended without an answer.');
}

const addUsage = (sum: Usage | null, { usage }: Turn): Usage | null =>
  usage.inputTokens === undefined
    ? sum
    : { input: (sum?.input ?? 0) + usage.inputTokens, output: (sum?.output ?? 0) + (usage.outputTokens ?? 0) };

const lastError = (error: unknown): unknown => (RetryError.isInstance(error) ? error.lastError : error);

function kindOfError(error: unknown): FailureKind {
  const cause = lastError(error);
  return cause instanceof EndpointFault ? cause.kind : (kindOf(describe(cause)) ?? 'error');
}

function describe(error: unknown): string {
  const cause = lastError(error);
  const unreadable = APICallError.isInstance(cause) && cause.responseBody;
  return unreadable ? `The reply is no chat completion: ${unreadable.slice(0, 2000)}` : errorMessage(cause);
}
