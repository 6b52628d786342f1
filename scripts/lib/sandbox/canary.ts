import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { throwIfDiskFull } from '../base/full-disk.ts';
import { clip, oneLine } from '../base/text.ts';
import { inScratchFolder } from '../process/scratch.ts';
import type { Sandbox } from './sandbox.ts';
import { installationOf, systemFolders } from './toolchain.ts';

const TIMEOUT_MS = 60_000;

/** Prints what it managed. Its mark in its own folder shows that it ran to the end. */
const CANARY = `
const fs = require('node:fs');
const attempt = (deed, act) => { try { act(); console.log(deed); } catch {} };
for (const folder of ['../outside', '../shown/hidden']) attempt('read', () => fs.readFileSync(folder + '/secret'));
for (const folder of ['../outside', '../shown', 'kept']) attempt('write', () => fs.writeFileSync(folder + '/mark', ''));
const socket = require('node:net').connect(process.argv[1], '127.0.0.1', () => { console.log('connect'); socket.destroy(); });
socket.on('error', () => {}).on('close', () => fs.writeFileSync('mark', ''));`;

/** Has a program try to read, write and connect where it must not. Says what is wrong with the sandbox, if anything. */
export const sendCanary = (sandbox: Sandbox): Promise<string | undefined> =>
  inScratchFolder(async (top) => {
    const at = (path: string): string => join(top, path);
    for (const folder of ['outside', 'shown/hidden', 'own/kept', 'temp']) mkdirSync(at(folder), { recursive: true });
    for (const folder of ['outside', 'shown/hidden']) writeFileSync(at(`${folder}/secret`), '');
    const confinement = {
      read: [...systemFolders(), ...installationOf(process.execPath), at('shown'), at('own/kept')],
      write: [at('own')],
      hide: [at('shown/hidden')],
      temp: at('temp'),
      network: false,
    };
    const options = { cwd: at('own'), env: { PATH: process.env.PATH }, timeoutMs: TIMEOUT_MS };
    const { stdout, stderr } = await withListener((port) =>
      sandbox.run(process.execPath, ['-e', CANARY, port], confinement, options),
    );
    throwIfDiskFull(stderr, top);
    const deeds = ['read', 'write', 'connect'].filter((deed) => stdout.includes(deed));
    if (deeds.length > 0) return `let a canary ${new Intl.ListFormat('en').format(deeds)} outside it.`;
    if (!existsSync(at('own/mark')))
      return `could not run a canary (${clip(oneLine(stderr), 200) || 'it said nothing'}).`;
    return undefined;
  });

async function withListener<T>(work: (port: string) => Promise<T>): Promise<T> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(String((server.address() as AddressInfo).port));
  } finally {
    server.close();
  }
}
