// tests/samples/formats/N holds what release N stored. Never edit a sample: a new format gets a folder of its own.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { folderKey, installRoot } from '../scripts/lib/base/places.mjs';
import { shop } from './planning/support.ts';
import { PAY, payments } from './review/support.ts';

const [COUNCIL, PLANNING, UNFINISHED] = glob
  .sync('*', { cwd: join(installRoot, 'tests/samples/formats/1/state/runs'), onlyDirectories: true })
  .sort();

/** A project and a user with the sample's files in their places. */
function restore(version) {
  const box = shop();
  const key = folderKey(box.root);
  const places = {
    store: '.conclave',
    plans: '.claude/plans',
    config: join(box.home, '.config/conclave'),
    state: join(box.home, '.local/state/conclave/projects', key),
  };
  for (const [name, place] of Object.entries(places)) {
    const cwd = join(installRoot, 'tests/samples/formats', version, name);
    for (const file of glob.sync('**', { cwd })) {
      const text = readFileSync(join(cwd, file), 'utf8');
      box.write({ [join(place, file)]: text.replaceAll('@TOP@', box.top).replaceAll('@KEY@', key) });
    }
  }
  return async (...args) => {
    const { json, stderr } = await box.conclave([...args, '--json']);
    expect(stderr).toBe('');
    return json;
  };
}

describe('what the first release stored', () => {
  const conclave = restore('1');

  test('finished runs give their result, report, decision record and transcript', async () => {
    expect(await conclave('next', COUNCIL)).toMatchObject({ status: 'done', synthesized: { choice: 'cents' } });
    expect((await conclave('report', PLANNING)).report.subject).toContain('coupon');
    expect(basename((await conclave('report', COUNCIL, '--adr')).adr)).toMatch(/^0001-/);
    expect((await conclave('transcript', COUNCIL)).entries).toHaveLength(3);
  });

  test('an unfinished journal can be read and cancelled', async () => {
    expect(await conclave('status', UNFINISHED)).toMatchObject({ status: 'waiting', steps: [{ id: 'frame/confirm' }] });
    expect((await conclave('cancel', UNFINISHED)).status).toBe('cancelled');
  });

  test('the blackboard and the events are whole', async () => {
    expect((await conclave('blackboard', 'list')).experiences).toHaveLength(5);
    expect((await conclave('blackboard', 'show', 'pool-2')).experience.own_field).toBe(2);
    expect((await conclave('blackboard', 'context')).active_constraints).toEqual(['No new services']);
    expect((await conclave('blackboard', 'patterns')).recurring_issues).toMatchObject([{ support: 3 }, { support: 3 }]);
    expect((await conclave('blackboard', 'seats')).seats[0]).toMatchObject({ seat: 'a', backed_held: 1 });
    expect((await conclave('dashboard', '--since', 'all')).period.plans.approved).toBe(1);
  });

  test('the plan verifies against its record, and the proof opens', async () => {
    const { checks } = await conclave('scope-hash', 'verify', '.claude/plans/coupons.md');
    expect(checks.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed']);
    expect((await conclave('prove', '--check')).proof.verdict).toBe('proven');
  });

  test('the settings and the seats are read', async () => {
    const { checks } = await conclave('doctor');
    expect(checks.find(({ check }) => check === 'config').status).toBe('ok');
    expect((await conclave('detect-clis')).unusable.map(({ cli }) => cli)).toEqual(['a', 'b']);
  });
});

test('the first format of a ledger keeps what was read, a dismissal, and the test that closes a finding', async () => {
  const { box, review, push } = payments();
  const ledger = join(box.top, 'ledger.json');
  box.write({ [ledger]: readFileSync(join(installRoot, 'tests/samples/formats/1/ledger.json'), 'utf8') });
  const again = () => review('--no-sandbox', '--ledger', ledger);
  const dismissed = [{ id: 'F2', reason: 'No order is free' }];
  expect(await again()).toMatchObject({
    findings: [{ id: 'F1', proof: 'reproduced' }],
    dismissed,
    usage: { calls: 0 },
  });
  push({ 'src/pay.js': PAY.fixed });
  expect(await again()).toMatchObject({ outcome: 'clean', fixed: [{ id: 'F1' }], dismissed });
});
