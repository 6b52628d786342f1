import { sandbox } from '../support/sandbox.ts';
import { addSeat } from '../support/scripted.ts';

export const FILES = {
  'src/db.ts': `import Database from 'better-sqlite3';\n\nexport const db = new Database('queue.db');\ndb.pragma('journal_mode = WAL');\n`,
  'deploy.yaml': 'service: worker\nreplicas: 3 # each on a host of its own\n',
};
export const ASK = ['council', 'Which store suits the queue?', '--option', 'SQLite', '--option', 'Postgres'];
export const WAL = { path: 'src/db.ts', line: 4, quote: "db.pragma('journal_mode = WAL');" };
export const REPLICAS = { path: 'deploy.yaml', line: 2, quote: 'replicas: 3 # each on a host of its own' };
export const INVENTED = { path: 'src/db.ts', line: 9, quote: 'const pool = new Pool({ max: 20 });' };

/** A project with these seats. `ask` holds a council of them all, with no clerk unless `clerk` is set. */
export function table(scripts, { clerk = false, ...options } = {}) {
  const box = sandbox({ files: FILES, ...options });
  const seats = Object.fromEntries(Object.entries(scripts).map(([key, script]) => [key, addSeat(box, key, script)]));
  const flags = ['--seats', Object.keys(scripts).join(','), ...(clerk ? [] : ['--no-clerk'])];
  return { box, seats, flags, ask: (...more) => box.conclave([...ASK, ...flags, '--json', ...more]) };
}
