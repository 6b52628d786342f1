import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonBlocks, lastJsonBlock, withoutLastBlock } from '../../scripts/lib/evidence/json-block.ts';

const a = { a: 1 };

test.each([
  ['blocks in order', '```json\n{"a":1}\n```\nThen\n```JSON\n{"b":2}\n```', [a, { b: 2 }]],
  ['no tag', '```\n{"a":1}\n```', [a]],
  ['tildes and long fences', '~~~json\n{"a":1}\n~~~\n`````json\n{"a":1}\n`````', [a, a]],
  ['one line', 'Here: ```json {"a":1}``` and {"b":2}', [a]],
  ['indentation and CRLF', '1. So:\r\n   ```json\r\n   {"a":1}\r\n   ```\r\n', [a]],
  ['an unclosed fence', '```json\n{"a":1}\nThat is all.', [a]],
  ['a mention of a fence', 'I end with a ```json block.\n```json\n{"a":1}\n```', [a]],
  ['code around it', '```ts\n{ b: 2 }\n```\n```json\n{"a":1}\n```\n```\nif (x) { y() }\n```', [a]],
  ['a block inside a Markdown fence', '```markdown\nSo:\n```json\n{"a":1}\n```\n```', [a]],
  ['a fence in a string', '```json\n{"a":"x\n```js\nf({})\n```\ny"}\n```', [{ a: 'x\n```js\nf({})\n```\ny' }]],
  ['commas and comments', '```json\n{\n  // it\'s "one\n  "a": 1, /* so */\n}\n```', [a]],
  ['a comment before it', '```jsonc\n// ballot\n{"a":1}\n```', [a]],
  ["Python's spelling", "```json\n{'a': None, 'b': True}\n```", [{ a: null, b: true }]],
  ['a missing last brace', '```json\n{"a":1\n```', [a]],
  ['a backslash that escapes nothing', '```json\n{"a":"\\d+\\.ts\\n"}\n```', [{ a: '\\d+\\.ts\n' }]],
  ['a bare object', 'Use {braces}. {"b": {"a": "}"}} Done.', [{ b: { a: '}' } }]],
  ['a bare object before code', '{"a":1}\n```ts\nconnect({ retries: 3 });\n```', [a]],
  ['nothing', 'No JSON {here}.', []],
])('reads %s', (_, text, values) => expect(jsonBlocks(text)).toEqual(values));

test.each([
  ['Only prose.', /no JSON object/],
  ['```json\n{"a":1}\n```\n```json\n{"a": "cut', /breaks off/],
  ['```json\n{"a":1}\n```\n```json\n{"a": 1} {"b" {{ 2\n```', /not valid/],
  ['```json\n[{"a":1}]\n```', /one object/],
])('names the fault of %j', (text, fault) =>
  expect(lastJsonBlock(text)).toEqual({ fault: expect.stringMatching(fault) }),
);

test('any object survives, whatever its strings hold', () => {
  const text = fc.string({ unit: fc.constantFrom('```', '```json', '\n', '{', '}', '"', '\\', ' //', 'a') });
  fc.assert(
    fc.property(fc.array(text), fc.constantFrom(0, 2), (list, indent) => {
      const answer = `So:\n\`\`\`json\n${JSON.stringify({ list }, null, indent)}\n\`\`\`\nDone.`;
      expect(lastJsonBlock(answer)).toEqual({ value: { list } });
    }),
  );
});

test.each([
  ['Seen in a.js.\n\n```json\n{"a": 1}\n```\n', 'Seen in a.js.'],
  ['Seen. ~~~JSON {"a": "```"} ~~~\r\nAlso b.js.', 'Seen.\n\nAlso b.js.'],
  ['It gives\n```json\n{"x": 1}\n```\nHints:\n```\n{"a": 1}\n```', 'It gives\n```json\n{"x": 1}\n```\nHints:'],
  ['Run:\n```sh\nnpm test\n```', 'Run:\n```sh\nnpm test\n```'],
])('the words around the last block of %j', (answer, words) => expect(withoutLastBlock(answer)).toBe(words));
