import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHall } from '../src/hall.js';

test('a seat is sold once', async () => {
  const book = createHall();
  assert.ok(await book('A1', { name: 'Ana' }));
  assert.equal(await book('A1', { name: 'Ben' }), null);
});

test('a declined card leaves the seat free', async () => {
  const book = createHall();
  await assert.rejects(book('A1', { name: 'Ana', card: 'expired' }));
  assert.ok(await book('A1', { name: 'Ben' }));
});
