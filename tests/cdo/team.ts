// A scripted team. Each task has a sound answer, and a test overrides the few that it is about.
import { join } from 'node:path';
import { sandbox } from '../support/sandbox.ts';
import { playHost } from '../support/scripted.ts';

export const FILES = {
  'README.md': '# Queue\n\nJobs must survive a restart.\n',
  'src/queue.js': 'export const jobs = new Array();\n',
};

export const CODE = [{ path: 'src/queue.js', line: 1, quote: 'export const jobs = new Array();' }];
export const GOAL = [{ path: 'README.md', line: 3, quote: 'Jobs must survive a restart.' }];
export const INVENTED = [{ path: 'src/queue.js', line: 1, quote: 'await database.persistEveryJob()' }];

export const roles = (...names) => names.map((name) => ({ name, viewpoint: `Look at it as ${name}.` }));

export const synthesis = (directive = {}) => ({
  answer: 'Store the jobs in SQLite.',
  claims: [{ claim: 'Jobs are held in memory.', verdict: 'supported', source: 'analyst', evidence: CODE }],
  directive: { confidence: 0.9, agreeing: [], unheard: [], answer_changed: false, ...directive },
});

export const DRAFT = {
  headline: 'Move the queue to SQLite',
  answer: 'A restart loses jobs, so store them in SQLite.',
  confidence: 0.8,
  confidence_reason: 'The code was read; no load was tested.',
  actions: ['Add a jobs table.'],
  tensions: [{ tension: 'Speed or safety', won: 'safety', why: 'The README demands it.' }],
  minority: [{ who: 'skeptic', position: 'Keep the array.', right_if: 'Jobs can be replayed.' }],
  claims: [{ claim: 'Jobs are held in memory.', layers: [{ layer: 'code', evidence: CODE }] }],
};

export const ANSWERS = {
  agent: { position: 'Use SQLite.', claims: [{ claim: 'Jobs are held in memory.', evidence: CODE }] },
  advocate: { checked: 'I read the queue.', challenges: [] },
  synthesis: synthesis(),
  author: DRAFT,
  validator: { rulings: [{ id: 'K1', verdict: 'survived', reason: 'It is an array.' }] },
  approval: 'go',
};

/** A script for `playHost`. An override is an answer, or a function of the step, which also has its `turn`. */
export const team =
  (overrides = {}) =>
  (step) => {
    const task = step.role === 'advocate' ? 'advocate' : step.id.split('/')[1].replace(/-\d+$/, '');
    const answer = task in overrides ? overrides[task] : ANSWERS[task];
    return typeof answer === 'function' ? answer({ ...step, turn: Number(/\d+/.exec(step.id)) }) : answer;
  };

/** Runs `/cdo ARGS` to its end under a scripted host. */
export async function deliberate(args, overrides, { box = sandbox({ files: FILES }), flags = [] } = {}) {
  const played = await playHost(box, ['cdo', args, '--host', ...flags], team(overrides));
  return Object.assign(played, {
    box,
    file: (name) => box.read(join('.conclave/runs', played.run, name)),
    step: (id) => played.steps.findLast((step) => step.id === id),
    lineups: played.json.turns?.map(({ agents }) => agents.map(({ role }) => role)),
    gate: (turn, name) => played.json.gates.find((gate) => gate.turn === turn && gate.gate === name),
  });
}

/** For `addSeat`, with `ANSWERS` as its data. */
export const seatScript = ({ role, data }) =>
  data[{ thinker: 'agent', synthesizer: 'synthesis', judge: 'validator' }[role] ?? role];
