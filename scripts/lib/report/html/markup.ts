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
