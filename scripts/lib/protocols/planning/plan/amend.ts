// The one way in which a lock changes. Whoever calls it has the user's word.
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../../../base/errors.ts';
import { writeUsersFile } from '../../../base/files.ts';
import { parseFrontMatter, toYaml } from '../../../base/yaml.ts';
import { recordEvent } from '../../../blackboard/events.ts';
import { codeSpan, inline } from '../../../report/markdown.ts';
import { markReplaced } from '../../../workspace/endangered-work.ts';
import { agreedTasks, alertBuild } from './builds.ts';
import { type PlanFile, saveRecord } from './file.ts';
import {
  changesBetween,
  coverageFaults,
  describeChange,
  hashesOf,
  type Lock,
  type LockChange,
  lockOf,
  taskChanges,
  taskLines,
} from './lock.ts';
import { outline, type Part } from './outline.ts';
import { lockList, partsUnder, readPlan, TITLES } from './read.ts';
import { originalLock, verifyPlan } from './verify.ts';

export interface Amendment {
  reason: string;
  /** What else has changed, beside the lock. */
  changes?: readonly string[];
  /** Further paths to allow. */
  paths?: readonly string[];
  /** A departure from one must-have or exclusion, which is added to its wording. */
  exception?: { id: string; text: string };
}

/**
 * Applies an amendment to the text in `file`, records it there, and locks the result. `original` is the lock that the
 * changes are listed against. Given the same file twice, it writes the same plan twice.
 */
export function amendPlan(
  file: PlanFile,
  original: Lock | undefined,
  amendment: Amendment,
  step?: { run: string; key: string },
): PlanFile {
  const { project, path } = file;
  const { head, body } = splitHead(file);
  const edited = withEdits(body, file, amendment);
  const lock = lockOf(readPlan(edited, path));
  const changes = original ? changesBetween(original, lock) : [];
  const logged = addTo(edited, (parts) => partsUnder(parts, TITLES.amendments), '## Amendments', [
    `- ${new Date().toISOString().slice(0, 10)}, confirmed by the user: ${inline(amendment.reason)}`,
    ...[...changes.map(describeChange), ...(amendment.changes ?? [])].map((change) => `  - ${inline(change)}`),
  ]);
  const text = `${withValues(head, hashesOf(lock))}\n\n${logged.trim()}\n`;
  const amended = { ...file, text, plan: readPlan(text, path) };

  const target = realpathSync(join(project.root, path));
  writeUsersFile(target, readFileSync(target).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  saveRecord(amended);
  markReplaced(project, path);
  const event = { run: step?.run, plan: amended.plan.head.feature, changes: changes.length };
  recordEvent(project, 'plan_amended', event, step?.key);
  return amended;
}

interface Confirmation {
  /** Whether the lock holds now. */
  ok: boolean;
  amended: boolean;
  scope_hash: string;
  changes: LockChange[];
  text: string;
}

/** Locks what was edited by hand, if `confirm` says so once it has shown the changes. */
export async function confirmAmendment(
  file: PlanFile,
  reason: string,
  confirm: (changes: string) => boolean | Promise<boolean>,
): Promise<Confirmation> {
  const lock = lockOf(file.plan);
  const { scope_hash } = hashesOf(lock);
  const tasks = taskChanges(agreedTasks(file), taskLines(file.plan));
  if (tasks.length === 0 && file.plan.head.scope_hash && (await verifyPlan(file)).ok) {
    const text = `The lock of ${file.path} holds, so there is nothing to amend. Edit the plan first.`;
    return { ok: true, amended: false, scope_hash, changes: [], text };
  }
  refuseUnsound(file);
  const original = await originalLock(file);
  const changes = original ? changesBetween(original, lock) : [];
  const shown =
    [...changes.map(describeChange), ...tasks].join('\n') ||
    ['It would lock, as they stand:', ...lock.must_haves].join('\n  ');
  const amended = await confirm(shown);
  if (amended) alertBuild(amendPlan(file, original, { reason, changes: tasks }));
  const text = amended ? `Amended ${file.path}, and locked it again.` : 'Nothing was amended. --yes confirms this.';
  return { ok: amended, amended, scope_hash, changes, text };
}

/** A plan of ours must stay whole when it is edited by hand. Other tools' plans never promised that. */
function refuseUnsound({ plan, path }: PlanFile): void {
  const ids = plan.mustHaves.map(({ id }) => id);
  const faults = plan.head.plan_format ? coverageFaults(ids, plan.tasks, plan.criteria) : [];
  if (faults.length > 0) throw badInput(`${path} cannot be locked. ${faults.join(' ')}`, 'Mend it and try again.');
}

function withEdits(body: string, { plan }: PlanFile, { paths = [], exception }: Amendment): string {
  const lines = body.split('\n');
  const excepted = [...plan.mustHaves, ...plan.exclusions].find(({ id }) => id === exception?.id);
  if (excepted && exception) lines[excepted.last] += ` — EXCEPT ${inline(exception.text)}`;
  if (paths.length === 0) return lines.join('\n');
  const entries = paths.map((path) => `- ${codeSpan(path)}`);
  return addTo(lines.join('\n'), (parts) => lockList(parts, TITLES.paths), '## Allowed Paths', entries);
}

/** Adds entries to the end of a list, which is begun under `heading` if the plan lacks it. */
function addTo(body: string, find: (parts: Part[]) => Part[], heading: string, entries: string[]): string {
  const part = find(outline(body)).at(-1);
  if (!part) return [body.trimEnd(), '', heading, '', ...entries, ''].join('\n');
  const end = (part.lines.at(-1)?.at ?? part.at) + 1;
  const indent = ' '.repeat(part.lines.find(({ marker }) => marker)?.indent ?? 0);
  return body
    .split('\n')
    .toSpliced(end, 0, ...entries.map((entry) => indent + entry))
    .join('\n');
}

export function splitHead({ text, path }: PlanFile): { head: string; body: string } {
  const { body } = parseFrontMatter(text, path);
  return { head: text.slice(0, text.length - body.length).trim(), body };
}

/** Sets keys line by line, so that the user's comments and layout stay. */
export function withValues(head: string, values: Record<string, string | string[]>): string {
  const lines = (head || '---\n---').split('\n');
  for (const [key, value] of Object.entries(values)) {
    const at = lines.findIndex((line) => new RegExp(`^["']?${key.replace('_', '[ _-]')}["']?\\s*:`, 'i').test(line));
    const length = at < 0 ? 0 : 1 + lines.slice(at + 1).findIndex((line) => !/^(\s+\S|- )/.test(line));
    lines.splice(
      at,
      length,
      Array.isArray(value) ? `${key}: [ ${value.join(', ')} ]` : toYaml({ [key]: value }).trim(),
    );
  }
  return lines.join('\n');
}
