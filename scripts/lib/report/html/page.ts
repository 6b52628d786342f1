import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readText } from '../../base/files.ts';
import { installRoot } from '../../base/places.mjs';
import { clip, oneLine } from '../../base/text.ts';
import type { Report, Section } from '../document.ts';
import { blocksToHtml } from './blocks.ts';
import { html, inline, Markup } from './markup.ts';

const STYLE_SHEETS = ['page.css', 'blocks.css', 'table.css', 'code.css', 'votes.css'];
const SECTIONS_WORTH_A_MENU = 5;
const LONG_HEADLINE = 70;
/** A longer heading would crowd the margin, so it stands above its section. */
const LONG_HEADING = 44;

/** One page that needs no other file. Its policy admits our style sheet, by its hash, and nothing else. */
export function toHtml({ kind, subject, verdict, sections }: Report, colophon: string): string {
  const style = STYLE_SHEETS.map((name) => readText(join(installRoot, 'scripts/lib/report/html', name))).join('\n');
  const hash = createHash('sha256').update(style).digest('base64');
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${clip(oneLine(verdict.headline), 100)} · ${kind}</title>
<style>${new Markup(style)}</style>
</head>
<body>
<main>
<header class="${verdict.tone}">
<p class="kind">${kind}</p>
<div class="title">
<h1 class="${verdict.headline.length > LONG_HEADLINE ? 'long' : 'short'}">${inline(verdict.headline)}</h1>
<p class="subject">${inline(subject)}</p>
</div>
<div class="verdict">${blocksToHtml(verdict.blocks)}</div>
</header>
${sections.length >= SECTIONS_WORTH_A_MENU && menu(sections)}
${sections.map(section)}
</main>
<footer><p>Conclave</p><p>${inline(colophon)}</p></footer>
</body>
</html>
`.source;
}

const menu = (sections: readonly Section[]): Markup =>
  html`<nav aria-labelledby="contents"><p id="contents">Contents</p><ul>${sections.map(
    ({ heading }, at) => html`<li><a href="#part-${at + 1}">${inline(heading)}</a></li>`,
  )}</ul></nav>`;

const section = ({ heading, blocks, appendix }: Section, at: number): Markup =>
  html`<section id="part-${at + 1}" class="${heading.length > LONG_HEADING ? 'titled' : 'labelled'}"><h2>${inline(heading)}</h2><div class="body">${blocksToHtml(blocks, appendix)}</div></section>\n`;
