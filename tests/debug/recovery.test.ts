import { expect, test } from 'vitest';
import { playHost } from '../support/scripted.ts';
import { example, finding, LOOP, PROBLEM, player, proposal, SUITE, TEAM, TURNS } from './support.ts';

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
  await expect(playHost(box, [name, problem], play)).rejects.toThrow('worker was stopped');

  const resumed = await playHost(box, ['next', 'last'], play);
  expect([resumed.json.outcome, ...resumed.steps.map(({ role }) => role)]).toEqual(['fixed', 'critic']);
});
