import { badInput, ConclaveError } from '../../../base/errors.ts';
import { asText } from '../../../base/files.ts';
import { columns } from '../../../base/terminal.ts';
import { type PlanFile, planRecord } from './file.ts';
import { changesBetween, describeChange, hashesOf, type Lock, type LockChange, lockOf } from './lock.ts';
import { type Plan, readPlan } from './read.ts';

export interface LockCheck {
  check: 'scope_hash' | 'boundary_hash' | 'record' | 'base' | 'paths';
  status: 'passed' | 'failed' | 'unchecked';
  detail: string;
}

export interface LockVerification {
  ok: boolean;
  /** As computed from the plan's text. */
  scope_hash: string;
  boundary_hash: string;
  checks: LockCheck[];
  /** Empty where the original is not known. */
  changes: LockChange[];
}

const MARKS = { passed: 'ok', failed: 'FAILED', unchecked: 'not checked' };

/** Holds a plan against its own hashes, and against the record if this machine has one. */
export async function verifyPlan(file: PlanFile): Promise<LockVerification> {
  const { plan, path } = file;
  if (!plan.head.scope_hash) {
    throw badInput(
      `${path} has no scope_hash in its front matter, so there is no lock to verify.`,
      '`conclave scope-hash amend PLAN --reason TEXT` locks it as it stands.',
    );
  }
  const lock = lockOf(plan);
  const recorded = planRecord(file)?.lock;
  const checks = [hashCheck('scope_hash', plan, 'The must-haves'), boundaryCheck(plan), recordCheck(recorded, lock)];
  const ok = checks.every(({ status }) => status !== 'failed');
  const original = ok ? lock : await originalLock(file);
  return { ok, ...hashesOf(lock), checks, changes: original ? changesBetween(original, lock) : [] };
}

/** The lock before it was edited: the record's, or else the last commit's if the plan still bears that one's hash. */
export async function originalLock(file: PlanFile): Promise<Lock | undefined> {
  const recorded = planRecord(file)?.lock;
  if (recorded || !file.project.git) return recorded;
  const committed = await committedPlan(file, 'HEAD');
  const lock = committed && lockOf(committed);
  return lock && hashesOf(lock).scope_hash === statedHash(file.plan.head.scope_hash) ? lock : undefined;
}

/** The plan as a commit holds it; undefined if it is not there, or was no plan yet. */
export async function committedPlan({ project, path }: PlanFile, commit: string): Promise<Plan | undefined> {
  // Most verifications need no git, and loading it would double their time.
  const { tryGit } = await import('../../../workspace/git.ts');
  try {
    const { code, stdoutBytes } = await tryGit(project.root, ['cat-file', 'blob', `${commit}:${path}`]);
    return code === 0 ? readPlan(asText(stdoutBytes), path) : undefined;
  } catch (error) {
    if (error instanceof ConclaveError) return undefined;
    throw error;
  }
}

export function verificationText({ checks, changes }: LockVerification, path: string): string {
  const broken = checks.some(({ check, status }) => status === 'failed' && check !== 'paths');
  const cure = 'Undo the edit or, if it is meant, confirm it with `conclave scope-hash amend PLAN --reason TEXT`.';
  return [
    `The lock of ${path} ${broken ? 'is broken' : 'holds'}.`,
    columns(
      checks.map(({ status, detail }) => [MARKS[status], detail]),
      { indent: '  ' },
    ),
    changes.map(describeChange).join('\n'),
    broken &&
      `${changes.length === 0 ? 'The original is not known here, so the change cannot be shown.\n' : ''}${cure}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function boundaryCheck(plan: Plan): LockCheck {
  const what = 'The exclusions, acceptance criteria and paths';
  if (plan.head.boundary_hash) return hashCheck('boundary_hash', plan, what);
  // Our own plans always have one, so there it was taken out.
  const status = plan.head.plan_format ? 'failed' : 'unchecked';
  return { check: 'boundary_hash', status, detail: `${what}: the plan has no boundary_hash.` };
}

function hashCheck(check: 'scope_hash' | 'boundary_hash', plan: Plan, what: string): LockCheck {
  const holds = statedHash(plan.head[check]) === hashesOf(lockOf(plan))[check];
  return { check, status: holds ? 'passed' : 'failed', detail: `${what} ${holds ? '' : 'do not '}match ${check}.` };
}

function recordCheck(recorded: Lock | undefined, lock: Lock): LockCheck {
  if (!recorded) {
    const detail = 'This machine has no record of the plan, so an edit with fresh hashes would not show here.';
    return { check: 'record', status: 'unchecked', detail };
  }
  return changesBetween(recorded, lock).length === 0
    ? { check: 'record', status: 'passed', detail: 'The lock is the one that was recorded when it was agreed.' }
    : { check: 'record', status: 'failed', detail: 'The lock is not the one that was recorded when it was agreed.' };
}

const statedHash = (written = ''): string => written.toLowerCase().replace(/^sha-?256:\s*/, '');
