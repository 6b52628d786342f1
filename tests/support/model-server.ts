import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropic } from './model-server/anthropic.ts';
import { augment } from './model-server/augment.ts';
import { chat } from './model-server/chat.ts';
import { gemini } from './model-server/gemini.ts';
import { responses } from './model-server/responses.ts';

const DIALECTS = [anthropic, augment, responses, gemini, chat];

/**
 * A scripted model on loopback. It speaks Anthropic's, Google's, Augment's and both of OpenAI's protocols.
 *
 * `script(turn)` may be async. A turn is `{api, model, system, prompt, messages, tools, results, url, headers, body}`:
 * `messages` are `{role, text}`, `prompt` is all the user's text, `tools` are the names on offer, and `results` are the
 * texts of all tool results so far. The script returns one of:
 *
 *     'An answer.'
 *     { text?, calls: [{ name: 'Bash', input: { command: 'ls' } }] }
 *     { status: 401, message: 'Bad key' }
 *     { raw: (response) => response.destroy() }
 *
 * Resolves with `{url, turns, close}`. The server keeps no process alive, and `close` throws what the script threw.
 */
export async function modelServer(script) {
  const turns = [];
  const faults = [];
  const server = createServer((request, response) => {
    serve(request, response, script, turns).catch((fault) => {
      if (fault.code !== 'ECONNRESET') faults.push(fault);
      sendJson(response, 400, { error: { message: `The script failed: ${fault.stack}` } });
    });
  });
  // Codex tries a WebSocket first, and falls back on this status.
  server.on('upgrade', (_, socket) => {
    socket.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n\r\n');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening).unref());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    close() {
      server.close().closeAllConnections();
      if (faults.length > 0) throw faults[0];
    },
  };
}

/** A script that gives its replies in order, one for each tool result. Each is a reply or a function of the turn. */
export const inOrder =
  (...replies) =>
  (turn) => {
    const reply = replies[Math.min(turn.results.length, replies.length - 1)];
    return typeof reply === 'function' ? reply(turn) : reply;
  };

export const call = (name, input) => ({ calls: [{ name, input }] });

let serial = 0;

async function serve(request, response, script, turns) {
  const path = request.url.split('?')[0];
  const dialect = request.method === 'POST' && DIALECTS.find((each) => each.path.test(path));
  if (!dialect) return sendJson(response, 404, { error: { message: `Nothing is served at ${path}` } });
  const body = await json(request);
  const aside = dialect.aside?.(path);
  if (aside) return sendJson(response, 200, aside);

  const turn = turnOf(dialect, body, request);
  turns.push(turn);
  const scripted = await script(turn);
  if (scripted.raw) return scripted.raw(response);
  if (scripted.status) return sendJson(response, scripted.status, dialect.error(scripted));

  const { text = '', calls = [] } = typeof scripted === 'string' ? { text: scripted } : scripted;
  const id = ++serial;
  const reply = { id, model: turn.model, text, calls: calls.map((each, at) => ({ id: `call_${id}_${at}`, ...each })) };
  if (dialect.lines)
    return response.end(
      dialect
        .lines(reply)
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(''),
    );
  if (dialect.whole && !body.stream) return sendJson(response, 200, dialect.whole(reply));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(dialect.stream(reply).map(serverSentEvent).join(''));
}

function turnOf(dialect, body, { url, headers }) {
  const { model = body.model, messages, tools } = dialect.read(body, url);
  const textsOf = (...roles) => messages.filter(({ role }) => roles.includes(role)).map(({ text }) => text);
  const [system, prompt] = [textsOf('system', 'developer').join('\n'), textsOf('user').join('\n')];
  return { api: dialect.name, model, system, prompt, messages, tools, results: textsOf('tool'), url, headers, body };
}

const serverSentEvent = (event) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;

function sendJson(response, status, value) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}
