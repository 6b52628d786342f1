import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeUsersFile } from '../base/files.ts';
import type { Project } from '../base/places.mjs';
import { clip, oneLine, slug } from '../base/text.ts';
import { withFrontMatter } from '../base/yaml.ts';
import { exclusively } from '../process/lock.ts';
import { adrFolder, nextPrefix, recordsIn } from './adr-folder.ts';
import type { Decision } from './decision.ts';
import { type Block, blocks, exhibits, list, prose, text } from './document.ts';
import { blocksToMarkdown, inline } from './markdown.ts';

const TITLE_LENGTH = 100;
/** A choice as short as "SQLite" can lead the title. A longer one would crowd its subject out of the file's name. */
const SHORT_CHOICE = 20;

/** A decision, and the run that reached it. */
export interface Decided extends Decision {
  chosen: string;
  run: string;
  kind: string;
  /** As YYYY-MM-DD. */
  date: string;
}

/** Writes the project's next decision record, unless this run has one already. */
export function recordDecision(project: Project, decided: Decided): Promise<{ path: string; created: boolean }> {
  const folder = adrFolder(project);
  return exclusively(join(project.state, 'adr.lock'), async () => {
    const names = recordsIn(folder);
    const mark = new RegExp(`Conclave run \`?${decided.run}\\b`);
    const earlier = names
      .map((name) => join(folder, name))
      .find((path) => existsSync(path) && mark.test(readText(path)));
    if (earlier) return { path: earlier, created: false };

    const path = join(folder, `${nextPrefix(names, decided.date)}-${slug(titleOf(decided)) || 'decision'}.md`);
    writeUsersFile(path, toMadr(decided));
    return { path, created: true };
  });
}

/** The record is only proposed, and the models are only consulted: accepting it is for people. */
function toMadr(decided: Decided): string {
  const { context, drivers, options, chosen, because, deciders, standing, risks, run, kind, date } = decided;
  const argued = options.flatMap(({ name, pros, cons }) =>
    part(3, name, list([...points('Good', pros), ...points('Bad', cons)])),
  );
  const parts = [
    `# ${inline(titleOf(decided))}`,
    ...part(2, 'Context and Problem Statement', prose(context)),
    ...part(2, 'Decision Drivers', list(drivers)),
    ...part(2, 'Considered Options', list(options.map(({ name }) => name))),
    ...part(
      2,
      'Decision Outcome',
      prose(`Chosen option: "${chosen}"${because ? `, because ${clause(because)}` : '.'}`),
      text(`Standing: ${standing}`),
    ),
    ...part(3, 'Consequences', list(points('Bad', risks))),
    ...(argued.length > 0 ? ['## Pros and Cons of the Options', ...argued] : []),
    ...part(
      2,
      'More Information',
      text(`From Conclave run \`${run}\` (${kind}). Models wrote the reasons; code checked the citations.`),
    ),
    ...part(3, 'Evidence', exhibits(decided.evidence) ?? text('No citation of the code backs this decision.')),
    ...part(3, 'Dissent', list(decided.dissent) ?? text('None was recorded.')),
    ...part(3, 'Reopen this decision if', list(decided.reopenIf) ?? text('No condition was named.')),
  ];
  const consulted = deciders.map(oneLine).join(', ') || undefined;
  return withFrontMatter({ status: 'proposed', date, consulted }, `${parts.join('\n\n')}\n`);
}

function titleOf({ chosen, context }: Decided): string {
  const choice = oneLine(chosen).replace(/\.$/, '');
  const sentences = context.trim().split(/(?<=[?.])\s+|\n+/);
  const subject = oneLine(sentences.find((sentence) => sentence.endsWith('?')) ?? sentences[0] ?? '');
  return clip(choice.length <= SHORT_CHOICE ? `${choice}: ${subject}` : `${subject} (${choice})`, TITLE_LENGTH);
}

function part(level: number, heading: string, ...content: (Block | undefined)[]): string[] {
  const shown = blocks(...content);
  return shown.length > 0 ? [`${'#'.repeat(level)} ${inline(heading)}`, blocksToMarkdown(shown)] : [];
}

const points = (label: 'Good' | 'Bad', reasons: readonly string[]): string[] =>
  reasons.map((reason) => `${label}: ${reason}`);

/** Only words that cannot be names lose their capital. */
const clause = (sentence: string): string =>
  sentence
    .trim()
    .replace(/^(?:A|An|The|It|Its|This|That|There|They|We|No|One|Two|Three|Each|Every|All|If)\b/, (word) =>
      word.toLowerCase(),
    );
