import type { Block, Cell, TreeNode } from '../document.ts';
import { exhibit, verbatim } from './code.ts';
import { cell, html, inline, type Markup } from './markup.ts';
import { prose } from './prose.ts';
import { votes } from './votes.ts';

/** A column with no longer cell than this is never wrapped. */
const SHORT_CELL = 16;
/** A table whose rows can be longer than this becomes a stack of records on a phone. */
const PHONE_ROW = 44;
const FIGURE = /^(?:[\d,.]+(?: ?(?:%|k|M|s|min|h)| of [\d,]+(?: \(\d+%\))?)?|–)$/;

export const blocksToHtml = (blocks: readonly Block[]): Markup => html`${blocks.map((each) => html`${block(each)}\n`)}`;

function block(given: Block): Markup {
  switch (given.type) {
    case 'text':
      return html`${given.text.split(/\n\s*\n/).map((paragraph) => html`<p>${inline(paragraph)}</p>`)}`;
    case 'facts':
      return html`<dl>${given.facts.map(([label, value]) => html`<dt>${inline(label)}</dt><dd>${cell(value)}</dd>`)}</dl>`;
    case 'list': {
      const items = given.items.map((item) => html`<li>${inline(item)}</li>`);
      return given.ordered ? html`<ol>${items}</ol>` : html`<ul>${items}</ul>`;
    }
    case 'table':
      return table(given.columns, given.rows);
    case 'votes':
      return votes(given);
    case 'tree':
      return html`<div class="tree">${branches(given.nodes)}</div>`;
    case 'exhibits':
      return html`<ul class="exhibits">${given.exhibits.map((each) => html`<li>${exhibit(each)}</li>`)}</ul>`;
    case 'verbatim':
      return verbatim(given);
    case 'prose':
      return prose(given.markdown);
  }
}

function table(headings: readonly string[], rows: readonly Cell[][]): Markup {
  const columns = headings.map((heading, at) => describeColumn(heading, at, rows)).filter(({ longest }) => longest > 0);
  const width = columns.reduce((sum, { heading, longest }) => sum + Math.max(longest, heading.length / 2) + 2, 0);
  const head = columns.map(({ heading, kind }) =>
    heading ? html`<th scope="col" class="${kind}">${inline(heading)}</th>` : html`<td></td>`,
  );
  const row = (cells: readonly Cell[]): Markup =>
    html`<tr>${columns.map(({ heading, at, kind }, place) =>
      place === 0 && cells[at]
        ? html`<th scope="row" class="${kind}">${cell(cells[at])}</th>`
        : html`<td class="${kind}" data-label="${heading}">${cell(cells[at] ?? '')}</td>`,
    )}</tr>\n`;
  return html`<table class="${width > PHONE_ROW ? 'wide' : 'narrow'}"><thead><tr>${head}</tr></thead><tbody>${rows.map(row)}</tbody></table>`;
}

function describeColumn(heading: string, at: number, rows: readonly Cell[][]) {
  const texts = rows.map((row) => row[at] ?? '').map((value) => (typeof value === 'string' ? value : value.text));
  const longest = texts.reduce((most, text) => Math.max(most, text.length), 0);
  const words = longest > SHORT_CELL ? 'long' : 'short';
  return { heading, at, longest, kind: at > 0 && texts.every((text) => !text || FIGURE.test(text)) ? 'figure' : words };
}

const branches = (nodes: readonly TreeNode[]): Markup =>
  html`<ul>${nodes.map(
    ({ text, status, children = [] }) =>
      html`<li><p>${status && html`${cell(status)} `}${inline(text)}</p>${children.length > 0 && branches(children)}</li>`,
  )}</ul>`;
