import { fenced, oneLine, printable } from '../base/text.ts';
import { unicodePattern } from '../base/unicode-pattern.ts';
import { type Block, type Cell, cellText, type Exhibit, type Report, type TreeNode } from './document.ts';

export function toMarkdown({ kind, subject, verdict, sections }: Report): string {
  const parts = [
    `# ${inline(verdict.headline)}`,
    `${kind}: ${inline(subject)}`,
    blocksToMarkdown(verdict.blocks),
    ...sections.map(({ heading, blocks }) => `## ${inline(heading)}\n\n${blocksToMarkdown(blocks)}`),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

export const blocksToMarkdown = (blocks: readonly Block[]): string => blocks.map(blockToMarkdown).join('\n\n');

const markupIn = unicodePattern(
  String.raw`\\(?![\p{L}\p{N} ])|[\x60*]|<(?=[\w/!?])|\](?=[([:])|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|~(?=~)`,
  'g',
);

/** Foreign text on one line. Its code spans stay; it can open no HTML, link, image or emphasis. */
export function inline(text: string): string {
  const parts = oneLine(text).split(/((?<!`)`[^`]+`(?!`))/);
  return parts.map((part, at) => (at % 2 === 1 ? part : part.replace(markupIn(part), '\\$&'))).join('');
}

function blockToMarkdown(block: Block): string {
  switch (block.type) {
    case 'text':
      return block.text
        .split(/\n\s*\n/)
        .map(line)
        .join('\n\n');
    case 'facts':
      return block.facts.map(([label, value]) => `- **${inline(label)}:** ${inline(cellText(value))}`).join('\n');
    case 'list':
      return block.items.map((item, at) => `${block.ordered ? `${at + 1}.` : '-'} ${line(item)}`).join('\n');
    case 'table':
      return grid(block.columns, block.rows);
    case 'votes':
      return grid(
        ['Seat', ...block.rounds],
        block.seats.map(({ name, choices }) => [name, ...choices.map((choice) => choice ?? '–')]),
      );
    case 'tree':
      return branches(block.nodes, '').join('\n');
    case 'exhibits':
      return block.exhibits.map(exhibit).join('\n');
    case 'verbatim':
      return `**${inline(block.title)}**\n\n${fenced(printable(block.text), block.language?.replace(/\W/g, ''))}`;
    case 'prose':
      return prose(block.markdown);
  }
}

/** Inline text at the start of a line, where it must not begin a heading, list, quotation or rule either. */
const line = (text: string): string =>
  inline(text)
    .replace(/^[#>+=|-]/, '\\$&')
    .replace(/^(\d+)([.)]) /, '$1\\$2 ');

function grid(columns: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const row = (cells: readonly Cell[]): string =>
    `| ${cells.map((cell) => inline(cellText(cell)).replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(columns), row(columns.map(() => '---')), ...rows.map(row)].join('\n');
}

const branches = (nodes: readonly TreeNode[], indent: string): string[] =>
  nodes.flatMap(({ text, status, children = [] }) => [
    `${indent}- ${line(text)}${status ? ` (**${inline(cellText(status))}**)` : ''}`,
    ...branches(children, `${indent}  `),
  ]);

function exhibit({ path, line: number, status, quote, note }: Exhibit): string {
  const place = codeSpan(number ? `${path}:${number}` : path);
  return `- ${place} ${status.replace('_', ' ')}${quote ? `: ${codeSpan(quote)}` : ''}${note ? ` (${inline(note)})` : ''}`;
}

export function codeSpan(given: string): string {
  const text = oneLine(given) || ' ';
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [ticks, gap] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${ticks}${gap}${text}${gap}${ticks}`;
}

/** A model's Markdown keeps its lists, emphasis and code. Its headings sink below ours, and HTML and links stay text. */
function prose(markdown: string): string {
  const pieces = printable(markdown)
    .trim()
    .split(/^ {0,3}```(\w*)[^\n`]*\n([\s\S]*?)(?:^ {0,3}```+ *$|(?![\s\S]))/m);
  const written = pieces.map((piece, at) => {
    if (at % 3 === 1) return '';
    if (at % 3 === 2) return fenced(piece, pieces[at - 1]);
    const parts = piece.replace(/^([ \t>*+.)\d-]*)#{1,2}(?= |$)/gm, '$1###').split(/((?<![`\\])`[^`\n|]+`(?!`))/);
    return parts
      .map((part, index) => (index % 2 ? part : part.replace(/[\\`]|<(?=[\w/!?])|\](?=[([:])|~(?=~~)/g, '\\$&')))
      .join('');
  });
  return written.join('');
}
