// The requests of an endpoint seat. The AI SDK retries them; this tells it which are worth that.
import { BlockList, isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from 'ai';
import { type Dispatcher, EnvHttpProxyAgent, fetch as httpFetch, type RequestInit } from 'undici';
import * as z from 'zod';
import { errorCode, errorMessage } from '../base/errors.ts';
import { eventsIn } from './events.ts';
import { isPermanent, kindOf } from './failures.ts';
import type { FailureKind } from './seat.ts';

const MAX_RESPONSE_BYTES = 16 * 2 ** 20;
/** The SDK does not honour a Retry-After of this or more. */
const LONG_WAIT_MS = 60_000;
const DROPPED_CONNECTION = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];

const detailSchema = z.object({ message: z.string(), code: z.unknown().optional() });
const errorBodySchema = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.object({ error: z.string().min(1) }).transform(({ error }) => ({ message: error, code: undefined })),
  detailSchema.extend({ object: z.literal('error') }),
]);

/** A failure that no retry can mend, and whose kind is certain. */
export class EndpointFault extends Error {
  constructor(
    readonly kind: FailureKind,
    reason: string,
  ) {
    super(reason);
  }
}

export class Connection {
  /** The error that is being waited out, if any. */
  retrying = '';
  private readonly dispatcher: Dispatcher;

  constructor(
    private readonly base: URL,
    private readonly deadline: number,
  ) {
    const proxy = proxyFor(base);
    this.dispatcher = new EnvHttpProxyAgent({
      httpProxy: proxy,
      httpsProxy: proxy,
      proxyTunnel: false,
      maxResponseSize: MAX_RESPONSE_BYTES,
      // The seat's own time-out is the only one.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  readonly fetch: typeof fetch = async (path, init) => {
    const url = `${path}${this.base.search}`;
    const { status, headers, body } = await this.send(url, init as RequestInit);
    const error = errorIn(status, body);
    this.retrying = error?.message ?? '';
    if (!error) return new Response(body, { status });

    const waitMs = Number(headers['retry-after'] ?? 0) * 1000 || 0;
    const isRetryable = error.mayPass && performance.now() + waitMs < this.deadline;
    if (isRetryable && waitMs >= LONG_WAIT_MS) await sleep(waitMs, undefined, { signal: init?.signal ?? undefined });
    const { message } = error;
    throw new APICallError({
      message,
      url,
      requestBodyValues: {},
      statusCode: status,
      responseHeaders: headers,
      isRetryable,
    });
  };

  private async send(
    url: string,
    init: RequestInit,
  ): Promise<{ status: number; headers: Record<string, string>; body: string }> {
    try {
      const response = await httpFetch(url, { ...init, dispatcher: this.dispatcher });
      return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
    } catch (error) {
      init.signal?.throwIfAborted();
      const cause = (error as Error).cause ?? error;
      const code = errorCode(cause) ?? '';
      if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
        throw new EndpointFault('too-large', 'It sent far more than an answer, and was stopped.');
      }
      this.retrying = `Cannot connect to ${this.base.origin}: ${errorMessage(cause) || code}`;
      throw DROPPED_CONNECTION.includes(code) ? error : new EndpointFault('daemon-down', this.retrying);
    }
  }
}

/** Some services put an error inside a 200, with the true status as its code or with none. */
function errorIn(httpStatus: number, body: string): { message: string; mayPass: boolean } | undefined {
  const detail = errorBodySchema.safeParse(eventsIn(body)[0]).data;
  if (httpStatus < 300 && !detail) return undefined;
  const status = httpStatus < 300 ? Number(detail?.code) || httpStatus : httpStatus;
  const code = typeof detail?.code === 'string' ? ` (${detail.code})` : '';
  const message = `HTTP ${status}: ${(detail?.message ?? body).slice(0, 2000)}${code}`;
  const transient = status < 300 ? kindOf(message) !== 'bad-model' : [408, 409, 429].includes(status) || status >= 500;
  return { message, mayPass: transient && !isPermanent(message) && kindOf(message) !== 'too-large' };
}

/** Chooses as curl does, which ignores HTTP_PROXY in capitals. undici applies the names in NO_PROXY, but no ranges. */
function proxyFor({ protocol, hostname }: URL): string {
  const { env } = process;
  const own = protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy;
  const proxy = own || env.all_proxy || env.ALL_PROXY;
  if (!proxy || isInRanges(hostname.replace(/[[\]]/g, ''), env.no_proxy || env.NO_PROXY || '')) return '';
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function isInRanges(address: string, list: string): boolean {
  const version = isIP(address);
  const [family, most] = version === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const ranges = new BlockList();
  for (const [start = '', bits = most] of list.split(/[,\s]+/).map((entry) => entry.split('/'))) {
    if (version > 0 && isIP(start) === version && Number(bits) <= most) ranges.addSubnet(start, Number(bits), family);
  }
  return ranges.check(address, family);
}
