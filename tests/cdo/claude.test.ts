import { expect, test } from 'vitest';
import { claudeHost } from '../support/claude-host.ts';
import { sandbox } from '../support/sandbox.ts';
import { FILES, synthesis, team } from './team.ts';

test('/cdo think runs to FINAL.md in the real Claude Code, with no permission prompt', async () => {
  const box = sandbox({ files: FILES });
  const host = await claudeHost(box, {
    prompt: '/cdo think Which store?',
    start: "cdo - --host <<'EOF'\nthink Which store?\nEOF",
    play: team({ synthesis: synthesis({ agreeing: ['pragmatist', 'architect', 'skeptic'] }) }),
  });
  expect(new Set(host.steps.map(({ role }) => role))).toEqual(
    new Set(['thinker', 'synthesizer', 'advocate', 'author', 'judge']),
  );
  expect(host.prompts).toEqual([]);
  expect(host.text).toContain('Move the queue to SQLite');
  expect(box.read(`.conclave/runs/${host.run}/FINAL.md`)).toContain('survived this check');
}, 180_000);
