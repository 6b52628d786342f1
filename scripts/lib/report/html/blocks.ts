import type { Block, TreeNode } from '../document.ts';
import { exhibitsToHtml, verbatimToHtml } from './code.ts';
import { cell, html, inline, type Markup, proseToHtml } from './markup.ts';
import { tableToHtml } from './table.ts';
import { votesToHtml } from './votes.ts';

export const blocksToHtml = (blocks: readonly Block[], inAppendix = false): Markup =>
  html`${blocks.map((each) => html`${block(each, inAppendix)}\n`)}`;

function block(given: Block, inAppendix: boolean): Markup {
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
      return tableToHtml(given.columns, given.rows);
    case 'votes':
      return votesToHtml(given);
    case 'tree':
      return html`<div class="tree">${branches(given.nodes)}</div>`;
    case 'exhibits':
      return exhibitsToHtml(given.exhibits, inAppendix);
    case 'verbatim':
      return verbatimToHtml(given);
    case 'prose':
      return proseToHtml(given.markdown);
  }
}

const branches = (nodes: readonly TreeNode[]): Markup =>
  html`<ul>${nodes.map(
    ({ text, status, children = [] }) =>
      html`<li><p>${status && html`${cell(status)} `}${inline(text)}</p>${children.length > 0 && branches(children)}</li>`,
  )}</ul>`;
