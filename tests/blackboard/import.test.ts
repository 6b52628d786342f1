import { expect, test } from 'vitest';
import { board } from './support.ts';

const FOREIGN = Object.fromEntries(
  Object.entries({
    'context.json': {
      current_task: { description: 'Speed up search', status: 'in_progress' },
      recent_decisions: ['Keep SQLite', { summary: 'Drop the ORM', why: 'Slow' }],
      active_constraints: ['Node 20', { text: 'No new services', owner: 'ops' }],
      session_metadata: { skills_invoked: ['debug'], messages_count: 4 },
      user_preferences: { style: 'terse' },
    },
    'patterns.json': { recurring_issues: [{ symptom: 'Stale cache', seen: 4 }], user_behavior: ['Works late'] },
    'experiences/index.json': { entries: [{ id: 'exp-1', file: 'cache.json', task_type: 'bug', tags: ['cache'] }] },
    'experiences/cache.json': {
      description: 'Cache never expires',
      timestamp: '2025-03-04T10:00:00Z',
      lessons: ['TTL'],
    },
    'experiences/list.json': [],
  }).map(([name, value]) => [`old/${name}`, JSON.stringify(value)]),
);

const NOTE = `---\r\nTags: [deploy, DNS]\r\nseverity: high\r\n---\r\n# Deploys hang\r\n
## Symptoms\r\nThe health check times out.\r\n\`\`\`sh\r\n# Fix later\r\n\`\`\`\r\n## Root Cause\r\nA stale resolver.\r\n`;

test('a feed-the-machine folder comes in whole, once', async () => {
  const box = board({ files: FOREIGN });
  await box.run(['constraint', 'add', 'Node 20']);
  expect((await box.run(['import', 'old'])).stderr).toContain('list.json');
  expect((await box.json('import', 'old')).recorded).toMatchObject([{ id: 'exp-1', status: 'unchanged' }]);
  expect((await box.json('show', 'exp-1')).experience).toMatchObject({
    task_type: 'bug',
    task_description: 'Cache never expires',
    tags: ['cache'],
    lessons: ['TTL'],
    recorded_at: '2025-03-04T10:00:00.000Z',
  });
  expect(await box.json('context')).toMatchObject({
    current_task: { status: 'in_progress' },
    recent_decisions: [{ decision: 'Keep SQLite' }, { decision: 'Drop the ORM', why: 'Slow' }],
    active_constraints: ['Node 20', { constraint: 'No new services', owner: 'ops' }],
    session_metadata: { skills_invoked: ['debug'], messages_count: 4 },
    user_preferences: { style: 'terse' },
  });
  expect(JSON.parse(box.read('.conclave/blackboard/patterns.json'))).toMatchObject({
    recurring_issues: [{ description: 'Stale cache', seen: 4, imported: true }],
    user_behavior: ['Works late'],
  });
});

test('Markdown notes become bugs, and an edited note replaces its own', async () => {
  const box = board({
    files: { 'notes/2025/2025-06-01-dns.md': NOTE, 'notes/README.md': '# About', 'notes/bad.md': '---js\n1\n---\n' },
  });
  const { recorded, skipped } = await box.json('import', 'notes');
  expect(skipped).toEqual([expect.stringContaining('bad.md')]);
  expect((await box.json('show', recorded[0].id)).experience).toMatchObject({
    task_type: 'bug',
    task_description: 'Deploys hang',
    symptom: 'The health check times out.\n```sh\n# Fix later\n```',
    root_cause: 'A stale resolver.',
    tags: ['deploy', 'dns'],
    severity: 'high',
    recorded_at: '2025-06-01T00:00:00.000Z',
  });
  box.write({ 'notes/2025/2025-06-01-dns.md': `${NOTE}More.` });
  expect((await box.json('import', 'notes/2025/2025-06-01-dns.md')).recorded).toMatchObject([
    { id: recorded[0].id, status: 'replaced' },
  ]);
});

test('a folder with nothing to import is bad input', async () => {
  expect(await board().run(['import', '.'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Nothing in .'),
  });
});
