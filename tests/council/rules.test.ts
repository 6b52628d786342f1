import { expect, test } from 'vitest';
import { tally } from '../../scripts/lib/protocols/council/ballot/tally.ts';
import { sameVendorWarning, seatMembers } from '../../scripts/lib/protocols/council/members.ts';
import { goesOn, plannedCalls } from '../../scripts/lib/protocols/council/rules.ts';

/** One letter a member: its choice, in capitals if it found new evidence, or `-` for no ballot. */
const round = (choices, at) => {
  const votes = [...choices].map((letter, member) => ({
    member,
    choice: letter === '-' ? null : letter.toLowerCase(),
    counted: letter !== '-',
    evidence: /[A-Z]/.test(letter) ? [{ path: 'file', line: at, status: 'verified' }] : [],
  }));
  const count = tally(
    votes.map((vote) => ({ ...vote, verdict: vote.choice })),
    votes.length,
  );
  return { votes, count, experiments: [] };
};

test.each([
  ['aaa', false],
  ['aa-', false],
  ['a--', false],
  ['aab', true],
  ['aab aaB', false],
  ['abc', true],
  ['abc abc', false],
  ['abc Abc', true],
  ['abc bac', true],
  ['abc abb', true],
  ['abc abb abb', false],
  ['ab ba ab ba ab', false],
])('after %s the debate goes on: %s', (rounds, expected) => {
  expect(goesOn(rounds.split(' ').map(round), { rounds: 5, stopAt: 'rebuttal' })).toBe(expected);
});

test.each([
  [{ rounds: 3, clerk: true }, false, { most: 10, likely: 4 }],
  [{ rounds: 3, clerk: true }, true, { most: 13, likely: 5 }],
  [{ rounds: 1, clerk: false }, true, { most: 3, likely: 3 }],
])('three seats with %j, on a question that is open: %s, announce %j', (settings, open, calls) => {
  expect(plannedCalls(3, settings, open)).toEqual(calls);
});

const seat = (vendor) => ({ key: vendor, display_name: vendor, vendor, model: null, other_models: ['m2'] });
const host = { name: 'claude', vendor: 'anthropic', subagents: true };

test.each([
  [host, [], 'subagent-architect subagent-skeptic subagent-operator'],
  [host, ['openai'], 'openai subagent-architect subagent-skeptic'],
  [host, ['openai', 'google'], 'openai google subagent-architect'],
  [host, ['openai', 'anthropic'], 'openai anthropic'],
  [{ ...host, subagents: false }, ['openai'], 'openai'],
  [null, ['openai'], 'openai-architect openai-skeptic openai-operator'],
  [null, ['openai', 'google'], 'openai google'],
])('host %j with %j seats %s', (each, vendors, keys) => {
  expect(
    seatMembers({ host: each, seats: vendors.map(seat) }, 0)
      .map(({ key }) => key)
      .join(' '),
  ).toBe(keys);
});

test.each([
  ['xy', undefined],
  ['xx', 'Both seats'],
  ['xxx', 'All 3 seats'],
  ['xyx', 's0, s2'],
])('among the vendors %s, one family is named as %s', (vendors, who) => {
  const members = [...vendors].map((vendor, at) => ({ name: `s${at}`, vendor }));
  expect(sameVendorWarning(members)?.split(' are one model family')[0]).toBe(who);
});
