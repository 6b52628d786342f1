// Scripted models: seats that are real programs with canned answers, and a host that drives a run by its commands.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** An answer that ends in a JSON block. */
export const block = (value, prose = 'Here is my answer.') =>
  `${prose}\n\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\`\n`;

/**
 * Gives the sandbox's user a seat of their own. `script` runs in the seat's process, so it can use nothing around it
 * but `data`. It gets `{brief, role, call, data}`, where `call` counts from 1, and returns text, or an object for a
 * JSON block. A plain answer, or a list with one for each call, will do instead of a function.
 */
export function addSeat(box, key, script, { data, ...record } = {}) {
  // In the sandbox, a seat that edits can write only to a folder of its own.
  const ownFolder = record.edit_args && `.seat-${key}`;
  const log = ownFolder ? join(box.home, ownFolder) : join(box.top, 'briefs', key);
  const [run, given] =
    typeof script === 'function'
      ? [script, data]
      : [({ call, data: answers }) => answers[Math.min(call, answers.length) - 1], [script].flat()];
  box.write({ [join(log, '.keep')]: '' });
  box.program(
    `seat-${key}`,
    `const fs = require('node:fs');
    if (process.argv.includes('--version')) { console.log('1.0.0'); process.exit(); }
    const brief = fs.readFileSync(0, 'utf8');
    const role = /^# Conclave brief: (.*)/m.exec(brief)?.[1];
    if (!role) { console.log('pong'); process.exit(); }
    let call = 1;
    for (;; call++) try { fs.writeFileSync(${JSON.stringify(log)} + '/' + call, brief, { flag: 'wx' }); break; } catch (error) { if (error.code !== 'EEXIST') throw error; }
    Promise.resolve((${run})({ brief, role, call, data: ${JSON.stringify(given)} })).then((answer) =>
      process.stdout.write(typeof answer === 'string' ? answer : '\`\`\`json\\n' + JSON.stringify(answer) + '\\n\`\`\`\\n'));`,
  );
  const seat = {
    key,
    display_name: key.toUpperCase(),
    vendor: `${key}-inc`,
    binary: `seat-${key}`,
    args: [],
    input_mode: 'stdin',
    ...(ownFolder && { own_folders: [ownFolder] }),
    ...record,
  };
  box.write({ [join(box.home, '.config/conclave/seats', `${key}.json`)]: JSON.stringify(seat) });
  return {
    /** Every brief that the seat has been given, in order. */
    briefs: () =>
      readdirSync(log)
        .slice(1)
        .map((_, at) => readFileSync(join(log, String(at + 1)), 'utf8')),
  };
}

/**
 * Plays the host from a command's start to the run's end. `play(step)` gets each step with its brief's `text`, its
 * `role` and the `run`. For an agent it returns text, an object for a JSON block, or null to fail the step; for a
 * question the answer; for an approval true or false. Returning `PAUSE` leaves the run where it stands.
 */
export async function playHost(box, args, play, options = {}) {
  const seen = { steps: [], notes: [] };
  const call = (words) => box.conclave([...words, '--json'], { ...options, env: { CLAUDECODE: '1', ...options.env } });
  let last = await call(args);
  for (;;) {
    if (!last.json.run) throw new Error(last.stderr);
    const { run, status, steps, notes = [], started = [] } = last.json;
    seen.notes.push(...notes);
    if (status !== 'waiting' && status !== 'running') return Object.assign(last, seen, { run });
    if (status === 'waiting' && steps.length === 0) throw new Error(`Stalled on ${JSON.stringify(started)}`);
    const next = await answerAll(steps, run, play, seen);
    if (next === PAUSE) return Object.assign(last, seen, { run });
    last = await call(next);
  }
}

export const PAUSE = Symbol('pause');

async function answerAll(steps, run, play, seen) {
  const words = ['next', run];
  for (const offered of steps) {
    const step = { ...offered, run, role: offered.agent?.split(':')[1], text: readFileSync(offered.brief, 'utf8') };
    // An approval is a command of its own, so it waits until the other steps' answers have been sent.
    if (step.commands && (words.length > 2 || steps.some(({ kind }) => kind === 'agent'))) continue;
    seen.steps.push(step);
    const answer = await play(step);
    if (answer === PAUSE) return PAUSE;
    if (step.commands && answer === true) return ['approve', run, ...step.commands];
    words.push(...wordsFor(step, answer));
  }
  return words;
}

function wordsFor(step, answer) {
  if (answer === undefined) throw new Error(`The script has no answer for ${step.id}:\n${step.text}`);
  if (step.kind === 'question') return ['--reply', step.id, step.commands ? 'decline' : answer];
  if (answer === null) return ['--fail', step.id];
  writeFileSync(step.answer, typeof answer === 'string' ? answer : block(answer));
  return [];
}
