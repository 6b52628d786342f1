import { expect, test } from 'vitest';
import { mustHaveStatus } from '../../scripts/lib/protocols/implement/rules.ts';
import { costOf, designFaults } from '../../scripts/lib/protocols/planning/design.ts';
import { taskWaves } from '../../scripts/lib/protocols/planning/plan/paths.ts';
import { readPlan } from '../../scripts/lib/protocols/planning/plan/read.ts';
import { obstacles, riskNotes, scopeStatus } from '../../scripts/lib/protocols/planning/rules.ts';
import { planOf } from './planned.ts';
import { design, task } from './support.ts';

test.each([
  [['keep', 'keep'], undefined, 'locked'],
  [['keep', undefined], undefined, 'locked'],
  [['keep', 'reject'], 'defer', 'deferred'],
  [['defer', 'reject'], 'reject', 'rejected'],
  [['keep', 'defer'], 'keep', 'unresolved'],
  [['defer', 'defer'], undefined, 'unresolved'],
])('answers %j and the reply %s leave a must-have %s', (answers, reply, status) => {
  const taken = (stance) => stance && { stance };
  expect(scopeStatus(answers.map(taken), taken(reply))).toBe(status);
});

test.each([
  ['fast', 'high low medium', {}, []],
  ['fast', 'high high low', {}, ['advocate has low']],
  ['fast', 'low low high', {}, ['Fewer than two']],
  ['fast', 'high high high', { kill: 'No.' }, ['says kill']],
  ['fast', 'high high high', { unresolved: ['This'] }, ['Unresolved: This']],
  ['full', 'high high high', { caseAnswered: true }, []],
  ['full', 'high high high', { caseAnswered: false }, ['case against']],
  ['lite', 'low low', {}, []],
  ['lite', 'high high', { unresolved: ['This'] }, ['Unresolved: This']],
])('in %s, confidences %s and %j leave the obstacles %j', (mode, given, rest, expected) => {
  const [manager, architect, advocate] = given.split(' ');
  const assessment = { confidence: { manager, architect, advocate }, kill: null, unresolved: [], ...rest };
  expect(obstacles(mode, assessment, [])).toEqual(expected.map((words) => expect.stringContaining(words)));
});

const backend = (count) => Array.from({ length: count }, () => task('T1', 'backend', ['M1'], ['a']));

test.each([
  [{ tasks: backend(5) }, []],
  [{ tasks: backend(6) }, ['6 backend tasks']],
  [{ size: 'L' }, ['M1 is of size L']],
  [{ brief: 'Authenticated payments' }, ['auth', 'payments']],
  [{ data_changes: [{ kind: 'migration' }, { kind: 'new_table', change: 'codes' }] }, ['migrates', 'adds a table']],
])('lite notes risks, case %#', ({ size = 'M', brief = 'By author', tasks = [], data_changes = [] }, expected) => {
  const notes = riskNotes([{ id: 'M1', requirement: 'Codes', size }], { tasks, data_changes }, brief);
  expect(notes).toEqual(expected.map((words) => expect.stringContaining(words)));
});

const [first, second] = design.tasks;

test.each([
  [{ tasks: [first] }, 'M2 has no task'],
  [{ criteria: design.criteria.slice(1) }, 'M1 has no acceptance criterion'],
  [{ tasks: [first, second, task('T3', 'backend', [], ['a'])] }, 'T3 must serve'],
  [{ tasks: [first, { ...second, serves: ['M2', 'M3'] }] }, 'T2 must serve'],
  [{ tasks: [first, { ...second, id: 'T1' }] }, 'each once'],
  [{ tasks: [first, { ...second, after: ['T2'] }] }, 'T2 can never start'],
  [{ tasks: [first, { ...second, paths: ['**'] }] }, 'the whole project'],
])('a design goes back, case %#', (changed, fault) => {
  expect(designFaults({ ...design, ...changed }, ['M1', 'M2'])).toEqual([expect.stringContaining(fault)]);
});

test('the total cost is the sum of the ranges', () => {
  expect(costOf([{ size: 'S' }, { size: 'M' }, { size: 'XL' }])).toBe('7.25 to 12.5 days');
});

test('a wave holds the tasks that are ready and share no path', () => {
  const tasks = [
    ['T1', 'web', ['T2']],
    ['T2', 'src'],
    ['T3', 'src/a.js'],
    ['T4', 'docs'],
  ];
  const { waves } = taskWaves(tasks.map(([id, path, after]) => task(id, 'backend', [], [path], after)));
  expect(waves.map((wave) => wave.map(({ id }) => id))).toEqual([
    ['T2', 'T4'],
    ['T1', 'T3'],
  ]);
});

test.each([
  ['built', true, 'met', 'verified', 'verified'],
  ['built', true, 'met', 'moved', 'verified'],
  ['built', true, 'met', 'not_found', 'assumed'],
  ['built', true, 'unsure', 'verified', 'assumed'],
  ['built', true, undefined, undefined, 'assumed'],
  ['built', undefined, 'met', 'verified', 'assumed'],
  ['built', false, 'met', 'verified', 'not_done'],
  ['built', true, 'not_met', 'verified', 'not_done'],
  ['blocked', true, 'met', 'verified', 'not_done'],
])('task %s, command passing %s, review %s, citation %s: %s', (built, passed, verdict, status, expected) => {
  const build = { file: { plan: readPlan(planOf(), 'plan') }, tasks: [{ id: 'T1', status: built }] };
  const commands = passed === undefined ? [] : [{ command: design.criteria[0].command, passed }];
  const judgement = verdict && { must_haves: [{ id: 'M1', verdict, evidence: [{ status }] }] };
  expect(mustHaveStatus('M1', build, { commands, idle: [], changedSince: [], judgement }).status).toBe(expected);
});
