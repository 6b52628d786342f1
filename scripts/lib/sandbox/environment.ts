import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readOptional } from '../base/optional-file.mjs';
import { GO_CACHE, GO_MODULES, homeIn, usersOwn, withoutLogins } from './home.ts';

const PASSED = new RegExp(
  `^(?:${[
    'PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|CI|USER|LOGNAME|LD_LIBRARY_PATH|DEVELOPER_DIR|SDKROOT',
    'NODE_PATH|PYTHONPATH|VIRTUAL_ENV|CONDA_PREFIX|PYENV_VERSION',
    'GOROOT|GOFLAGS|GOTOOLCHAIN|CGO_ENABLED|RUSTUP_TOOLCHAIN|CARGO_TARGET_DIR|JAVA_HOME',
  ].join('|')})$`,
);
const PASSED_WITH_NETWORK =
  /^(?:(?:https?|all|no)_proxy|(?:npm_config|corepack_npm)_registry|(?:pip|uv)_(?:extra_)?index_url|pip_cert|go(?:proxy|sumdb|nosumdb|private)|ssl_cert_(?:file|dir)|node_extra_ca_certs|(?:curl|requests)_ca_bundle|(?:git_ssl|cargo_http)_cainfo)$/i;

/** Of `env`, only what says where tools are and how they speak; with the network, also how to reach a registry. */
export function clearedEnvironment(env: NodeJS.ProcessEnv, network: boolean): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => PASSED.test(name) || (network && PASSED_WITH_NETWORK.test(name)));
  return Object.fromEntries(kept.map(([name, value]) => [name, value && withoutLogins(value)]));
}

/** Leads each toolchain to the sandbox's folders. Without the network it is told so, and fails at once. */
export function toolchainVariables(
  temp: string,
  { network, downloads }: { network: boolean; downloads: boolean },
): NodeJS.ProcessEnv {
  const home = homeIn(temp);
  const modules = usersOwn(GO_MODULES);
  const proxy = process.env.GOPROXY ?? /^GOPROXY=(.+)/m.exec(readOptional(usersOwn('.config/go/env')))?.[1];
  const online = withoutLogins(proxy ?? 'https://proxy.golang.org,direct');
  return {
    HOME: home,
    TMPDIR: temp,
    ...(!downloads && existsSync(modules) && { GOMODCACHE: modules }),
    GOCACHE: join(home, GO_CACHE),
    GOPROXY: `${pathToFileURL(join(modules, 'cache/download'))},${network ? online : 'off'}`,
    // Java does not look at HOME. With no tracking file, Maven takes a package whichever repository it came from.
    MAVEN_OPTS: `-Duser.home=${home} -Daether.enhancedLocalRepository.trackingFilename=none`,
    ...(!network && { CARGO_NET_OFFLINE: 'true', MAVEN_ARGS: '--offline', npm_config_offline: 'true' }),
  };
}
