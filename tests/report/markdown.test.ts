import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { blocksToMarkdown } from '../../scripts/lib/report/markdown.ts';

const render = (block) => new MarkdownIt({ html: true }).render(blocksToMarkdown([block]));
const pieces = [
  '<img src=x>',
  '![a](http://x/y)',
  '[a]: http://x',
  '[a]',
  '`',
  '``',
  '```',
  '~~~',
  '\\',
  '|',
  '\n',
  '\n\n',
  '# ',
  '- ',
  '    ',
  'word',
  ' ',
  '\x1b[2J',
];
const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 14 }).map((parts) => parts.join(''));

test("a model's text makes no tag, link, image or control sequence in any block", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      for (const block of [
        { type: 'text', text },
        { type: 'facts', facts: [[text, text]] },
        { type: 'list', items: [text] },
        { type: 'table', columns: ['a', 'b'], rows: [[text, text]] },
        { type: 'tree', nodes: [{ text, status: text }] },
        { type: 'exhibits', exhibits: [{ path: text, status: 'moved', quote: text, note: text }] },
        { type: 'verbatim', title: text, text },
        { type: 'prose', markdown: text },
      ]) {
        expect(render(block), block.type).not.toMatch(/<img|<a |<h1/);
        expect(render(block)).not.toContain('\x1b');
      }
    }),
    { numRuns: 1500 },
  );
});

test('a table keeps its cells, and ordinary text reads as it was written', () => {
  expect(render({ type: 'table', columns: ['a', 'b'], rows: [['x | y\nz', 'last']] })).toContain(
    '<td>x | y z</td>\n<td>last</td>',
  );
  const text = 'Call `get<T>()` on max_retries when a < b (see C:\\temp).';
  expect(blocksToMarkdown([{ type: 'text', text }])).toBe(text);
});
