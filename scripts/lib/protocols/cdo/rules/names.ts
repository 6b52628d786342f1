import { once } from '../../../base/once.ts';
import { slug } from '../../../base/text.ts';
import type { Role } from '../record.ts';

export const ADVOCATE = 'devils-advocate';

/** A turn's own files have these names. */
const RESERVED = [ADVOCATE, 'synthesis'];
const MAX_NAME_LENGTH = 40;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;

/** A name that a model chose, made fit for a file and a step. */
export const keyOf = once((name: string): string => {
  const ascii = name.normalize('NFKD').replace(/[\p{M}'’]/gu, '');
  const key = slug(ascii.replace(/\P{ASCII}/gu, ' '), MAX_NAME_LENGTH) || 'agent';
  return WINDOWS_DEVICE.test(key) ? `${key}-agent` : key;
});

export function withUniqueKeys(roles: readonly Role[]): Role[] {
  const taken = new Set(RESERVED);
  return roles.map((role) => {
    const key = keyOf(role.name);
    let name = key;
    for (let copy = 2; taken.has(name); copy++) name = `${key}-${copy}`;
    taken.add(name);
    return { ...role, name };
  });
}
