import { expect, test } from 'vitest';
import { maskSecrets, maskText } from '../../scripts/lib/blackboard/secrets.ts';

const BODY = 'a1B2c3D4'.repeat(5);

test.each([
  ...['sk-ant-api03-', 'sk-proj-', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'AIza', 'sk_live_', 'npm_'].map(
    (prefix) => [`used ${prefix}${BODY} here`, 'used [masked] here'],
  ),
  [`AKIA${'Q7'.repeat(8)}`, '[masked]'],
  [`eyJ${BODY}.${BODY}.${BODY}`, '[masked]'],
  [`-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n-----END RSA PRIVATE KEY-----\nafter`, '[masked]\nafter'],
  ['postgres://app:hunter2@db/shop', 'postgres://app:[masked]@db/shop'],
  [`Authorization: Bearer ${BODY}`, 'Authorization: Bearer [masked]'],
  ['DB_PASSWORD=swordfish npm start', 'DB_PASSWORD=[masked] npm start'],
  [`AWS_SECRET_ACCESS_KEY = ${BODY}`, 'AWS_SECRET_ACCESS_KEY = [masked]'],
  ['{"api_key": "open sesame"}', '{"api_key": "[masked]"}'],
  [`/hook?token=${BODY}&page=2`, '/hook?token=[masked]&page=2'],
])('masks %s', (text, masked) => {
  expect(maskText(text)).toBe(masked);
  expect(maskText(masked)).toBe(masked);
});

test.each([
  'const token = readToken(request);',
  'password: string;',
  'const apiKey = process.env.API_KEY;',
  'if (token === previous) return;',
  "Unexpected token: 'export'",
  'the task-queue-and-its-long-name uses bearer authentication',
  `commit ${'3f2a'.repeat(10)}`,
])('leaves %s', (text) => expect(maskText(text)).toBe(text));

test('masks at any depth, and by the name of a field', () => {
  expect(maskSecrets({ tried: [{ password: 'abc', log: `ghp_${BODY}` }], tokens: 12 })).toEqual({
    tried: [{ password: '[masked]', log: '[masked]' }],
    tokens: 12,
  });
});
