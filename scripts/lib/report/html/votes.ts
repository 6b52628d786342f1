// Each seat is a track through the rounds. A choice has initials as well as a colour, and a move has an arrow and a word.

import { distinct } from '../../base/lists.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { Block } from '../document.ts';
import { html, inline, type Markup } from './markup.ts';

const COLOURS = 5;
const LABEL_LENGTH = 36;

interface Option {
  text: string;
  initials: string;
  colour: string;
}

/** A seat's option in each round; undefined where it cast no ballot. */
type Track = (Option | undefined)[];

export function votesToHtml({ rounds, seats }: Extract<Block, { type: 'votes' }>): Markup {
  const texts = distinct(rounds.flatMap((_, round) => seats.flatMap(({ choices }) => choices[round] ?? [])));
  const options = initialsOf(texts).map((initials, at) => ({
    text: texts[at] ?? '',
    initials,
    colour: `option-${at % COLOURS}`,
  }));
  const tracks = seats.map(({ choices }) => choices.map((choice) => options.find(({ text }) => text === choice)));

  const head = rounds.map((name) => html`<th scope="col">${name}</th>`);
  const rows = tracks.map(
    (track, seat) =>
      html`<tr><th scope="row">${seats[seat]?.name}</th>${rounds.map((_, round) => stop(track, round))}</tr>\n`,
  );
  const tallies = rounds.map((_, round) => html`<td>${options.map((option) => count(option, tracks, round))}</td>`);
  const key = options.map((option) => html`<li>${token(option)} <span>${inline(option.text)}</span></li>`);
  return html`<div class="votes"><table>
<thead><tr><th scope="col">Seat</th>${head}</tr></thead>
<tbody>${rows}</tbody>
<tfoot><tr><th scope="row">Tally</th>${tallies}</tr></tfoot>
</table><ul class="key">${key}</ul></div>`;
}

/** The first kind of initial that tells all the options apart, or else their numbers. */
function initialsOf(texts: readonly string[]): string[] {
  const words = texts.map((text) => text.match(/[\p{L}\p{N}]+/gu) ?? []);
  const start = (word = '', length = 1): string =>
    [...word]
      .slice(0, length)
      .join('')
      .replace(/^./u, (first) => first.toUpperCase());
  const kinds = [
    words.map(([first]) => start(first)),
    words.map(([first]) => start(first, 2)),
    words.map(([first, second]) => start(first) + start(second)),
  ];
  const telling = kinds.find((all) => new Set(all.filter(Boolean)).size === texts.length);
  return telling ?? texts.map((_, at) => `#${at + 1}`);
}

function stop(track: Track, round: number): Markup {
  const option = track[round];
  if (!option) return html`<td class="absent"><span class="token">–</span><span class="deed">no ballot</span></td>`;
  const before = track.slice(0, round).findLast(Boolean);
  if (option === before) return html`<td class="held">${token(option)}<span class="deed">held</span></td>`;
  const label = clip(oneLine(option.text), LABEL_LENGTH);
  if (!before) return html`<td>${token(option)}<span class="deed label">${inline(label)}</span></td>`;
  return html`<td class="moved">${token(option)}<span class="deed">moved<span class="label"> to ${inline(label)}</span></span></td>`;
}

function count(option: Option, tracks: readonly Track[], round: number): Markup | false {
  const ballots = tracks.filter((track) => track[round] === option).length;
  return ballots > 0 && html`<span class="count"><b class="${option.colour}">${option.initials}</b> ${ballots}</span> `;
}

const token = ({ initials, colour }: Option): Markup => html`<span class="token ${colour}">${initials}</span>`;
