// A report cut to one screen.
import { rowsOf, terminalWidth } from '../base/terminal.ts';
import { clip } from '../base/text.ts';
import type { Report } from './document.ts';
import { blocksToMarkdown, inline } from './markdown.ts';

/** The verdict, and then the sections that fit whole in this many rows, in their order. */
export function toScreen({ verdict, sections }: Report, rows: number): string {
  let screen = cut(`# ${inline(verdict.headline)}\n\n${blocksToMarkdown(verdict.blocks)}`.trimEnd(), rows);
  for (const { heading, blocks } of sections.filter(({ appendix }) => !appendix)) {
    const longer = `${screen}\n\n## ${inline(heading)}\n\n${blocksToMarkdown(blocks)}`;
    if (rowsOf(longer) > rows) break;
    screen = longer;
  }
  return screen;
}

/** Long paragraphs are shortened before a line is dropped, since a verdict's warnings often come last. */
function cut(text: string, rows: number): string {
  let lines = text.split('\n');
  const fits = (): boolean => rowsOf(lines.join('\n')) <= rows;
  for (let most = rows; most >= 2 && !fits(); most--) lines = lines.map((line) => clip(line, most * terminalWidth()));
  while (!fits() && lines.length > 2) lines = [...lines.slice(0, -2), '…'];
  return lines.join('\n');
}
