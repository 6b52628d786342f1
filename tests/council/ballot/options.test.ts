import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeOptions, matchOption } from '../../../scripts/lib/protocols/council/ballot/options.ts';

test.each([
  ['SQLite, Keep the monolith', 'sqlite, keep-the-monolith'],
  ['C, C++, C#', 'c, c-plus-plus, c-sharp'],
  ['Redis, redis, Redis 2', 'redis-3, redis, redis-2'],
  ['-1, 1', '1-2, 1'],
  ['1.5, 1-5', '1-5-2, 1-5'],
  ['Да, 保留, 🚀', 'да, 保留, option-3'],
])('the ids of %s', (texts, ids) => {
  expect(makeOptions(texts.split(', ')).map(({ id }) => id)).toEqual(ids.split(', '));
});

test.each([
  ['SQLITE', ['SQLite', 'Postgres'], 'sqlite'],
  ['**Keep the monolith.**', ['Keep the monolith', 'Split'], 'keep-the-monolith'],
  ['c#', ['C', 'C++', 'C#'], 'c-sharp'],
  ['PUT', ['put', 'PUT'], 'put-2'],
  ['C++', ['C', 'Rust'], undefined],
  ['-5', ['5', '6'], undefined],
  ['', ['🚀', '🐢'], undefined],
])('%j among %j is %s', (named, texts, id) => expect(matchOption(named, makeOptions(texts))?.id).toBe(id));

test('every id, and every text that is given once, names its own option', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'aA2 -+#.'), maxLength: 4 })), (texts) => {
      const options = makeOptions(texts);
      for (const option of options) {
        expect(matchOption(option.id, options)).toBe(option);
        const isSingle = option.text && options.filter(({ text }) => text === option.text).length === 1;
        if (isSingle) expect(matchOption(option.text, options)).toBe(option);
      }
    }),
  );
});
