import { type Backend, type Confinement, type Rule, rulesOf } from './confinement.ts';

/** What ordinary programs need of macOS. A service that could act for them, such as Launch Services, is not here. */
const BASICS = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (subpath "/dev"))
(allow file-write* file-ioctl (regex #"^/dev/(null|zero|ptmx|dtracehelper|stdout|stderr|fd/[0-9]+)$"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.logger"
  "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))`;

const NETWORK = `(allow system-socket)
(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent" "com.apple.SecurityServer" "com.apple.networkd"
  "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))`;

/** macOS has one loopback for all, so with no network a test cannot reach even its own server. */
export const seatbelt: Backend = {
  name: 'Seatbelt',
  program: 'sandbox-exec',
  tested: false,
  install: 'Put /usr/bin, which holds sandbox-exec, on the PATH.',
  mend: 'Run Conclave outside any other sandbox, since they do not nest on macOS.',
  tempInside: (temp) => temp,
  args: (confinement) => ['-p', profile(confinement)],
};

/** The last rule that matches decides. */
function profile(confinement: Confinement): string {
  const { rules } = rulesOf({ ...confinement, write: [...confinement.write, confinement.temp] });
  return [BASICS, ...(confinement.network ? [NETWORK] : []), ...rules.map(statement)].join('\n');
}

function statement({ path, access }: Rule): string {
  const under = `(subpath "${path.replace(/["\\]/g, '\\$&')}")`;
  if (access === 'hide') return `(deny file-read-data file-write* ${under})`;
  return `(allow file-read* file-read-data ${under})\n(${access === 'write' ? 'allow' : 'deny'} file-write* ${under})`;
}
