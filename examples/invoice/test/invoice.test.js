import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/invoice.js';

test('adds prices', () => assert.equal(total(['2.50', '4.25']), '6.75'));

test('subtracts a refund', () => assert.equal(total(['10.00', '-2.50']), '7.50'));

test('an empty invoice is free', () => assert.equal(total([]), '0.00'));
