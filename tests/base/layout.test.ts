import { expect, test } from 'vitest';
import { columns } from '../../scripts/lib/base/terminal.ts';
import { inWaves } from '../../scripts/lib/base/waves.ts';

test('a table gives wide characters two places, and combining marks none', () => {
  const rows = [
    ['設計', '1'],
    ['cafe\u0301', '20'],
    ['🙂', '300'],
  ];
  expect(columns(rows, { alignRight: (column) => column > 0 }).split('\n')).toEqual([
    '設計    1',
    'cafe\u0301   20',
    '🙂    300',
  ]);
});

test('waves follow what each item needs, keep clashing items apart, and name what is stuck', () => {
  const needs = { a: [], b: [], c: ['a'], d: ['e'], e: ['d'], f: ['missing'] };
  const dependencies = { idOf: (id) => id, needs: (id) => needs[id] };
  expect(inWaves(Object.keys(needs), dependencies)).toEqual({ waves: [['a', 'b'], ['c']], stuck: ['d', 'e', 'f'] });
  expect(inWaves(['a', 'b', 'c'], { ...dependencies, clash: () => true }).waves).toEqual([['a'], ['b'], ['c']]);
});
