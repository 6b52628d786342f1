// Starting a worker takes longer than most answers take to read. So when a host's run has none, `next` runs from the
// bundle that holds the run's protocol, and does the quick work itself.
import { join } from 'node:path';
import { fs } from '../lib/base/builtins.mjs';
import { findProject } from '../lib/base/places.mjs';
import { isHeld } from '../lib/run/store/last-holder.mjs';

/**
 * The command that began the run, if `next` with these arguments is to visit it. In any doubt `next` runs as usual.
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function commandToVisit([id = '']) {
  try {
    const runs = join(findProject().state, 'runs');
    const named = fs
      .readdirSync(runs)
      .sort()
      .findLast((each) => id === each || id === 'last');
    const state = named && join(runs, named);
    if (!state || fs.existsSync(join(state, 'result.json')) || isHeld({ state })) return undefined;
    const journal = fs.readFileSync(join(state, 'journal.jsonl'));
    const { host, command } = JSON.parse(journal.toString('utf8', 0, journal.indexOf('\n')));
    return host && fs.existsSync(new URL(`../${command}.ts`, import.meta.url)) ? command : undefined;
  } catch {
    return undefined;
  }
}
