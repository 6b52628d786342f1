// How the outside reaches a run's worker. Plain JavaScript with no dependencies, because the hooks post answers too.
import { join } from 'node:path';
import { fs } from '../../base/builtins.mjs';

/**
 * @typedef {{ type: 'answer', step: string, attempt: number, text: string }
 *   | { type: 'failure', step: string, attempt: number, reason: string }
 *   | { type: 'approval', commands: string[] }
 *   | { type: 'signal', text: string }
 *   | { type: 'restart' }
 *   | { type: 'cancel' }} Message
 */

let posted = 0;

/** @param {{ state: string }} run @param {Message} message */
export function post({ state }, message) {
  const name = `${Date.now()}-${process.pid}-${String(posted++).padStart(4, '0')}`;
  const draft = join(state, 'inbox', `${name}.draft`);
  fs.mkdirSync(join(state, 'inbox'), { recursive: true });
  fs.writeFileSync(draft, JSON.stringify(message));
  fs.renameSync(draft, join(state, 'inbox', `${name}.json`));
}

/** The files of the messages that no worker has taken yet, oldest first. @param {{ state: string }} run */
export function unread({ state }) {
  const inbox = join(state, 'inbox');
  const names = fs.existsSync(inbox) ? fs.readdirSync(inbox) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(inbox, name));
}

/**
 * Calls back whenever a message may have come. Gives nothing where the system cannot watch.
 * @param {{ state: string }} run @param {() => void} listener
 */
export function watchInbox({ state }, listener) {
  try {
    fs.mkdirSync(join(state, 'inbox'), { recursive: true });
    return fs.watch(join(state, 'inbox'), { persistent: false }, listener).on('error', listener);
  } catch {
    return undefined;
  }
}
