// Holds a real diff against a plan.
import { badInput } from '../../../base/errors.ts';
import { plural } from '../../../base/text.ts';
import { captureTree, changedPaths, mergeBase, resolveRevision } from '../../../workspace/trees.ts';
import { isWorkflowFile, type PlanFile } from './file.ts';
import { changesBetween, type LockChange, lockOf } from './lock.ts';
import { planAllows } from './paths.ts';
import { committedPlan, type LockCheck, type LockVerification, verificationText, verifyPlan } from './verify.ts';

interface ScopeCheck extends LockVerification {
  base: string;
  changed: string[];
  outside: string[];
}

/** Compares the working tree with HEAD, or with where HEAD parted from `revision`. */
export async function checkScope(file: PlanFile, revision?: string): Promise<ScopeCheck> {
  const { project, plan, path } = file;
  const verification = await verifyPlan(file);
  if (plan.paths.length === 0) {
    throw badInput(
      `${path} names no paths, so no diff can be held against it.`,
      'List them under `**Allowed Paths:**` in its Scope Lock.',
    );
  }
  const base = await (revision ? mergeBase(project, revision) : resolveRevision(project, 'HEAD'));
  const changes = await changedPaths(project, base.tree, await captureTree(project));
  const changed = changes.map((change) => change.path).filter((each) => !isWorkflowFile(file, each));
  const allowed = planAllows(plan);
  const outside = changed.filter((each) => !allowed(each));
  const since = await baseCheck(file, base.commit);
  const checks = [...verification.checks, since.check, pathsCheck(changed, outside, base.commit)];
  return {
    ...verification,
    ok: checks.every(({ status }) => status !== 'failed'),
    checks,
    changes: verification.changes.length > 0 ? verification.changes : since.changes,
    base: base.commit,
    changed,
    outside,
  };
}

export function scopeText(found: ScopeCheck, path: string): string {
  const lock = verificationText(found, path);
  if (found.outside.length === 0) return lock;
  const files = found.outside.map((file) => `  ${file}`).join('\n');
  const cure = 'Revert these, or add them to its Allowed Paths and run `conclave scope-hash amend PLAN --reason TEXT`.';
  return `The change goes outside the plan:\n${files}\n${cure}\n\n${lock}`;
}

/** In a fresh clone the base's copy of the plan is the only witness to what was agreed. */
async function baseCheck(file: PlanFile, commit: string): Promise<{ check: LockCheck; changes: LockChange[] }> {
  const before = await committedPlan(file, commit);
  const changes = before ? changesBetween(lockOf(before), lockOf(file.plan)) : [];
  const found = (status: LockCheck['status'], detail: string) => ({
    check: { check: 'base' as const, status, detail },
    changes,
  });
  if (!before) return found('unchecked', 'The base does not hold the plan, so its lock cannot be compared with that.');
  if (changes.length === 0) return found('passed', 'The lock is the same as in the base.');
  if (file.plan.head.run && file.plan.head.run !== before.head.run)
    return found('unchecked', 'The feature was planned anew since the base. Review the changes below.');
  return file.plan.amendments > before.amendments
    ? found('passed', 'The lock was amended since the base. Review the changes below.')
    : found('failed', 'The lock has changed since the base, and the plan records no amendment.');
}

function pathsCheck(changed: readonly string[], outside: readonly string[], commit: string): LockCheck {
  const detail = `${plural(changed.length, 'file')} changed since ${commit.slice(0, 12)}, ${outside.length || 'none'} outside the plan's paths.`;
  return { check: 'paths', status: outside.length > 0 ? 'failed' : 'passed', detail };
}
