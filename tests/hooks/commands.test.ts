import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '../../hooks/lib/permissions/decide.mjs';
import { ALLOWED, GUARDED, readUsage } from '../../hooks/lib/permissions/list.mjs';
import { plainWords } from '../../hooks/lib/permissions/shell.mjs';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';
import { shellWord } from '../../scripts/lib/base/text.ts';
import { helpOf } from '../plugin/help.ts';
import { sandbox } from '../support/sandbox.ts';

const box = sandbox({ files: { 'src/db.ts': '', 'scripts/apply.ts': '', 'scripts/conclave.txt': '', 'old.html': '' } });
box.write({ '../secret.md': '', '../other/scripts/conclave.mjs': '' });
symlinkSync(box.top, box.path('out'));
symlinkSync(box.path('../nowhere.sarif'), box.path('dangling.sarif'));

/** `@` stands for the launcher, and ROOT for its checkout. */
async function ruling(written, fields) {
  const command = written.replaceAll(/@(?= |$)/g, `node "${launcherPath}"`).replaceAll('ROOT', installRoot);
  const output = await decide({ cwd: box.root, tool_name: 'Bash', tool_input: { command }, ...fields });
  return output?.hookSpecificOutput.permissionDecision;
}

test.each([
  '@ status',
  `node ${shellWord(launcherPath)} next last --reply frame/confirm 'go; rm -rf $HOME'`,
  `@ council 'Isn'\\''t "approve" risky?' --host --option=A --option "B \\"b\\"" --entry src/db.ts:12 --json\n`,
  `@ council - --host \\\n  --option A --option B <<'EOF'\n{"a": "$(id)"} \`id\`\nconclave apply it\nEOF`,
  '@ council --diff --host',
  `@ review main --host --intent 'Retry jobs' --exclude '*.snap'`,
  '@ council --diff HEAD~1 --sarif findings.sarif',
  '@ council --file ./src/../question.md',
  `@ next last --answer a - b src/db.ts <<"END"\nEOF\nEND\n`,
  `@ planning 'add /api/users to src/db.ts --lite' --host`,
  '@ planning coupons --revise --host',
  '@ next last --reply revision-1/confirm keep',
  '@ blackboard search timeout --limit 3',
])('allows %s', async (command) => {
  expect(await ruling(command)).toBe('allow');
});

test.each([
  ...['; id', ' && id', ' || id', ' | id', ' & id', '\nid', ' > out', ' 2>&1', ' < in', ' # x', '\r'].map(
    (tail) => `@ status${tail}`,
  ),
  ...['$(id)', '`id`', '"$(id)"', '"`id`"', '$HOME', '<(id)', '*', '{a,b}', '~', 'a=~', '=id', "$'a'", "'open"].map(
    (word) => `@ status ${word}`,
  ),
  '@ council - <<EOF\n$(id)\nEOF',
  "@ council - <<'EOF'\nA\nEOF\nid\nEOF",
  "@ council - <<'EOF' ; id\nA\nEOF",
  "@ council - <<'EOF'\nnever closed",
  'NODE_OPTIONS=--require=x @ status',
  'cd .. && @ status',
  'node --require ./x.js ROOT/scripts/conclave.mjs status',
  './node ROOT/scripts/conclave.mjs status',
  'node ../other/scripts/conclave.mjs status',
  'conclave status',
  '@ blackboard import notes.md',
  'npm test',
  'git apply fix.patch',
  'git commit -m "conclave: apply the fix"',
  'cd conclave && git clean -n',
  'npx tsx scripts/apply.ts',
  'cat ROOT/scripts/apply.ts',
])("leaves %s to the user's rules", async (command) => {
  expect(await ruling(command)).toBeUndefined();
});

test.each([
  ...['../secret.md', '/etc/hosts', 'out/secret.md', 'out/../x', "'~/x'"].map((path) => `@ council --file ${path}`),
  '@ council --file=../secret.md',
  '@ council Q --entry /etc',
  '@ next last --answer a src/db.ts b ../secret.md',
  '@ consensus --json ../secret.md',
  `@ planning 'follow ../secret.md'`,
  ...['src/db.ts', 'old.html', 'dangling.sarif', '../new.sarif'].map((path) => `@ council --diff --sarif ${path}`),
  '@ scope-hash check --base --base ../secret.md',
  '@ status -C ..',
  '@ council --worker last',
  `@ approve last 'npm test'`,
  '@ apply last',
  '@ prove --repro true',
  '@ clean',
  '@ blackboard --json forget e1',
  '@ scope-hash amend plan.md',
  '@ next last --reply revision/confirm amend',
  `@ next last --reply a keep --reply=rev'ision-2/confirm' AMEND`,
  '@ next last --answer revision-1/confirm keep',
  'conclave next last --reply $STEP amend',
  '@ debug-loop bug --headless',
  'conclave war-room bug --headless',
  'CI=1 @ cdo "debug bug" --headless && echo done',
  ...[`"approve"`, `ap'pr'ove`, 'a\\pprove', "$'approve'", '$C', '$(echo x)', 'appr{o,}ve', '\\\n approve'].map(
    (word) => `@ ${word} last x`,
  ),
  '@ status && @ apply last',
  'X=1 @ apply last',
  'L=ROOT/scripts/conclave.mjs; node $L apply last',
  'echo x | xargs @',
  `bash -c 'conclave apply last'`,
  '/usr/local/bin/conclave prove --repro x',
  'npx -y conclave@latest apply last',
  'npm exec conclave -- apply last',
  'node "C:\\my plugins\\scripts\\conclave.mjs" apply last',
  'npx tsx "ROOT/scripts/prove.ts" --repro x',
  'cd ROOT && node --import tsx scripts/approve.ts last x',
])('asks about %s', async (command) => {
  expect(await ruling(command)).toBe('ask');
});

test("allows nothing to a run's own subagent, outside the sandbox or in another shell", async () => {
  const command = `node "${launcherPath}" next last`;
  expect(await ruling('@ next last', { agent_type: 'conclave:fixer' })).toBeUndefined();
  expect(await ruling('', { tool_input: { command, dangerouslyDisableSandbox: true } })).toBeUndefined();
  expect(await ruling('@ next last', { tool_name: 'PowerShell' })).toBeUndefined();
});

test('whatever is read as plain words, bash reads as the same words', () => {
  const unit = fc.constantFrom(...`aaab  ''""\\\\$~=:-/*#;é\n`);
  const texts = fc.sample(fc.string({ unit, maxLength: 9 }), 6000).filter((text) => plainWords(`show ${text}`));
  const script = ['show() { printf "%s\\1" show "$@"; printf "\\2"; }', ...texts.map((text) => `show ${text}`)].join(
    '\n',
  );

  const read = execFileSync('bash', { input: script, cwd: box.root, encoding: 'utf8' }).split('\x02').slice(0, -1);

  expect(texts.length).toBeGreaterThan(500);
  expect(read.map((line) => line.split('\x01').slice(0, -1))).toEqual(texts.map((text) => plainWords(`show ${text}`)));
});

describe('the lists agree with --help', () => {
  test.each(Object.entries(ALLOWED))('%s', async (name, usage) => {
    const { flags } = await helpOf(name);
    for (const [flag, kinds] of [...readUsage(usage)].slice(1)) {
      expect(flags, `${name} ${flag}`).toHaveProperty([flag]);
      const value = flags[flag];
      expect([kinds.length > 0, kinds.includes('...')], flag).toEqual([value !== '', value.includes('...')]);
      if (/file|path|dir|folder/.test(value)) expect(kinds.join(), flag).toMatch(/PATH|OUTPUT/);
    }
  });

  test.each(Object.keys(GUARDED))('%s is guarded', async (name) => {
    expect((await helpOf(name)).usage).toContain(`conclave ${name}`);
    expect(ALLOWED).not.toHaveProperty([name]);
  });
});
