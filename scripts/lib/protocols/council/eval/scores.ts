// How often each seat, the blind vote and the final verdict were right.

import { distinct } from '../../../base/lists.ts';
import { plural } from '../../../base/text.ts';
import { blocks, type Report, section, table, text } from '../../../report/document.ts';
import type { Tally } from '../ballot/tally.ts';
import { margin } from '../record.ts';

const Z_95 = 1.96;
const NO_VERDICT = 'no verdict';

/** One question with a known answer, and what the council made of it. */
export interface Trial {
  gold: string;
  /** Each seat's counted blind choice. */
  choices: Record<string, string | null>;
  blind: Tally;
  final: Tally;
}

interface Score {
  right: number;
  of: number;
  accuracy: number;
  /** Wilson's 95% interval, which stays honest for few questions and for shares near 0 or 1. */
  interval: [number, number];
}

interface Scores {
  questions: number;
  seats: Record<string, Score>;
  blind: Score & { by_margin: Record<string, Score> };
  final: Score & { by_margin: Record<string, Score> };
  /** Verdicts that the debate turned. */
  debate: { mended: number; spoiled: number };
}

export function scoresOf(trials: readonly Trial[]): Scores {
  const seats = distinct(trials.flatMap(({ choices }) => Object.keys(choices)));
  const seatScore = (seat: string): Score =>
    score(trials.filter(({ choices }) => seat in choices).map(({ choices, gold }) => choices[seat] === gold));
  const turned = (to: boolean): number =>
    trials.filter(({ gold, blind, final }) => (final.choice === gold) === to && (blind.choice === gold) !== to).length;
  return {
    questions: trials.length,
    seats: Object.fromEntries(seats.map((seat) => [seat, seatScore(seat)])),
    blind: voteScore(trials, 'blind'),
    final: voteScore(trials, 'final'),
    debate: { mended: turned(true), spoiled: turned(false) },
  };
}

export function score(hits: readonly boolean[]): Score {
  const [right, of] = [hits.filter(Boolean).length, hits.length];
  const centre = (right + Z_95 ** 2 / 2) / (of + Z_95 ** 2);
  const reach = (Z_95 * Math.sqrt((right * (of - right)) / of + Z_95 ** 2 / 4)) / (of + Z_95 ** 2);
  const round = (share: number): number => Math.abs(Math.round(share * 1000) / 1000);
  return { right, of, accuracy: round(right / of), interval: [round(centre - reach), round(centre + reach)] };
}

export function scoresReport(scores: Scores, subject: string): Report {
  const { seats, blind, final, debate, questions } = scores;
  const columns = (first: string): string[] => [first, 'Right', 'Accuracy', '95% interval'];
  const rows = (entries: [string, Score][]): string[][] =>
    entries.map(([name, { right, of, accuracy, interval }]) => [
      name,
      `${right} of ${of}`,
      percent(accuracy),
      interval.map(percent).join(' to '),
    ]);
  const undecided = final.by_margin[NO_VERDICT]?.of ?? 0;
  const best = Math.max(...Object.values(seats).map(({ accuracy }) => accuracy));
  const byMargin = (vote: Scores['blind']) => table(columns('Margin'), rows(Object.entries(vote.by_margin)));
  return {
    kind: 'Evaluation',
    subject: `${plural(questions, 'question')} from ${subject}`,
    verdict: {
      headline: `The verdict was right ${percent(final.accuracy)} of the time, and the best seat ${percent(best)}`,
      tone: 'plain',
      blocks: blocks(
        table(columns('Who'), rows([...Object.entries(seats), ['Blind vote', blind], ['Final verdict', final]])),
        text(
          `Debate mended ${plural(debate.mended, 'verdict')} and spoiled ${debate.spoiled}. A split, an abstention and a failure count as wrong; ${undecided} of ${questions} ended with no verdict.`,
        ),
      ),
    },
    sections: [
      ...section('The blind vote, by margin', byMargin(blind)),
      ...section('The final verdict, by margin', byMargin(final)),
    ],
  };
}

function voteScore(trials: readonly Trial[], vote: 'blind' | 'final'): Scores['blind'] {
  const hits = (some: readonly Trial[]): boolean[] => some.map((trial) => trial[vote].choice === trial.gold);
  const label = ({ [vote]: count }: Trial): string =>
    count.choice === null ? NO_VERDICT : `${count.outcome} ${margin(count)}`;
  const labels = trials
    .toSorted(
      (a, b) =>
        Number(a[vote].choice === null) - Number(b[vote].choice === null) ||
        b[vote].agreement_ratio - a[vote].agreement_ratio,
    )
    .map(label);
  const margins = distinct(labels).map((name) => [name, score(hits(trials.filter((trial) => label(trial) === name)))]);
  return { ...score(hits(trials)), by_margin: Object.fromEntries(margins) };
}

const percent = (share: number): string => `${(share * 100).toFixed(1).replace(/\.0$/, '')}%`;
