import MarkdownIt from 'markdown-it';
import { printable } from '../../base/text.ts';
import type { Cell } from '../document.ts';

/** HTML that we made. Any plain string is text, and is escaped on its way in. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

export const html = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(parts.map((part, at) => part + sourceOf(values[at])).join(''));

/** A report's text, with its `code spans`. */
export const inline = (text: string): Markup =>
  html`${text.split(/(?<!`)`([^`]+)`(?!`)/).map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part))}`;

export const cell = (value: Cell): Markup =>
  typeof value === 'string' ? inline(value) : html`<span class="status ${value.tone}">${inline(value.text)}</span>`;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const markdown = new MarkdownIt({ html: false });
const { rules } = markdown.renderer;

markdown.validateLink = (url) => /^https?:\/\//i.test(url);
rules.image = (tokens, at) => html`[image: ${tokens[at]?.content}]`.source;
// The address stays in sight, so that a link's words cannot disguise it.
rules.link_open = (tokens, at) => {
  const address = String(tokens[at]?.attrGet('href'));
  return html`<a href="${address}" rel="noreferrer nofollow" data-host="${/^\w+:\/\/(?:[^/?#]*@)?([^/?#]*)/.exec(address)?.[1]}">`
    .source;
};
// A model's headings are no part of the page's outline.
rules.heading_open = () => '<p class="subhead">';
rules.heading_close = () => '</p>';
// Alignment would need style attributes, which the page's policy forbids.
rules.th_open = () => '<th scope="col">';
rules.td_open = () => '<td>';

/** A model's Markdown. It keeps its lists, tables, emphasis and web links, and can load nothing. */
export const proseToHtml = (text: string): Markup =>
  html`<div class="prose">${new Markup(markdown.render(printable(text)))}</div>`;
