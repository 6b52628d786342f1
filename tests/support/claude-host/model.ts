// The scripted model behind `claudeHost`: the host, which follows what our commands print, and its subagents.
import { readFileSync } from 'node:fs';
import { shellWord } from '../../../scripts/lib/base/text.ts';
import { call } from '../model-server.ts';
import { block, PAUSE } from '../scripted.ts';

const AGENT_LINE =
  /^- (\S+) \((conclave:[\w-]+)(?:, model ([^,)]+))?(?:, continuing the subagent of (\S+))?.*?\): (.+)$/gm;
const QUESTION = /^(?:To run them: ([\s\S]+?)\nOtherwise|Answer with): (.+ --reply (\S+)) \w+$/gm;
const MAX_COMMANDS = 200;

export function scriptedModel(box, options, seen, user) {
  const stage = { box, ...options, seen, user, agents: new Map() };
  const host = actor((turn, say) => playHost(stage, turn, say));
  const subagents = new Map();
  return async (turn) => {
    if (turn.tools.length === 0) return 'Nothing to add.';
    if (turn.tools.includes('Agent') && !briefIn(turn.messages.find(({ role }) => role === 'user').text))
      return host(turn);
    const brief = briefIn(turn.prompt);
    if (briefIn(textSince(turn, 'user'))) {
      subagents.set(
        brief,
        actor((_, say) => playSubagent(stage, brief, say)),
      );
    }
    return subagents.get(brief)(turn);
  };
}

async function playHost(stage, first, say) {
  const { seen, user, start, after } = stage;
  const use = (...calls) => {
    seen.calls.push(...calls);
    return say({ calls });
  };
  const bash = async (command) => {
    if (seen.outputs.length >= MAX_COMMANDS) throw new Error(`The run does not end:\n${seen.outputs.at(-1)}`);
    const output = textSince(await use({ name: 'Bash', input: { command } }), 'tool');
    seen.outputs.push(output);
    seen.run = /(?:^Run | next )(\d{8}-[\w-]+)/m.exec(output)?.[1] ?? seen.run;
    return output;
  };

  const context = `${first.system}\n${first.prompt}`;
  const launcher = /node (?:"[^"$\n]+conclave\.mjs"|'.+conclave\.mjs'|\S+conclave\.mjs)/;
  const opening = lastMatch(context, start ? launcher : new RegExp(`${launcher.source} next [\\w-]+`));
  if (!opening) throw new Error(`The host was not told how to call Conclave:\n${context.slice(-3000)}`);
  let output = await bash(start ? `${opening} ${start}` : opening);
  for (;;) {
    await startSubagents(stage, output, use, say);
    const next = (await askUser(stage, output, say)) ?? /^Then: (.+)$/m.exec(output)?.[1];
    if (!next) break;
    if (/^Started earlier/m.test(output) && output === seen.outputs.at(-2)) throw new Error(`Stalled:\n${output}`);
    output = await bash(next);
  }
  await after?.(output, (words) => bash(`${launcher.exec(opening)[0]} ${words}`));
  user.satisfied = true;
  return output;
}

async function startSubagents({ background = false, agents }, output, use, say) {
  const lines = [...output.matchAll(AGENT_LINE)];
  if (lines.length === 0) return;
  const calls = lines.map(([, step, subagent_type, model, continues, prompt]) =>
    agents.has(continues)
      ? { name: 'SendMessage', input: { to: agents.get(continues), summary: step, message: prompt } }
      : { name: 'Agent', input: { subagent_type, model, prompt, description: step, run_in_background: background } },
  );
  let turn = await use(...calls);
  const results = turn.body.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result');
  const ids = turn.body.messages.findLast(({ role }) => role === 'assistant').content.flatMap(({ id }) => id ?? []);
  const working = ids.flatMap((id, at) => {
    const result = JSON.stringify(results.find(({ tool_use_id }) => tool_use_id === id));
    const agent = calls[at].input.to ?? /agentId: (\w+)/.exec(result)?.[1];
    if (agent) agents.set(lines[at][1], agent);
    const detached = background || calls[at].name === 'SendMessage';
    return detached && !result.includes('"is_error":true') ? agent : [];
  });
  const from = turn.messages.findLastIndex(({ role }) => role === 'assistant');
  const reported = (agent) => turn.messages.slice(from).some(({ text }) => text.includes(`<task-id>${agent}<`));
  while (!working.every(reported)) turn = await say('The subagents are at work.');
}

/** Ends the turn with the first question, and returns the command that passes on the user's answer. */
async function askUser(stage, output, say) {
  const [[, approve, reply, id] = []] = output.matchAll(QUESTION);
  if (!id) return undefined;
  const answer = await playStep(stage, (step) => step.id === id);
  stage.user.replies.push(`My answer: ${answer}`);
  await say(output);
  if (approve) return answer === true ? approve : `${reply} decline`;
  return `${reply} ${shellWord(answer)}`;
}

async function playSubagent(stage, brief, say) {
  const use = async (name, input, text) => textSince(await say({ text, ...call(name, input) }), 'tool');
  const read = await use('Read', { file_path: brief });
  if (!read.includes('# Conclave brief')) throw new Error(`The subagent could not read its brief: ${read}`);
  const answer = await playStep(stage, (step) => step.brief === brief, { use });
  if (answer instanceof Error) return { status: 400, message: answer.message };
  return typeof answer === 'string' || answer === null ? (answer ?? '') : block(answer);
}

async function playStep({ box, seen, play, user }, wanted, extra) {
  const offered = (await box.conclave(['status', seen.run, '--json'])).json.steps.find(wanted);
  const text = readFileSync(offered.brief, 'utf8');
  const step = { ...offered, run: seen.run, role: offered.agent?.split(':')[1], text, ...extra };
  seen.steps.push(step);
  const answer = await play(step);
  if (answer === undefined) throw new Error(`The script has no answer for ${step.id}:\n${text}`);
  return answer === PAUSE ? new Promise(() => user.leave({})) : answer;
}

/** Lets a conversation be written top to bottom: `say(reply)` resolves with the next turn. */
function actor(body) {
  const line = {};
  const say = (reply) =>
    new Promise((hear) => {
      line.hear = hear;
      line.respond(reply);
    });
  return (turn) => {
    const reply = new Promise((respond) => Object.assign(line, { respond }));
    line.hear?.(turn);
    line.ending ??= body(turn, say);
    return Promise.race([reply, line.ending]);
  };
}

const lastMatch = (text, pattern) => [...text.matchAll(new RegExp(pattern, 'g'))].at(-1)?.[0];

const briefIn = (text) => lastMatch(text, /(?<=Follow the brief in ).+?brief(-\d+)?\.md/);

/** What this role has said since the model last spoke. */
const textSince = ({ messages }, wanted) =>
  messages
    .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    .flatMap(({ role, text }) => (role === wanted ? text : []))
    .join('\n');
