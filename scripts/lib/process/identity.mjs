// Plain JavaScript with no dependencies, because the launcher uses it too.
import { fs, requireBuiltin } from '../base/builtins.mjs';

/** @typedef {{ pid: number, started: string }} ProcessIdentity A process id with its start time, since ids are reused. */

/** Off Linux each look starts a program, and a command that follows a run looks many times a second. */
const TRUSTED_MS = 3000;
/** @type {Map<number, { started: string, at: number }>} */
const asked = new Map();

/** Undefined if no such process runs. @param {number} pid */
export function identify(pid) {
  try {
    const started = startTime(pid);
    return started ? { pid, started } : undefined;
  } catch {
    return undefined;
  }
}

export const ownIdentity = () => identify(process.pid) ?? { pid: process.pid, started: 'unknown' };

/** @param {ProcessIdentity} identity */
export const isAlive = ({ pid, started }) => identify(pid)?.started === started;

/** @param {number} pid */
function startTime(pid) {
  if (process.platform === 'linux') {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? undefined : fields[18];
  }
  process.kill(pid, 0);
  const known = asked.get(pid);
  if (known && Math.abs(Date.now() - known.at) < TRUSTED_MS) return known.started;
  const started = askSystem(pid);
  asked.set(pid, { started, at: Date.now() });
  return started;
}

/** @param {number} pid */
function askSystem(pid) {
  /** @type {typeof import('node:child_process')} */
  const { execFileSync } = requireBuiltin('node:child_process');
  const [file = '', ...args] =
    process.platform === 'win32'
      ? ['powershell', '-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.Ticks`]
      : ['/bin/ps', '-o', 'lstart=', '-p', String(pid)];
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  return execFileSync(file, args, { encoding: 'utf8', env, windowsHide: true }).trim();
}
