import { expect, test } from 'vitest';
import { playHost } from '../support/scripted.ts';
import { example, finding, idsOf, LOOP, PROBLEM, player, proposal, SUITE, TEAM, TURNS } from './support.ts';

test.each([
  ['debug-loop', PROBLEM, LOOP],
  ['war-room', PROBLEM, TEAM],
  ['cdo', `debug ${PROBLEM}`, TURNS],
])('%s starts without --host, and goes on after its worker is killed in the gate', async (name, problem, script) => {
  const box = example();
  // The shell's parent is the run's worker.
  const lint = `test -e ${box.top}/killed || { touch ${box.top}/killed; kill -9 $PPID; }`;
  const killing = (step) => ({ ...finding(), ...proposal(step), checks: { suite: SUITE, lint } });
  const play = player({ ...script, 'investigate-1/investigator': killing, '/reproducer': killing });
  const run = await playHost(box, [name, problem], play);

  expect([box.exists('../killed'), run.json.outcome]).toEqual([true, 'fixed']);
  expect(idsOf(run)).toEqual([...new Set(idsOf(run))]);
});
