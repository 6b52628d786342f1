// Each seat is a track through the rounds. A choice has a letter as well as a colour, and a move has an arrow and a word.
import { clip, oneLine } from '../../base/text.ts';
import type { Block } from '../document.ts';
import { html, inline, type Markup } from './markup.ts';

type Votes = Extract<Block, { type: 'votes' }>;

const COLOURS = 5;
const LABEL_LENGTH = 36;

export function votes({ rounds, seats }: Votes): Markup {
  const ballotsOf = (round: number): string[] => seats.flatMap(({ choices }) => choices[round] ?? []);
  const options = [...new Set(rounds.flatMap((_, round) => ballotsOf(round)))];
  const head = rounds.map((name) => html`<th scope="col">${name}</th>`);
  const tracks = seats.map(
    ({ name, choices }) =>
      html`<tr><th scope="row">${name}</th>${rounds.map((_, round) => stop(choices, round, options))}</tr>\n`,
  );
  const tallies = rounds.map((_, round) => html`<td>${tally(ballotsOf(round), options)}</td>`);
  const key = options.map((option, at) => html`<li>${token(at)} <span>${inline(option)}</span></li>`);
  return html`<div class="votes"><table>
<thead><tr><th scope="col">Seat</th>${head}</tr></thead>
<tbody>${tracks}</tbody>
<tfoot><tr><th scope="row">Tally</th>${tallies}</tr></tfoot>
</table><ul class="key">${key}</ul></div>`;
}

function stop(choices: readonly (string | null)[], round: number, options: readonly string[]): Markup {
  const choice = choices[round] ?? null;
  if (choice === null)
    return html`<td class="absent"><span class="token">–</span><span class="deed">no ballot</span></td>`;
  const before = choices.slice(0, round).findLast((earlier) => earlier !== null);
  const mark = token(options.indexOf(choice));
  if (choice === before) return html`<td class="held">${mark}<span class="deed">held</span></td>`;
  const label = html`<span class="label">${inline(clip(oneLine(choice), LABEL_LENGTH))}</span>`;
  if (before === undefined) return html`<td>${mark}<span class="deed">${label}</span></td>`;
  return html`<td class="moved">${mark}<span class="deed">moved<span class="label"> to </span>${label}</span></td>`;
}

function tally(ballots: readonly string[], options: readonly string[]): Markup[] {
  return options.flatMap((option, at) => {
    const count = ballots.filter((ballot) => ballot === option).length;
    return count > 0
      ? html`<span class="count"><b class="option-${at % COLOURS}">${letter(at)}</b> ${count}</span> `
      : [];
  });
}

const token = (option: number): Markup => html`<span class="token option-${option % COLOURS}">${letter(option)}</span>`;

const letter = (option: number): string => (option < 26 ? String.fromCharCode(65 + option) : String(option + 1));
