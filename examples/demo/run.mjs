// `npm run demo`: a real fix on examples/invoice and a real council on examples/queue, with stand-ins for the models.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { installRoot, launcherPath } from '../../scripts/lib/base/places.mjs';

const CENT_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/invoice.js';

test('keeps the last cent', () => assert.equal(total(['19.99', '5.00']), '24.99'));
`;

// The projects and the home are the demo's own, so that your settings do not count and nothing of yours is changed.
const folder = mkdtempSync(join(tmpdir(), 'conclave-demo-'));
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT|CONCLAVE)_/.test(name))),
  HOME: folder,
  USERPROFILE: folder,
  // A version manager's shim may need your own HOME.
  PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  XDG_CONFIG_HOME: join(folder, 'config'),
  XDG_STATE_HOME: join(folder, 'state'),
  XDG_CACHE_HOME: join(folder, 'cache'),
  GIT_CONFIG_GLOBAL: join(folder, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  npm_config_logs_max: '0',
  npm_config_update_notifier: 'false',
};
write(env.GIT_CONFIG_GLOBAL, '[user]\nname = Demo\nemail = demo@example.com\n');
process.once('exit', () => rmSync(env.XDG_CACHE_HOME, { recursive: true, force: true }));

console.log('No model is called: the answers are scripted or replayed. The checks are live.');
showFix();
showCouncil();

function showFix() {
  addSeat('scripted', {
    vendor: 'a local script',
    args: [],
    edit_args: [join(installRoot, 'examples/demo/fixer.mjs')],
  });
  const project = copyExample('invoice', { 'test/cent.test.js': CENT_TEST });
  console.log(`
1. A fix. A script plays the model. Its first patch passes the bug's test but breaks refunds, so code must refuse it,
   and prove the second. The script edits only a copy of examples/invoice, so this run does without the sandbox.`);
  const args = ['fix', 'An invoice is a cent short', '--repro', 'node test/cent.test.js'];
  console.log(conclave(project, [...args, '--seats', 'scripted', '--no-sandbox']).trimEnd());
}

function showCouncil() {
  const script = join(installRoot, 'examples/demo/councillor.mjs');
  addSeat('replay', { display_name: 'Replay', vendor: 'recorded', args: [script] });
  const project = copyExample('queue');
  console.log(`
2. A council. The answers were recorded from one Claude model under three personas.
   We then put in one invented citation, which code must catch.`);
  const args = ['council', 'Which store suits the queue?', '--option', 'SQLite', '--option', 'Postgres'];
  const report = conclave(project, [...args, '--seats', 'replay']);
  const page = join(folder, 'council.html');
  run(project, process.execPath, [launcherPath, 'report', 'last', '--html', page]);

  const [headline] = report.split('\n');
  const [caught] = /^## Caught by the checks\n\n(?:.+\n)+/m.exec(report) ?? [''];
  console.log(`${headline}\n\n${caught}
The council's whole report: ${page}
To try it on your own code: docs/getting-started.md`);
}

/** Shows the command and its progress, and returns its report. */
function conclave(project, args) {
  console.log(`\n$ conclave ${args.map((arg) => (arg.includes(' ') ? `'${arg}'` : arg)).join(' ')}`);
  return run(project, process.execPath, [launcherPath, ...args]);
}

function run(cwd, program, args) {
  const options = { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  const { status, stdout, error } = spawnSync(program, args, options);
  if (status === 0) return stdout;
  console.error(error ? `The demo could not start ${program}: ${error.message}` : stdout);
  process.exit(status ?? 1);
}

function copyExample(name, files = {}) {
  const project = join(folder, name);
  cpSync(join(installRoot, 'examples', name), project, { recursive: true });
  for (const [path, content] of Object.entries(files)) write(join(project, path), content);
  run(project, 'git', ['init', '--quiet', '--initial-branch=main']);
  run(project, 'git', ['add', '--all']);
  run(project, 'git', ['commit', '--quiet', '--message=Start']);
  return project;
}

function addSeat(key, record) {
  const seat = { binary: process.execPath, input_mode: 'stdin', ...record };
  write(join(env.XDG_CONFIG_HOME, 'conclave/seats', `${key}.json`), JSON.stringify(seat));
}

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
