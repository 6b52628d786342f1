// A sandbox has a HOME of its own. Toolchains write their caches there, and find links to what the user has installed.
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside, writeText } from '../base/files.ts';
import { readOptional } from '../workspace/disk.ts';

/** Folders under HOME, each with the variable that moves it. */
const MOVED_BY: Record<string, string> = {
  '.cargo': 'CARGO_HOME',
  '.rustup': 'RUSTUP_HOME',
  '.pyenv': 'PYENV_ROOT',
  '.cache': 'XDG_CACHE_HOME',
  '.config': 'XDG_CONFIG_HOME',
  '.local/share': 'XDG_DATA_HOME',
  '.local/state': 'XDG_STATE_HOME',
  'go/pkg/mod': 'GOMODCACHE',
  go: 'GOPATH',
};

const GO_MODULES = 'go/pkg/mod';
const TOOLS = `.rustup .pyenv .local/lib .local/share/uv/python .local/share/mise .config/mise .asdf .tool-versions
  .volta .cache/node/corepack .cache/ms-playwright .m2/wrapper .m2/toolchains.xml`.split(/\s+/);
/** Downloaded packages, each with the manifest of the projects that use them. */
const PACKAGES: Record<string, string> = {
  '.cargo/registry': 'Cargo.toml',
  '.cargo/git': 'Cargo.toml',
  '.m2/repository': 'pom.xml',
};

/** Settings that say where packages come from, each with the parts of it that do. Logins stand in the others. */
const REGISTRY_SETTINGS: Record<string, RegExp> = {
  '.npmrc': /^(?:(?:@[\w.-]+:)?registry|cafile|(?:https-|no)?proxy)\s*=.*/gm,
  '.config/pip/pip.conf': /^(?:\[\w+\]|(?:(?:extra-)?index-url|cert|proxy|trusted-host)\s*=.*)/gm,
  '.config/go/env': /^GO(?:PROXY|SUMDB|NOSUMDB|PRIVATE|FLAGS|TOOLCHAIN)=.*/gm,
  '.cargo/config.toml': /^(?:\[[^[].*\]|(?:replace-with|registry|index|cainfo|proxy)\s*=.*)/gm,
  '.m2/settings.xml': /<settings[^>]*>|<mirrors>[\s\S]*?<\/mirrors>|<\/settings>/g,
};

const PASSED = new RegExp(
  `^(?:${[
    'PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|CI|USER|LOGNAME|LD_LIBRARY_PATH|DEVELOPER_DIR|SDKROOT',
    'NODE_PATH|PYTHONPATH|VIRTUAL_ENV|CONDA_PREFIX|PYENV_VERSION',
    'GOROOT|GOFLAGS|GOTOOLCHAIN|CGO_ENABLED|RUSTUP_TOOLCHAIN|CARGO_TARGET_DIR|JAVA_HOME',
  ].join('|')})$`,
);
const PASSED_WITH_NETWORK =
  /^(?:(?:https?|all|no)_proxy|(?:npm_config|corepack_npm)_registry|(?:pip|uv)_(?:extra_)?index_url|pip_cert|go(?:proxy|sumdb|nosumdb|private)|ssl_cert_(?:file|dir)|node_extra_ca_certs|(?:curl|requests)_ca_bundle|(?:git_ssl|cargo_http)_cainfo)$/i;

/** The user's toolchains and packages, which the links in a sandbox's HOME lead to. */
export const installedForUser = (): string[] =>
  [...TOOLS, ...Object.keys(PACKAGES), GO_MODULES].map((path) => usersOwn(path));

/** `downloadsFor` says whether a setup may add packages for a manifest, so that the user's cannot just be linked. */
export function furnishHome(home: string, downloadsFor: (manifest: string) => boolean): void {
  mkdirSync(home, { recursive: true });
  for (const path of [...TOOLS, ...Object.keys(PACKAGES)].filter((each) => existsSync(usersOwn(each)))) {
    const manifest = PACKAGES[path];
    if (manifest && downloadsFor(manifest)) linkFiles(usersOwn(path), join(home, path));
    else linkIntoHome(home, path, usersOwn(path));
  }
  for (const [path, wanted] of Object.entries(REGISTRY_SETTINGS)) {
    const parts = readOptional(usersOwn(path)).match(wanted);
    if (parts) writeText(join(home, path), `${withoutLogins(parts.join('\n'))}\n`);
  }
}

/** Of `env`, only what says where tools are and how they speak; with the network, also how to reach a registry. */
export function clearedEnvironment(env: NodeJS.ProcessEnv, network: boolean): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => PASSED.test(name) || (network && PASSED_WITH_NETWORK.test(name)));
  return Object.fromEntries(kept.map(([name, value]) => [name, value && withoutLogins(value)]));
}

/** Leads each toolchain to the sandbox's folders. Without the network it is told so, and fails at once. */
export function toolchainVariables(
  { home, temp }: { home: string; temp: string },
  { network, downloads }: { network: boolean; downloads: boolean },
): NodeJS.ProcessEnv {
  const modules = usersOwn(GO_MODULES);
  const proxy = process.env.GOPROXY ?? /^GOPROXY=(.+)/m.exec(readOptional(usersOwn('.config/go/env')))?.[1];
  const online = withoutLogins(proxy ?? 'https://proxy.golang.org,direct');
  return {
    HOME: home,
    TMPDIR: temp,
    ...(!downloads && existsSync(modules) && { GOMODCACHE: modules }),
    GOPROXY: `${pathToFileURL(join(modules, 'cache/download'))},${network ? online : 'off'}`,
    // Java does not look at HOME. With no tracking file, Maven takes a package whichever repository it came from.
    MAVEN_OPTS: `-Duser.home=${home} -Daether.enhancedLocalRepository.trackingFilename=none`,
    ...(!network && { CARGO_NET_OFFLINE: 'true', MAVEN_ARGS: '--offline', npm_config_offline: 'true' }),
  };
}

export function linkIntoHome(home: string, path: string, target: string): void {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  symlinkSync(target, join(home, path));
}

/** Where the user keeps what is by default at this path under HOME. */
export function usersOwn(path: string, movedBy: Record<string, string> = {}): string {
  for (const [folder, variable] of Object.entries({ ...movedBy, ...MOVED_BY })) {
    const moved = process.env[variable]?.split(delimiter)[0];
    if (moved && isInside(folder, path)) return join(moved, relative(folder, path));
  }
  return join(homedir(), path);
}

/** Real folders with links for files, so that a download can be put among them. An unpacked crate is linked whole. */
function linkFiles(source: string, target: string): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isDirectory() && !existsSync(join(from, '.cargo-ok'))) linkFiles(from, to);
    else symlinkSync(from, to);
  }
}

const withoutLogins = (text: string): string => text.replace(/(?<=:\/\/)[^/\s]*@/g, '');
