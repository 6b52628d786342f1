import { expect, test } from 'vitest';
import marketplace from '../../.claude-plugin/marketplace.json' with { type: 'json' };
import claude from '../../.claude-plugin/plugin.json' with { type: 'json' };
import gemini from '../../gemini-extension.json' with { type: 'json' };
import npm from '../../package.json' with { type: 'json' };
import plugin from '../../plugin.json' with { type: 'json' };
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { modelServer } from '../support/model-server.ts';
import { installCli } from '../support/real-clis.ts';
import { sandbox } from '../support/sandbox.ts';

test("each host's manifest says what plugin.json says", () => {
  const { $schema, ...shared } = plugin;
  const { name, version, description, license } = plugin;

  expect(claude).toEqual({ ...shared, hooks: './hooks/claude.json' });
  expect(gemini).toEqual({ name, version, description });
  expect(npm).toMatchObject({ name, version, description, license });
  expect(marketplace.plugins).toEqual([{ name, description, source: './' }]);
});

test.each(['marketplace.json', 'plugin.json'])('`claude plugin validate --strict` passes %s', async (file) => {
  const box = sandbox({ git: false });
  installCli(box, 'claude', await modelServer(() => 'Unused.'));

  const { code, stdout } = await box.exec('claude', [
    'plugin',
    'validate',
    '--strict',
    `${installRoot}/.claude-plugin/${file}`,
  ]);

  expect(code, stdout).toBe(0);
});
