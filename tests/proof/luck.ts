import { nextRound, RunLog } from '../../scripts/lib/proof/rules/rounds.ts';

const RATES = [0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99];
const MODES = [{}, { flaky: true }, { hangs: true }, { flaky: true, hangs: true }];

/** Plays the rounds to their end; `fails` says whether the next run does, given its side and the runs so far. */
export function play(fails, { flaky = false, hangs = false, apart = false } = {}) {
  for (const log = new RunLog(); ; ) {
    const round = nextRound(log, flaky, apart);
    if (typeof round === 'string') return { end: round, turns: log.turns };
    for (const side of round) {
      const failed = fails(side, log);
      log.add(side, failed, failed && hangs);
    }
  }
}

/** The highest share of do-nothing fixes that get through, over bugs that show by chance: singly, or in bursts. */
export function worstLuck(trials) {
  const random = seeded(1);
  const bugs = [
    ...RATES.map((rate) => ({ bug: `failing ${rate * 100}% of its runs`, fails: () => random() < rate })),
    ...[0.2, 0.6, 0.8].map((stay) => ({
      bug: `repeating its last result ${stay * 100}% of the time`,
      fails: (_, { failures }) => (failures.length === 0 ? random() < 0.5 : failures.at(-1) === random() < stay),
    })),
  ];
  const shares = bugs.flatMap(({ bug, fails }) =>
    MODES.map((mode) => {
      let proven = 0;
      for (let trial = 0; trial < trials; trial++) proven += Number(play(fails, mode).end === 'established');
      return { bug, share: proven / trials };
    }),
  );
  return shares.reduce((worst, each) => (each.share > worst.share ? each : worst));
}

/**
 * Bugs that go by the number of the run, counted over both sides or on each: every cycle of up to seven runs, one
 * stretch of failures in a cycle of up to `longest`, and the first few runs alone. Gives those that get through.
 */
export function followers(longest) {
  const upTo = (count) => Array.from({ length: count }, (_, at) => at);
  const cycles = upTo(7).flatMap((at) => upTo(2 << at).map((bits) => upTo(at + 1).map((bit) => (bits >> bit) & 1)));
  const stretches = upTo(longest + 1).flatMap((period) =>
    upTo(period).flatMap((start) =>
      upTo(period).map((length) => upTo(period).map((at) => Number((at + start) % period < length))),
    ),
  );
  const bugs = [
    ...[...cycles, ...stretches].map((cycle) => ({
      bug: cycle.join(''),
      fails: (run) => cycle[run % cycle.length] === 1,
    })),
    ...upTo(12).map((count) => ({ bug: `the first ${count}`, fails: (run) => run < count })),
  ];
  const [overBoth, onEach] = [(_, log) => log.failures.length, (side, log) => log.turns[`${side}_runs`]];
  const ways = MODES.flatMap((mode) => [
    [overBoth, mode],
    [onEach, mode],
    [onEach, { ...mode, apart: true }],
  ]);
  const getsThrough = ({ fails }) =>
    ways.some(([count, mode]) => play((...run) => fails(count(...run)), mode).end === 'established');
  return { tried: bugs.length, proven: bugs.filter(getsThrough).map(({ bug }) => bug) };
}

/** The Park-Miller generator. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
