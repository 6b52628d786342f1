import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unicodePattern } from '../../scripts/lib/base/unicode-pattern.ts';

test.each(['L', 'Lu', 'Ll', 'N', 'M', 'P'])('the class %s finds the same in any text, ASCII or not', (name) => {
  const source = `[\\p{${name}}_]+`;
  const patternFor = unicodePattern(source, 'g');
  const allAscii = String.fromCharCode(...Array(128).keys());
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (more) => {
      const text = allAscii + more;
      expect(text.match(patternFor(text))).toEqual(text.match(new RegExp(source, 'gu')));
    }),
    { seed: 1, examples: [['']] },
  );
});
