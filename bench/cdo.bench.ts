import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CODE, deliberate, roles, synthesis } from '../tests/cdo/team.ts';
import { journalOf, stopWorker } from '../tests/support/crashes.ts';
import { block, PAUSE } from '../tests/support/scripted.ts';
import { bareNode, type Row, ratio } from './measure.ts';

const [TURNS, WIDTH] = [10, 20];
const MOST_GROWTH = 1.25;
const WORK = {
  position: 'The queue loses its jobs at each restart, so they belong in a store. '.repeat(20),
  claims: ['first', 'second', 'third'].map((which) => ({
    claim: `The ${which} fact about the queue.`,
    evidence: CODE,
  })),
};

const directive = (turn: number): object =>
  synthesis({
    answer_changed: turn < TURNS - 1,
    gaps: [`What turn ${turn} could not find out about the load on the queue.`],
    closed: [`G${turn - 1}`],
    next: { roles: roles(...Array.from({ length: WIDTH }, (_, at) => `role ${at}`)) },
  });

export default async function* (): AsyncGenerator<Row> {
  const run = await deliberate(
    `full Which store? min_turns=${TURNS} min_total_agents=${TURNS * WIDTH}`,
    { agent: WORK, synthesis: ({ turn }) => (turn === TURNS ? PAUSE : directive(turn)) },
    { flags: ['--yes'] },
  );
  const { box, steps } = run;
  const state = dirname(journalOf(box));
  const saved = join(box.top, 'saved');
  await stopWorker(box);
  cpSync(state, saved, { recursive: true });
  const next = async (expected: string): Promise<void> => {
    const { stdout, stderr } = await box.conclave(['next', run.run]);
    if (!stdout.includes(expected)) throw new Error(stdout + stderr);
  };
  const timing = { beside: { name: 'node -e 0', work: bareNode }, atMost: 8, pairs: 15 };

  yield await ratio({ ...timing, name: '`next` after 200 agents, with no news', work: () => next('Started earlier') });
  // Without its last line, the journal makes `next` start a worker, which then waits for the answer.
  const waiting = readFileSync(join(saved, 'journal.jsonl'), 'utf8');
  const rewind = async (worker: boolean): Promise<void> => {
    await stopWorker(box);
    rmSync(state, { recursive: true });
    cpSync(saved, state, { recursive: true });
    rmSync(steps.at(-1).answer, { force: true });
    if (worker) {
      writeFileSync(journalOf(box), waiting.replace(/.*\n$/, ''));
      await next('Started earlier');
    }
    writeFileSync(steps.at(-1).answer, block(synthesis()));
  };
  const name = '`next` after 200 agents, taking in the tenth synthesis';
  const work = () => next('final/author');
  yield await ratio({ ...timing, work, name, prepare: () => rewind(true) });
  yield await ratio({ ...timing, work, name: `${name} once its worker has left`, prepare: () => rewind(false) });

  const sizeOf = (turn: number): number =>
    steps
      .filter(({ id }) => id.startsWith(`turn-${turn}/`))
      .reduce((sum, { brief }) => sum + readFileSync(brief).length, 0);
  // The third turn is the first in which every role has earlier work of its own.
  const growth = sizeOf(TURNS) / sizeOf(3);
  yield {
    work: "the size of the tenth turn's briefs, beside the third's",
    measured: growth.toFixed(2),
    target: `at most ${MOST_GROWTH}`,
    holds: growth <= MOST_GROWTH,
  };
}
