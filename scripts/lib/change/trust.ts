// How commands may run on a change that no person has read. They run a model's code, whoever wrote the command itself.

import { isLockFile, isTestPath } from '../proof/rules/paths.ts';
import { quoted, someOf } from '../report/gist.ts';
import { action, type Flow, Halt } from '../run/flow.ts';
import { findSandbox } from '../sandbox/sandbox.ts';
import { sandboxSymptom } from '../sandbox/symptom.ts';
import { type Approved, approveCommands, type Commands, inSandbox, waived } from './approve.ts';
import type { Settings } from './commands.ts';

/** In the sandbox; outside it, once approved; or outside it unasked, for `--no-sandbox`. */
export type Trust = 'sandbox' | 'approval' | 'waived';

const UNATTENDED_CURE = 'Run it at a terminal to approve that, or give --no-sandbox on a machine that is disposable.';

const MANIFEST =
  /(?:^|\/)(?:package\.json|\.(?:npm|yarn)rc(?:\.yml)?|\.pnpmfile\.cjs|pnpm-workspace\.yaml|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|pip\.conf|Cargo\.toml|\.cargo\/config(?:\.toml)?|go\.(?:mod|work)|Gemfile|[^/]+\.gemspec|composer\.json|pom\.xml|[^/]+\.gradle(?:\.kts)?|mix\.exs|[^/]+\.csproj)$/;

export const isManifest = (path: string): boolean => MANIFEST.test(path) && !isTestPath(path);

/**
 * What the user asked for, or approval where there is no sandbox. It ends the run before any model is paid if nobody is
 * there to approve. In a host it is a model that typed `setup`, so that gets the network only with the user's word.
 */
export function* settleTrust(name: string, wanted: Trust, setup?: string): Flow<Trust> {
  const { hosted, attended, missing } = yield* action(name, async ({ host, attended }) => {
    const sandbox = wanted === 'sandbox' ? await findSandbox() : undefined;
    return { hosted: host !== null, attended, missing: sandbox?.ok === false ? sandbox : undefined };
  });
  const trust = missing ? 'approval' : wanted;
  if (trust === 'approval' && !attended) {
    const problem = "Commands would run a model's code outside any sandbox, and nobody is here to approve them.";
    throw new Halt(`${missing?.reason ?? ''} ${problem}`.trim(), `${missing?.cure ?? ''} ${UNATTENDED_CURE}`.trim());
  }
  const isAsked = hosted && trust === 'sandbox' && setup;
  if (
    isAsked &&
    !(yield* approveCommands(`${name}/approval`, 'Run this in the sandbox, with the network?', { setup }))
  ) {
    throw new Halt('The setup was not approved.', 'Start again without --setup.');
  }
  return trust;
}

/** No fix could pass a reproducer that lacks its database, so that is said before a fixer is paid. */
export function sandboxObstacle(output: string | undefined): { problem: string; cure: string } | undefined {
  const symptom = sandboxSymptom(output);
  if (!symptom) return undefined;
  return {
    problem: `The reproducer seems to fail for lack of the network, a service or a key, which the sandbox withholds: ${quoted(symptom)}.`,
    cure: 'With --ask, at a terminal, you can approve the commands to run outside it; on a machine that is disposable, give --no-sandbox. If that failure is the bug, name it with --expect.',
  };
}

/** Null if the user declines, or if nobody is there to ask. */
export function* permit<Wanted extends Commands>(
  name: string,
  trust: Trust,
  why: string,
  wanted: Wanted,
): Flow<(Approved<Wanted> & Pick<Settings, 'sandbox'>) | null> {
  if (trust === 'sandbox') return inSandbox(wanted);
  return trust === 'waived' ? waived(wanted) : yield* approveCommands(name, why, wanted, { optional: true });
}

/** Why the setup, which has the network, may not run on this change. It installs whatever the manifests then say. */
export function* setupRefusal(
  trust: Trust,
  setup: string | undefined,
  touched: readonly string[],
  folder: string,
): Flow<string | undefined> {
  const manifests = touched.filter((path) => isLockFile(path) || isManifest(path));
  if (!setup || trust === 'waived' || manifests.length === 0) return undefined;
  const why = `A model has changed ${someOf(manifests)}, in ${folder}. Run the setup on that, with the network?`;
  if (yield* approveCommands('approval', why, { setup }, { optional: true, afresh: true })) return undefined;
  return `It changes ${someOf(manifests)}, and the setup was not approved to run on that. ${UNATTENDED_CURE}`;
}
