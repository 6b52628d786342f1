import { describe, expect, test } from 'vitest';
import { check, fixedProject, IDLE, REPRO } from '../proof/project.ts';
import { lacks } from '../support/needs.ts';

const NEEDS_KEY = `if (!process.env.SHOP_API_KEY) throw new Error('SHOP_API_KEY is not set');\n`;
const env = { SHOP_API_KEY: 'dummy' };
const project = (files) => fixedProject(files, { programs: ['bwrap'] });

test('prove --sandbox runs nothing where there is none', async () => {
  const box = fixedProject();
  const { code, stderr } = await box.conclave(['prove', '--sandbox', '--repro', `touch ${box.top}/ran`]);
  expect({ code, ran: box.exists('../ran') }).toEqual({ code: 2, ran: false });
  expect(stderr).toContain('bubblewrap');
});

describe.skipIf(lacks('bwrap'))('prove --sandbox', () => {
  test('says when the base fails only there', async () => {
    const box = project({ 'tests/add.js': NEEDS_KEY + check() });
    expect(await box.prove(REPRO, ['--sandbox'], { env })).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringMatching(/sandbox.*SHOP_API_KEY/),
      next: expect.stringContaining('without --sandbox'),
    });
    expect((await box.prove(REPRO, [], { env })).verdict).toBe('proven');
  });

  test('runs a steady reproducer four times on each side', async () => {
    const { verdict, turns } = await project().prove(REPRO, ['--sandbox']);
    expect({ verdict, turns }).toMatchObject({ verdict: 'proven', turns: { base_runs: 4, fix_runs: 4 } });
  });

  test('still refuses an idle fix', async () => {
    const box = project();
    box.write({ 'src/math.js': IDLE });
    expect((await box.prove(REPRO, ['--sandbox'])).verdict).toBe('not_fixed');
  });

  test('reads a report under /tmp, and names the tests that could not run there', async () => {
    const tests = `const { test } = require('node:test');
      test('doubles', () => require('assert').equal(require('../src/math.js').double(2), 4));
      test('pays', () => { ${NEEDS_KEY} });`;
    const box = project({ 'tests/suite.js': tests });

    const reporters =
      '--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=/tmp/report.xml';
    const proof = await box.prove(REPRO, ['--sandbox', '--suite', `node --test ${reporters} tests/suite.js`], { env });
    expect(proof).toMatchObject({
      verdict: 'proven',
      suite: { compared_by: 'junit', already_failing: [expect.stringContaining('pays')] },
      notes: [expect.stringMatching(/sandbox.*SHOP_API_KEY/)],
    });
  });
});
