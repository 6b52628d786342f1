// The dashboard as plain text: aligned columns and wrapped lines, which read the same in a terminal and in a chat.
import { columns } from '../base/terminal.ts';
import { oneLine } from '../base/text.ts';
import { type Block, type Cell, cellText, type Report } from '../report/document.ts';
import { blocksToMarkdown } from '../report/markdown.ts';

const WIDTH = 80;
const INDENT = '  ';
/** Tables that follow one another line up, as long as their labels fit this. */
const LABEL_WIDTH = 22;

export function toTerminal({ subject, verdict, sections }: Report): string {
  const head = [oneLine(subject), '', verdict.headline, ...verdict.blocks.flatMap((block) => linesOf(block, ''))];
  const parts = sections.map(
    ({ heading, blocks }) => `${heading}\n${blocks.map((block) => linesOf(block, INDENT).join('\n')).join('\n')}`,
  );
  return [head.join('\n'), ...parts].join('\n\n');
}

function linesOf(block: Block, indent: string): string[] {
  if (block.type === 'text') return wrapped(block.text, indent, indent);
  if (block.type === 'list') return block.items.flatMap((item) => wrapped(item, `${indent}- `, `${indent}  `));
  if (block.type === 'table') return [grid([['', ...block.columns.slice(1)], ...block.rows], indent)];
  return [blocksToMarkdown([block])];
}

/** Labels to the left, figures to the right. */
function grid(cells: readonly Cell[][], indent: string): string {
  const rows = cells.map((row) => row.map((cell) => oneLine(cellText(cell))));
  const labelWidth = (rows[0]?.length ?? 0) > 3 ? 0 : LABEL_WIDTH;
  return columns(rows, { indent, labelWidth, alignRight: (column) => column > 0 });
}

/** A command in backticks stays on one line, so that it can be copied. */
function wrapped(text: string, first: string, rest: string): string[] {
  const lines: string[] = [];
  for (const word of oneLine(text).match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const line = lines.at(-1);
    if (line !== undefined && line.length + word.length < WIDTH) lines[lines.length - 1] = `${line} ${word}`;
    else lines.push((line === undefined ? first : rest) + word);
  }
  return lines;
}
