// tests/samples/journals/SCENARIO/VERSION holds a run as that version of its protocol wrote it: finished, and stopped
// part of the way with the project and the state folder as they were then.

import { isUtf8 } from 'node:buffer';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import glob from 'fast-glob';
import { folderKey, installRoot } from '../../scripts/lib/base/places.mjs';
import { slug } from '../../scripts/lib/base/text.ts';
import { entriesOf, journalOf, stopWorker } from '../support/crashes.ts';
import { disturb } from '../support/disturbed.ts';
import { until } from '../support/sandbox.ts';
import { SCENARIOS } from './scenarios.ts';

/** Users hold runs of these versions, so their samples are never recorded again. */
const RELEASED = Object.fromEntries(
  Object.entries({
    1: 'council follow-up arbitration eval fix debug-loop war-room-and-apply cdo-debug cdo',
    2: 'review review-again planning implement',
  }).flatMap(([version, scenarios]) => scenarios.split(' ').map((scenario) => [scenario, Number(version)])),
);

/** A hosted run is stopped after this many commands, by when it has made its worktrees. */
const COMMANDS_BEFORE_STOP = 3;

const folderOf = (scenario) => join(installRoot, 'tests/samples/journals', slug(scenario));

export const samples = () =>
  Object.keys(SCENARIOS).flatMap((scenario) =>
    glob.sync('*', { cwd: folderOf(scenario), onlyDirectories: true }).map((version) => {
      const path = (name) => join(folderOf(scenario), version, name);
      const { protocol } = JSON.parse(readFileSync(path('finished.jsonl'), 'utf8').split('\n')[0]);
      return { scenario, protocol, version: Number(version), path };
    }),
  );

/** Plays a scenario, and stores it as the sample of its protocol's version. */
export async function record(scenario) {
  const { box, play } = await SCENARIOS[scenario]();
  const { conclave } = box;
  let [commands, stopped] = [0, undefined];
  box.conclave = async (args, options) => {
    const ended = await conclave(args, options);
    const waits = ended.stdout && ended.json.status === 'waiting' && ++commands <= COMMANDS_BEFORE_STOP;
    if (waits) await until(() => entriesOf(box).at(-1).type === 'idle');
    // A run that never waits is stored as the first kill after an answer left it.
    const isKilled =
      !stopped && (ended.signal || ended.json.error) && entriesOf(box).some(({ type }) => type === 'answer');
    if (waits || isKilled) stopped = { journal: box.read(journalOf(box)), files: filesOf(box) };
    return ended;
  };
  await disturb(box, 'kill', { everyEntry: false });
  await play();

  const [{ version }] = entriesOf(box);
  const folder = join(folderOf(scenario), String(version));
  if (existsSync(folder) && version <= (RELEASED[slug(scenario)] ?? 0)) return;
  const finished = box.read(journalOf(box));
  const portable = (text) => text.replaceAll(box.top, '@TOP@').replaceAll(folderKey(box.root), '@KEY@');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'finished.jsonl'), portable(finished));
  writeFileSync(join(folder, 'result.json'), portable(box.read(join(dirname(journalOf(box)), 'result.json'))));
  writeFileSync(join(folder, 'unfinished.jsonl'), portable(stopped.journal));
  writeFileSync(join(folder, 'files.json.gz'), gzipSync(portable(JSON.stringify(stopped.files))));
}

/** The sample's scenario, with its project and its run as they were stored. */
export async function restore({ scenario, path }, { finished = false } = {}) {
  const made = await SCENARIOS[scenario]();
  const { box } = made;
  const local = (bytes) => String(bytes).replaceAll('@TOP@', box.top).replaceAll('@KEY@', folderKey(box.root));
  if (journalOf(box)) await stopWorker(box);
  for (const folder of storedFolders(box)) rmSync(join(box.top, folder), { recursive: true, force: true });
  for (const { name, mode, text, base64 } of JSON.parse(local(gunzipSync(readFileSync(path('files.json.gz')))))) {
    const file = join(box.top, name);
    if (name.endsWith('/')) mkdirSync(file, { recursive: true });
    else box.write({ [file]: text ?? Buffer.from(base64, 'base64') });
    chmodSync(file, mode);
  }
  const journal = journalOf(box);
  box.write({ [journal]: local(readFileSync(path(finished ? 'finished.jsonl' : 'unfinished.jsonl'))) });
  const result = join(dirname(journal), 'result.json');
  if (finished) box.write({ [result]: local(readFileSync(path('result.json'))) });
  else rmSync(result, { force: true });
  return { ...made, run: basename(dirname(journal)) };
}

const storedFolders = (box) => [relative(box.top, box.root), 'home/.local/state'];

function filesOf(box) {
  const ignore = ['**/*.sample', '**/runs/*/{workers,handed,worker.log}/**'];
  const patterns = storedFolders(box).map((folder) => `${folder}/**`);
  const names = glob.sync(patterns, { cwd: box.top, dot: true, onlyFiles: false, markDirectories: true, ignore });
  return names.sort().map((name) => {
    const mode = statSync(join(box.top, name)).mode & 0o777;
    if (name.endsWith('/')) return { name, mode };
    const bytes = readFileSync(join(box.top, name));
    return isUtf8(bytes) ? { name, mode, text: String(bytes) } : { name, mode, base64: bytes.toString('base64') };
  });
}
