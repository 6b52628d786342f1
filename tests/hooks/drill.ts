// A copy of the plugin with one more protocol, which starts subagents in the ways that the real ones do not always.
import { join } from 'node:path';
import { copyPlugin } from '../plugin/copy.ts';

const COMMAND = `
import { command } from './lib/cli/command.ts';
import { protocolMain, startRun } from './lib/cli/runs.ts';
import { action, agent, all, budget } from './lib/run/flow.ts';
import { snapshot } from './lib/run/steps.ts';
import { createWorktree } from './lib/workspace/worktrees.ts';

const drill = {
  name: 'drill',
  version: 1,
  phases: ['drill'],
  *flow(waves) {
    yield* budget('drill/budget', 20);
    const { tree } = yield* snapshot('drill/snapshot');
    const { folder } = yield* action('drill/worktree', ({ project, run }) =>
      createWorktree(project, { holder: run, name: 'work', tree }));
    const answers = {};
    const ask = function* ([name, continues]) {
      const spec = { role: 'worker', task: 'drill', workspace: { access: 'edit', folder }, continues, answer: { read: (value) => ({ value }) } };
      const outcome = yield* agent('drill/' + name, spec);
      answers[name] = outcome.ok ? outcome.value : 'failed: ' + outcome.reason;
    };
    for (const wave of waves) yield* all(wave.split(',').map((step) => ask(step.split(':'))));
    const verdict = { headline: 'Done', tone: 'good', blocks: [] };
    return { result: { answers }, outcome: 'done', report: { kind: 'Drill', subject: 'Drill', verdict, sections: [] } };
  },
};
protocolMain(
  command('drill', 'Drill.').argument('<waves...>')
    .action((input, flags) => startRun(drill, { command: 'drill', subject: 'Drill', input, flags })),
  [drill],
);`;

const WORKER = `---
name: worker
description: Works.
tools: Read, Write, Edit, Grep, Glob
tier: execution
maxTurns: 8
---
Work.`;

/** `drill a,b c:drill/a` starts a and b together, then continues a's subagent for c. */
export function drillPlugin(box) {
  const plugin = copyPlugin(box, { name: 'my plugins/conclave' });
  const files = { 'scripts/drill.ts': COMMAND, 'agents/worker.md': WORKER, 'briefs/drill.md': 'Drill.' };
  box.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [join(plugin, path), text])));
  return plugin;
}
