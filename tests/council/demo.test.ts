import { expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { sandbox } from '../support/sandbox.ts';

test("the demo says that it replays, and of a real model's citations rejects only the falsified one", async () => {
  const { code, stdout, stderr } = await sandbox().exec('npm', ['run', 'demo'], { cwd: installRoot });
  expect(code).toBe(0);
  expect(stdout).toContain('This is a replay');
  expect(stderr).toMatch(
    /Round 1: 2 for Postgres, 1 for SQLite.*\n[\s\S]*Round 2: 3 for Postgres. Replay: architect moved/,
  );
  expect(stderr).not.toContain('try 2');
  const statuses = stdout.split('## Answers')[1].match(/(?<=^- `[^`]+` )[a-z ]+/gm);
  expect(statuses.filter((status) => status !== 'verified')).toEqual(['not found']);
  expect(statuses.length).toBeGreaterThan(50);
});

test("npm start holds a council on the caller's folder", async () => {
  const box = sandbox();
  const { code, stdout } = await box.exec('npm', ['start', '--prefix', installRoot, '--', 'Why?']);
  expect([code, box.exists('.conclave/runs')]).toEqual([3, true]);
  expect(stdout).toContain('No agent CLI was found');
});
