import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { journalLine, readJournal } from '../../scripts/lib/run/store/journal.ts';
import { sandbox } from '../support/sandbox.ts';

const start = { type: 'start', format: 1, root: '/project' };
const results = fc.array(
  fc.record({ type: fc.constant('result'), step: fc.string(), value: fc.string({ unit: 'binary' }) }),
  { minLength: 1 },
);
const path = sandbox({ git: false }).path('journal.jsonl');

test('a journal cut at any byte gives exactly its whole entries', () => {
  fc.assert(
    fc.property(results, fc.nat(), (entries, cut) => {
      const body = Buffer.from(entries.map(journalLine).join(''));
      const kept = body.subarray(0, cut % (body.length + 1));
      writeFileSync(path, Buffer.concat([Buffer.from(journalLine(start)), kept]));
      expect(readJournal(path).entries).toEqual(entries.slice(0, kept.filter((byte) => byte === 10).length));
    }),
  );
});

test('a damaged whole line is named, wherever it stands', () => {
  fc.assert(
    fc.property(
      results,
      fc.nat(),
      fc.constantFrom('', '{', 'null', '{"type":"unheard-of"}'),
      (entries, place, junk) => {
        const at = place % entries.length;
        writeFileSync(path, journalLine(start) + entries.map(journalLine).with(at, `${junk}\n`).join(''));
        expect(() => readJournal(path)).toThrow(`Line ${at + 2} of`);
      },
    ),
  );
});

test('a later format asks for an update', () => {
  writeFileSync(path, journalLine({ ...start, format: 2 }));
  expect(() => readJournal(path)).toThrow('Update Conclave');
});

test('an earlier reading changes nothing, whether the journal has grown, shrunk or been written anew', () => {
  const write = (entries) => writeFileSync(path, [start, ...entries].map(journalLine).join(''));
  fc.assert(
    fc.property(results, results, fc.nat(), (first, later, cut) => {
      write(first);
      const earlier = readJournal(path);
      for (const entries of [[...first, ...later], first.slice(0, cut % first.length), later]) {
        write(entries);
        expect(readJournal(path, earlier).entries).toEqual(entries);
      }
    }),
  );
});
