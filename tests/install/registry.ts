// An npm registry on loopback. It serves the locked packages from the cache that `npm ci` has filled.
import { execSync } from 'node:child_process';
import { createReadStream, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import lock from '../../package-lock.json' with { type: 'json' };

const releases = Object.entries(lock.packages)
  .filter(([path]) => path)
  .map(([path, release]) => ({ name: path.split('node_modules/').at(-1), ...release }));

/** Resolves with the variables that point npm at it. The server keeps no process alive. */
export async function npmRegistry() {
  const env = { ...process.env, HOME: process.env.REAL_HOME };
  const cache = execSync('npm config get cache', { env, encoding: 'utf8' }).trim();
  const server = createServer((request, response) => {
    const [name, file] = decodeURIComponent(request.url.slice(1)).split('/-/');
    const known = releases.filter((release) => release.name === name);
    const release = file && known.find(({ version }) => file.endsWith(`-${version}.tgz`));
    if (release && existsSync(tarball(cache, release))) createReadStream(tarball(cache, release)).pipe(response);
    else if (file || known.length === 0) response.writeHead(404).end('{"error": "Not in the npm cache: run npm ci"}');
    else
      response.setHeader('content-type', 'application/json').end(JSON.stringify(listing(known, request.headers.host)));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening).unref());
  return {
    npm_config_registry: `http://127.0.0.1:${server.address().port}/`,
    npm_config_update_notifier: 'false',
    npm_config_audit: 'false',
    npm_config_fetch_retries: '0',
  };
}

function listing(known, host) {
  const versions = known.map(({ integrity, ...release }) => {
    const file = `${release.name.split('/').at(-1)}-${release.version}.tgz`;
    return [release.version, { ...release, dist: { integrity, tarball: `http://${host}/${release.name}/-/${file}` } }];
  });
  return { name: known[0].name, 'dist-tags': { latest: known[0].version }, versions: Object.fromEntries(versions) };
}

function tarball(cache, { integrity }) {
  const [algorithm, digest] = integrity.split('-');
  const hex = Buffer.from(digest, 'base64').toString('hex');
  return join(cache, '_cacache/content-v2', algorithm, hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
}
