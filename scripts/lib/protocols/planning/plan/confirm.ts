import { amendPlan, refuseUnsound } from './amend.ts';
import type { PlanFile } from './file.ts';
import { changesBetween, describeChange, hashesOf, type LockChange, lockOf } from './lock.ts';
import { originalLock, verifyPlan } from './verify.ts';

interface Outcome {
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
): Promise<Outcome> {
  const lock = lockOf(file.plan);
  const { scope_hash } = hashesOf(lock);
  if (file.plan.head.scope_hash && (await verifyPlan(file)).ok) {
    const text = `The lock of ${file.path} holds, so there is nothing to amend. Edit the plan first.`;
    return { ok: true, amended: false, scope_hash, changes: [], text };
  }
  refuseUnsound(file);
  const original = await originalLock(file);
  const changes = original ? changesBetween(original, lock) : [];
  const shown =
    changes.map(describeChange).join('\n') || ['It would lock, as they stand:', ...lock.must_haves].join('\n  ');
  const amended = await confirm(shown);
  if (amended) amendPlan(file, original, { reason });
  const ending = amended ? `Amended ${file.path}, and locked it again.` : 'Nothing was amended. --yes confirms this.';
  return { ok: amended, amended, scope_hash, changes, text: ending };
}
