// A run that a user began with one version must go on with the next, or else open and end with its work kept.
//
// If a sample no longer replays, the flow has changed. Raise the protocol's `version` unless it is unreleased, and
// record its sample: `RECORD=planning npm test tests/run/stored-journals`, or `RECORD=all`.
import { readFileSync } from 'node:fs';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { History } from '../../scripts/lib/run/store/history.ts';
import { readJournal } from '../../scripts/lib/run/store/journal.ts';
import { outcomeOf } from '../../scripts/lib/run/worker/ask-agent.ts';
import { replay } from '../../scripts/lib/run/worker/replay.ts';
import { SCENARIOS } from './scenarios.ts';
import { record, restore, samples } from './stored-journals.ts';

const sources = glob
  .sync('scripts/lib/protocols/**/*.ts', { cwd: installRoot, absolute: true })
  .filter((path) => /^export const \w+: Protocol\b/m.test(readFileSync(path, 'utf8')));
const exported = await Promise.all(sources.map((path) => import(path)));
const protocols = exported.flatMap(Object.values).filter((value) => value.flow && value.phases);

/** The first release got these wrong: it counted an experiment that code had not run. */
const CORRECTED = ['evidence_level'];

const wanted = process.env.RECORD?.split(',') ?? [];
for (const scenario of Object.keys(SCENARIOS)) {
  if (wanted.includes(scenario) || wanted.includes('all')) await record(scenario);
}

const protocolOf = (sample) =>
  protocols.find(({ name, version }) => name === sample.protocol && version === sample.version);
const current = samples().filter(protocolOf);
const outdated = samples().filter((sample) => !protocolOf(sample));

test("each protocol's version has a sample", () => {
  expect(protocols.filter((each) => !current.map(protocolOf).includes(each)).map(({ name }) => name)).toEqual([]);
});

describe.each(current)('$scenario, version $version', (sample) => {
  test('replays step for step to the result that it stored', async () => {
    const history = new History(readJournal(sample.path('finished.jsonl')));
    const { flow, phases } = protocolOf(sample);
    const taken = [];
    const conclusion = await replay(flow(history.start.input), phases, async (name, { kind }) => {
      const stored = history.results.get(name);
      // A notice has no result, so a flow may gain one.
      if (!stored && kind === 'note') return undefined;
      if (!stored) throw new Error(`The flow takes the step ${name}, which the stored run never took.`);
      taken.push(name);
      return kind === 'agent' ? outcomeOf(history, name, stored.value) : stored.value;
    });
    expect(taken.sort()).toEqual([...history.results.keys()].sort());
    const { result, outcome, exitCode } = JSON.parse(readFileSync(sample.path('result.json'), 'utf8'));
    if (sample.version === 1) for (const field of CORRECTED) delete result[field];
    expect(JSON.parse(JSON.stringify(conclusion))).toMatchObject({ result, outcome });
    expect(conclusion.exitCode).toBe(exitCode);
  });

  test('resumes to its end', async () => {
    const { box, play, expected, run } = await restore(sample);
    const { conclave } = box;
    box.conclave = (_start, options) => {
      box.conclave = conclave;
      return conclave(['next', run, '--json'], options);
    };
    expect((await play()).json).toMatchObject({ run, status: 'done', ...expected });
  });
});

describe.each(outdated)('$scenario, outdated version $version', (sample) => {
  test('opens, reports and cancels with its work kept', async () => {
    const { box, run } = await restore(sample);
    const work = () => {
      const ignore = ['**/.git/**', '**/blackboard/**', '**/events.log'];
      const paths = glob.sync(['project/**', 'home/.local/state/**/worktrees/**'], { cwd: box.top, dot: true, ignore });
      return Object.fromEntries(paths.map((path) => [path, box.read(`../${path}`)]));
    };
    const before = work();
    expect((await box.conclave(['status', run, '--json'])).json).toMatchObject({ run, protocol: sample.protocol });
    expect((await box.conclave(['report', run, '--json'])).json.report.subject).toBeTruthy();
    expect((await box.conclave(['cancel', run, '--json'])).json.status).toBe('cancelled');
    expect(work()).toMatchObject(before);
  });

  test('says that it cannot go on, before any subagent is paid', async () => {
    const { box, run } = await restore(sample);
    const said = expect.stringMatching(/cannot resume[\s\S]*conclave cancel/);
    expect(await box.conclave(['status', run])).toMatchObject({ code: 0, stdout: said });
    expect(await box.conclave(['next', run])).toMatchObject({ code: 3, stdout: '', stderr: said });
  });

  test('gives the result that it finished with', async () => {
    const { box, run } = await restore(sample, { finished: true });
    const { outcome, report } = JSON.parse(readFileSync(sample.path('result.json'), 'utf8'));
    expect((await box.conclave(['next', run, '--json'])).json, outcome).toMatchObject({ run, status: 'done' });
    expect((await box.conclave(['report', run, '--json'])).json.report.verdict.headline).toBe(report.verdict.headline);
  });
});
