import { expect, test } from 'vitest';
import { steadyText } from '../support/report.ts';
import { playHost } from '../support/scripted.ts';
import { example, LOOP, PROBLEM, player, runFile, TEAM, TURNS } from './support.ts';

test.each([
  ['debug-loop', [PROBLEM], LOOP],
  ['war-room', [PROBLEM, '--no-seats'], TEAM],
  ['cdo', [`debug ${PROBLEM}`], TURNS],
])('the report of %s', async (name, args, script) => {
  const box = example();
  const run = await playHost(box, [name, ...args, '--host'], player(script));
  // The appendix holds what Node printed, which differs between its versions.
  const [report] = runFile(box, run, 'report.md').split('\n## Proof');
  await expect(steadyText(report)).toMatchFileSnapshot(`golden/${name}.md`);
});
