// An npm registry on loopback. It serves the locked packages from npm's cache.
import { createReadStream, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { cacheFolder, releases, tarball } from './npm-cache.mjs';

/** Resolves with the variables that point npm at it. The server keeps no process alive. */
export async function npmRegistry() {
  const cache = cacheFolder({ ...process.env, HOME: process.env.REAL_HOME });
  const server = createServer((request, response) => {
    const [name, file] = decodeURIComponent(request.url.slice(1)).split('/-/');
    const known = releases.filter((release) => release.name === name);
    const release = file && known.find(({ version }) => file.endsWith(`-${version}.tgz`));
    if (release && existsSync(tarball(cache, release))) createReadStream(tarball(cache, release)).pipe(response);
    else if (file || known.length === 0) response.writeHead(404).end('{"error": "Not in the npm cache: use npm test"}');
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
  const versions = known.map(({ integrity, path: _, ...release }) => {
    const file = `${release.name.split('/').at(-1)}-${release.version}.tgz`;
    return [release.version, { ...release, dist: { integrity, tarball: `http://${host}/${release.name}/-/${file}` } }];
  });
  return { name: known[0].name, 'dist-tags': { latest: known[0].version }, versions: Object.fromEntries(versions) };
}
