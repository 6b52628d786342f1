// Offers the war room, once, when the same test or error keeps coming back in a session.
import { join } from 'node:path';
import { fs } from '../../scripts/lib/base/builtins.mjs';
import { readOptional } from '../../scripts/lib/base/optional-file.mjs';
import { cacheFolder, configFolder } from '../../scripts/lib/base/places.mjs';
import { liveRuns, namesIn, readJsonLines, readRun, sessionProject } from './runs.mjs';

/** @typedef {import('../hook.mjs').HookEvent} HookEvent */

const TIMES = 3;
const KEPT_MS = 7 * 86_400_000;
const MAX_FAILURES = 20;
const TEST_COMMAND = /\b(tests?|[a-z]+test|jest|mocha|rspec|phpunit|tox|check)\b/;
const FAILED_TEST = /^(FAIL(ED)?:? |--- FAIL: |not ok \d|[✖✗×●] (?!failing tests|Console)|test \S+ \.\.\. FAILED)/;
const ERROR = /\b(\w*(Error|Exception):|error(\[\w+\]| \w+\d)?:|panic(:|ked at)|Segmentation fault)/;

/** @param {HookEvent} event */
export function watchFailures(event) {
  const command = String(event.tool_input.command);
  if (event.agent_id || event.is_interrupt || command.includes('conclave.mjs')) return undefined;
  const failures = failuresIn(command, event);
  const log = join(cacheFolder(), 'failures', `${encodeURIComponent(event.session_id)}.jsonl`);
  if (failures.length === 0 && !fs.existsSync(log)) return undefined;

  /** @type {{ command: string, signs: string[], offered?: boolean }[]} */
  const past = readJsonLines(log);
  if (failures.length === 0) {
    if (!event.error && past.some((each) => each.command === command)) append(log, { command, signs: failures });
    return undefined;
  }
  const offered = past.some((each) => each.offered && each.signs.some((failure) => failures.includes(failure)));
  const stubborn = !offered && failures.find((failure) => streak(past, failure) + 1 >= TIMES);
  const additionalContext = stubborn && offer(event, stubborn);
  append(log, { command, signs: failures, offered: Boolean(additionalContext) });
  return additionalContext
    ? { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext } }
    : undefined;
}

/**
 * The failing tests in a command's output, or else its errors. Tests count whatever the exit code, which a pipe hides.
 * @param {string} command
 * @param {HookEvent} event
 */
function failuresIn(command, { error, tool_response: response }) {
  if (!error && !TEST_COMMAND.test(command)) return [];
  const lines = (error ?? `${response?.stdout}\n${response?.stderr}`)
    .replace(/\p{Cc}\[[\d;]*m/gu, '')
    .split('\n')
    .map((line) => line.trim().slice(0, 200));
  const tests = lines.filter((line) => FAILED_TEST.test(line));
  const found = tests.length > 0 || !error ? tests : lines.filter((line) => ERROR.test(line));
  // Times, addresses and line numbers differ from one try to the next.
  return [...new Set(found.map((line) => line.replace(/\b0x[\da-f]+|\b\d[\d.]*/g, 'N')))].slice(0, MAX_FAILURES);
}

/**
 * How often a failure has shown since a command that showed it last ran without it.
 * @param {{ command: string, signs: string[] }[]} past
 * @param {string} failure
 */
function streak(past, failure) {
  /** @type {string[]} */
  let showing = [];
  for (const { command, signs: failures } of past) {
    if (failures.includes(failure)) showing.push(command);
    else if (showing.includes(command)) showing = [];
  }
  return showing.length;
}

/** @param {HookEvent} event @param {string} failure */
function offer(event, failure) {
  const configs = [sessionProject(event).store, configFolder()].map((folder) => join(folder, 'config.yaml'));
  const mode = configs.map(warRoomSetting).find(Boolean) ?? 'offer';
  const debugging = liveRuns(event).some((run) =>
    /^(war-room|debug-loop|fix)$/.test(readRun(run).start?.command ?? ''),
  );
  if (mode === 'off' || debugging) return undefined;
  const advice =
    mode === 'auto'
      ? "The user's Conclave settings ask for the war room now: use the conclave:war-room skill on this failure."
      : "Unless that was expected, offer the user Conclave's war room (/war-room) in one sentence. Start it only on their yes.";
  return `The same failure has now shown ${TIMES} times: ${JSON.stringify(failure)}. ${advice}`;
}

/** One key of a config file, without a YAML parser. Dropping NULs reads UTF-16 too. @param {string} path */
function warRoomSetting(path) {
  const text = readOptional(path).replace(/[\0\uFEFF\uFFFD]/g, '');
  const setting = /^[^#\n]*?\bwar[ _-]room["']?[ \t]*:\s*["']?(offer|auto|off)\b/im.exec(text);
  return setting?.[1]?.toLowerCase();
}

/** @param {string} log @param {object} entry */
function append(log, entry) {
  const folder = join(log, '..');
  if (!fs.existsSync(log)) {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const logs = namesIn(folder).map((name) => join(folder, name));
    for (const old of logs.filter((path) => Date.now() - fs.statSync(path).mtimeMs > KEPT_MS)) fs.rmSync(old);
  }
  fs.appendFileSync(log, `${JSON.stringify(entry)}\n`);
}
