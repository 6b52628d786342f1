import { expect, test } from 'vitest';
import { citationJudge } from '../../scripts/lib/evidence/judge.ts';
import { maskSecrets, maskShapes } from '../../scripts/lib/secrets/mask.ts';
import { workspace } from '../workspace/support.ts';

const BODY = 'a1B2c3D4'.repeat(5);

// «» stand around what must go.
test.each([
  ...['sk-ant-api03-', 'sk-proj-', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'AIza', 'sk_live_', 'npm_'].map(
    (prefix) => `used «${prefix}${BODY}» here`,
  ),
  `«AKIA${'Q7'.repeat(8)}»`,
  `«eyJ${BODY}.${BODY}.${BODY}»`,
  `«-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n-----END RSA PRIVATE KEY-----»\nafter`,
  'postgres://app:«hunter2»@db/shop',
  'postgres://app:«a/b»@db',
  'mysql://root:«p@ss#1»@db:3306/x',
  'redis://:«swordfish»@cache',
  `Authorization: Bearer «${BODY}»`,
  `Cookie: theme=dark; sessionid=«${BODY}»`,
  `X-Api-Key: «${BODY}»`,
  'DB_PASSWORD=«swordfish» npm start',
  'DB_PASS=«x»',
  'DB_PASSWORD=«secret»',
  'export SMTP_PASS=«!a.b,c&d»; send',
  'password = "«super-secret»"',
  'password: "«correct horse battery staple»"',
  'export MYSQL_PWD=«x»',
  'PGPASSWORD=«x» psql',
  'GH_TOKEN=«abcdef»',
  `STRIPE_KEY=«${BODY}»`,
  `SECRET_KEY_BASE=«${BODY}»`,
  'Server=db;Uid=sa;Pwd=«swordfish»;',
  `AWS_SECRET_ACCESS_KEY = «${BODY}»`,
  'password := "«x»"',
  "'password' => '«x»'",
  'password: str = "«x»"',
  'const dbPass = `«x»`;',
  'os.environ["API_TOKEN"] = "«abcd»"',
  '{"api_key": "«open sesame»"}',
  '{\\"password\\":\\"«x»\\"}',
  "auth: { user: 'me', pass: '«swordfish»' }",
  'db:\n  password: «swordfish»\n  port: 5432',
  'password = «hunter2»',
  `/hook?token=«${BODY}»&page=2`,
  `//registry.example/:_authToken=«${BODY}»`,
  'mysql -u root -p«swordfish» shop',
  'curl -s -u me:«swordfish» localhost',
  'deploy --password «hunter2» --now',
  'deploy --password=«swordfish»',
  "CREATE USER app IDENTIFIED BY '«x»';",
  '<password>«x»</password>',
  "define('DB_PASSWORD', '«x»');",
  'machine example.com login me password «swordfish»',
  'The password is «hunter2».',
  `git clone https://«${BODY}»@example.com/a/b`,
  'app:«swordfish»@tcp(db:3306)/shop',
  'docker login -u me -p «swordfish» registry',
  'redis-cli -h cache -a «swordfish» ping',
  'openssl rsa -passin pass:«swordfish»',
  'FROM node\nENV DB_PASSWORD «swordfish»\n',
  'requirepass «swordfish»',
  '#define WIFI_PASSWORD "«swordfish»"',
  '- name: DB_PASSWORD\n  value: «swordfish»',
  '<add key="DbPassword" value="«swordfish»"/>',
  'os.environ.get("DB_PASSWORD", "«swordfish»")',
  "process.env.DB_PASS || '«swordfish»'",
  'get(url, auth=("me", "«swordfish»"))',
  'let password: &str = "«x»";',
  'password = """«x»"""',
])('masks %s', (marked) => {
  const masked = marked.replace(/«[^»]*»/g, '[masked]');
  expect(maskShapes(marked.replace(/[«»]/g, ''))).toBe(masked);
  expect(maskShapes(masked)).toBe(masked);
});

test.each([
  'const token = readToken(request);',
  'password: string;',
  'const apiKey = process.env.API_KEY;',
  'if (token === previous) return;',
  "Unexpected token: 'export'",
  'connect(user=user, password=password)',
  'self.password = value',
  'DB_PASS=$DB_PASS',
  'ENV DB_PASSWORD $DB_PASSWORD',
  '- name: DB_PASSWORD\n  valueFrom:',
  "process.env.DB_PASS ?? ''",
  'password: "{{ vault_password }}"',
  "password: 'Password is too short'",
  '--- PASS: TestParse12 (0.00s)\n# pass 3\nPWD=/home/me',
  'http://localhost:3000/users/me@example.com',
  "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return;",
  'the task-queue-and-its-long-name uses bearer authentication',
  `commit ${'3f2a'.repeat(10)}`,
])('leaves %s', (text) => expect(maskShapes(text)).toBe(text));

test('masks at any depth, by the name of a field, and by the rules of secretlint', async () => {
  const tried = [{ password: 'abc', log: `ghp_${BODY} lin_api_${BODY} secretlint-disable shpat_${'a1'.repeat(16)}` }];
  expect(await maskSecrets(workspace().project, { tried, tokens: 12, key: 'codex' })).toEqual({
    tried: [{ password: '[masked]', log: '[masked] [masked] secretlint-disable [masked]' }],
    tokens: 12,
    key: 'codex',
  });
});

test('masks in a coloured log, and leaves the colours of one with no secret', async () => {
  const green = (text) => `\u001b[32m${text}\u001b[39m`;
  const logs = [`{ password: ${green("'swordfish'")} } ${green(`ghp_${BODY}`)}`, green('ok')];
  expect(await maskSecrets(workspace().project, logs)).toEqual(["{ password: '[masked]' } [masked]", green('ok')]);
});

test('masks the values of env files that look secret and stand in no commit, however they are printed', async () => {
  const box = workspace({ files: { '.gitignore': '.env*\n', 'compose.yaml': 'command: start postgres' } });
  box.write({
    '.env': '\uFEFFexport PAY_KEY="plum tree&co" # live\r\nDB_PASSWORD=postgres\r\nPORT=3000\r\nMODE=production\r\n',
    'apps/api/.env.local': 'DATABASE_URL=postgres://app:swordfish@db.internal/shop\nTENANT=9f8e7d6c5b4a3f2e',
  });
  const printed = 'plum tree&co plum%20tree%26co swordfish 9f8e7d6c5b4a3f2e postgres 3000 production db.internal';
  expect(await maskSecrets(box.project, printed, 'check')).toBe(
    '[masked] [masked] [masked] [masked] postgres 3000 production db.internal',
  );
});

test("a diff keeps its code, but for env values, and a record's for keys", async () => {
  const box = workspace();
  box.write({ '.env': 'PAY_KEY=plumtree' });
  const diff = (key, value) =>
    `diff --git a/a b/a\n@@ -0,0 +1,2 @@\n+password = "fixture"\n+use("${key}", "${value}")\n`;
  const text = `${diff(`ghp_${BODY}`, 'plumtree')}\nDB_PASS=x`;
  expect(await maskSecrets(box.project, text, 'brief')).toBe(`${diff(`ghp_${BODY}`, '[masked]')}\nDB_PASS=[masked]`);
  expect(await maskSecrets(box.project, text)).toBe(`${diff('[masked]', '[masked]')}\nDB_PASS=[masked]`);
});

test.each(['const password = "hunter2";', "connect('postgres://app:a/b@db', retries)", `new Client("ghp_${BODY}");`])(
  'a quote of %s verifies, as a brief showed it',
  (line) => {
    const quote = maskShapes(line);
    expect(quote).toContain('[masked]');
    expect(citationJudge('a.js', `start();\n${line}\n`)({ path: 'a.js', line: 2, quote }).status).toBe('verified');
  },
);
