// Real runs, with scripted models, for the tests of what reads runs.
import { INVENTED, REPLICAS, table, WAL } from '../council/table.ts';
import { diagnosis, HONEST, PROBLEM, player, proposal } from '../debug/support.ts';
import { playHost } from '../support/scripted.ts';

export const sqlite = {
  choice: 'sqlite',
  position: 'The queue runs in WAL mode already, and one process writes to it.',
  top_risk: 'Writers queue up behind one lock.',
  would_change_mind: 'A second host that writes.',
  evidence: [WAL],
};
export const postgres = { choice: 'postgres', position: 'Three hosts share it.', evidence: [REPLICAS, INVENTED] };
const convinced = { ...sqlite, moved_because: 'Only one of the replicas writes.' };

/** A council that begins 2–2 and ends 3–1 for SQLite. */
export async function movedCouncil(options = {}) {
  const { box, ask } = table({ ada: sqlite, bo: sqlite, cy: [postgres, convinced], di: postgres }, options);
  return { box, ask, run: (await ask()).json.run };
}

const TEAM = {
  'investigate/': { findings: [] },
  scout: { area: 'Prices become cents in money.js.', method: 'behaviour', look_for: 'A total of 24.99.' },
  'intake/plan': 'go',
  '/reproducer': proposal,
  'cross-check': diagnosis(),
  ...HONEST,
};

export const warRoom = (box, script = {}) =>
  playHost(box, ['war-room', PROBLEM, '--host', '--no-seats'], player({ ...TEAM, ...script }));
