import { afterRun, NO_TURNS, nextTurn } from '../../scripts/lib/proof/rules/turns.ts';

const RATES = [0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99];

/** Plays the turns to their end; `fails` says whether a side's next run does. */
export function play(fails, flaky) {
  for (let turns = NO_TURNS; ; ) {
    const next = nextTurn(turns, flaky);
    if (next !== 'base' && next !== 'fix') return { end: next, turns };
    turns = afterRun(turns, next, fails(next, turns));
  }
}

/** The highest share of do-nothing fixes that get through, over failure rates, with and without `--flaky`. */
export function worstLuck(trials) {
  const random = seeded(1);
  const shares = RATES.flatMap((rate) =>
    [false, true].map((flaky) => {
      let proven = 0;
      for (let trial = 0; trial < trials; trial++)
        proven += Number(play(() => random() < rate, flaky).end === 'established');
      return { rate, share: proven / trials };
    }),
  );
  return shares.reduce((worst, each) => (each.share > worst.share ? each : worst));
}

/** The Park-Miller generator. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
