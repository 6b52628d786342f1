// The action's own steps, run as a runner would run them, against a stand-in for `gh` and a folder for the cache.
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { FACTOR, PAY, payments, UNTESTED } from './support.ts';

const ACTION = parse(readFileSync(join(installRoot, 'action.yml'), 'utf8'));

/** Keeps one pull request's comments in a file. */
function gh() {
  const fs = require('node:fs');
  const args = process.argv.slice(2);
  const file = `${process.env.HOME}/comments.json`;
  const comments = JSON.parse(fs.readFileSync(file, 'utf8'));
  const [method, url] = [args.includes('--method') ? args[2] : 'GET', args.find((arg) => arg.startsWith('repos/'))];
  const body = () => fs.readFileSync(args.at(-1).replace('body=@', ''), 'utf8');
  const now = new Date().toISOString();
  if (!process.env.GH_TOKEN || !/^repos\/acme\/shop\/issues\/(7\/comments|comments\/\d+)$/.test(url)) process.exit(1);
  if (method === 'GET') for (const comment of comments) console.log(JSON.stringify(comment));
  if (method === 'POST')
    comments.push({ id: comments.length, user: { login: 'github-actions[bot]' }, body: body(), updated_at: now });
  if (method === 'PATCH') Object.assign(comments[url.split('/').at(-1)], { body: body(), updated_at: now });
  fs.writeFileSync(file, JSON.stringify(comments));
}

function pullRequest(files = {}) {
  const project = payments({ files, sandboxed: true, programs: ['jq'] });
  const { box } = project;
  const [checkout, temp, cache] = ['../checkout', '../runner', '../cached'].map(box.path);
  box.program('gh', `(${gh})()`);
  const comments = () => JSON.parse(box.read(`${box.home}/comments.json`));
  box.write({ [`${box.home}/comments.json`]: '[]' });

  function useCache({ uses }, path) {
    const [from, to] = uses.includes('restore') ? [cache, path] : [path, cache];
    if (existsSync(from)) cpSync(from, to);
    return 0;
  }

  async function runStep({ run, env = {} }, fill, runner) {
    const filled = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)]));
    return (
      await box.exec('bash', ['--norc', '-eo', 'pipefail', '-c', run], { cwd: checkout, env: { ...runner, ...filled } })
    ).code;
  }

  /** A fresh runner, with a shallow checkout. */
  async function job(inputs = {}) {
    for (const folder of [checkout, temp, join(box.home, '.local')]) rmSync(folder, { recursive: true, force: true });
    box.git('clone', '-q', '--depth', '1', `file://${box.root}`, checkout);
    box.git('-C', checkout, 'checkout', '-q', '--detach');
    box.write({ [`${temp}/summary.md`]: '' });
    const context = {
      'runner.temp': temp,
      'github.event.pull_request.number': '7',
      'github.event.pull_request.base.ref': 'main',
      'github.event.pull_request.title': '--no-sandbox $(touch pwned)',
      'inputs.github-token': 'token',
      'inputs.fail-on': ACTION.inputs['fail-on'].default,
      'inputs.seats': 'a,b',
      ...inputs,
    };
    const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => context[name] ?? '');
    const runner = {
      RUNNER_TEMP: temp,
      GITHUB_ACTION_PATH: installRoot,
      GITHUB_REPOSITORY: 'acme/shop',
      GITHUB_STEP_SUMMARY: `${temp}/summary.md`,
    };
    let failed = 0;
    for (const step of ACTION.runs.steps.filter((each) => each.run || each.uses.includes('/cache/'))) {
      if (failed && !step.if?.includes('cancelled')) continue;
      const code = step.uses ? useCache(step, fill(step.with.path)) : await runStep(step, fill, runner);
      failed ||= code;
    }
    const read = (name) => existsSync(`${temp}/${name}`) && box.read(`${temp}/${name}`);
    return {
      code: failed,
      ...JSON.parse(read('conclave/result.json')),
      summary: read('summary.md'),
      sarif: read('conclave/review.sarif'),
    };
  }

  const say = (body, author_association) => {
    const comment = {
      id: comments().length,
      user: { login: 'someone' },
      author_association,
      body,
      created_at: new Date().toISOString(),
    };
    box.write({ [`${box.home}/comments.json`]: JSON.stringify([...comments(), comment]) });
  };
  return { ...project, job, comments, say };
}

describe.skipIf(lacks('bwrap', 'jq'))('a pull request', () => {
  test('has one comment, which follows its pushes and its dismissals', async () => {
    const { box, script, push, job, comments, say } = pullRequest();
    say('<!-- conclave-review --> Mine.', 'NONE');
    const other = { ...UNTESTED, line: 1, quote: 'exports.pay = function pay(euros) {', title: 'No currency' };
    script({ a: { findings: [FACTOR, other] } });
    const first = await job();
    expect(first).toMatchObject({ code: 1, findings: [{ proof: 'reproduced' }, { id: 'F2' }] });
    expect([first.summary, first.sarif]).toEqual(Array(2).fill(expect.stringContaining(FACTOR.title)));
    expect(box.exists('../checkout/pwned')).toBe(false);

    script({});
    say('/conclave dismiss F2 I wrote it', 'CONTRIBUTOR');
    push({ 'src/pay.js': PAY.fixed });
    expect(await job()).toMatchObject({ code: 1, findings: [{ id: 'F2', state: 'open' }], fixed: [{ id: 'F1' }] });
    say('Fine by me.\r\n/conclave dismiss F2 We only take euros', 'MEMBER');
    expect(await job()).toMatchObject({ code: 0, outcome: 'clean', usage: { calls: 0 } });
    const ours = comments().filter(({ user }) => user.login !== 'someone');
    expect([ours.length, comments()[0].body]).toEqual([1, expect.stringContaining('Mine.')]);
    expect(ours[0].body).toContain('1 finding dismissed');
  });

  test('cannot supply its own config, exclusions or ledger', async () => {
    const { box, seats, push, job, comments } = pullRequest({ '.conclave/config.yaml': 'deny_seats: [b]\n' });
    const ledger = JSON.stringify({ format: 1, next: 90, findings: [] });
    box.write({ '.conclave/config.yaml': 'deny_seats: [a]\n', '.conclave/ledger.json': ledger });
    push({ '.gitattributes': '*.js linguist-generated\n', 'ledger.json': ledger, 'notes.md': 'Notes.\n' });
    const reviewed = await job({ 'inputs.min-seats': '1', 'inputs.exclude': '*.txt\n*.md\n' });
    expect(reviewed).toMatchObject({ reviewed_by: ['a'], unread: [{ path: 'notes.md' }] });
    expect(seats.b.briefs()).toEqual([]);
    expect(seats.a.briefs()[0]).toMatch(/\+deny_seats: \[a\][\s\S]*\+ {2}return Math.round/);

    symlinkSync('../src', box.path('.conclave/blackboard'));
    box.commit();
    expect((await job()).code).toBe(2);
    expect(comments().map(({ body }) => body)).toEqual([expect.stringContaining('no result')]);
  });
});

test.skipIf(lacks('actionlint', 'shellcheck'))(
  'the action and the documented workflow pass actionlint and shellcheck',
  async () => {
    const page = readFileSync(join(installRoot, 'docs/review.md'), 'utf8');
    const documented = /```yaml\n([^`]*)```/.exec(page)[1].replace(/OWNER\S+/, './');
    // actionlint reads a composite action's inputs and not its steps, so those stand in a workflow too.
    const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: 'string' }]));
    const steps = {
      on: { workflow_call: { inputs } },
      jobs: { steps: { 'runs-on': 'ubuntu-latest', steps: ACTION.runs.steps } },
    };
    const files = {
      'action.yml': stringify(ACTION),
      '.github/workflows/a.yml': documented,
      '.github/workflows/b.yml': stringify(steps),
    };
    expect(await sandbox({ files, programs: ['actionlint', 'shellcheck'] }).exec('actionlint', [])).toMatchObject({
      code: 0,
      stdout: '',
    });
    expect(parse(documented).permissions).toMatchObject({
      actions: 'read',
      'pull-requests': 'write',
      'security-events': 'write',
    });
  },
);
