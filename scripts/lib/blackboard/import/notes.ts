import { basename } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { validate } from '../../base/parse.ts';
import { oneLine } from '../../base/text.ts';
import { parseFrontMatter } from '../../base/yaml.ts';
import { type Draft, draftSchema, firstDate } from '../experience.ts';

const MAX_NOTE_BYTES = 2 ** 20;

interface Section {
  level: number;
  heading: string;
  text: string;
}

/** Reads an incident note as a bug. Its whole text is kept; the usual headings also fill a bug's own fields. */
export function readNote(path: string): Draft {
  const { data, body } = parseFrontMatter(readText(path, MAX_NOTE_BYTES), path);
  const fields = Object.fromEntries(Object.entries(data).map(([key, value]) => [key.trim().toLowerCase(), value]));
  if (!body.trim() && !fields.title) throw badInput(`${path} is empty.`, 'Write the note, or remove it.');
  const sections = sectionsOf(body);
  const under = (heading: RegExp): string | undefined =>
    sections.find((each) => each.level > 1 && heading.test(each.heading))?.text.trim() || undefined;
  const fix = under(/^(?:the )?(?:fix|resolution|solution|remediation)\b/i);
  const name = basename(path).replace(/\.\w+$/, '');
  const note = {
    task_type: fields.task_type ?? 'bug',
    task_description: fields.title || sections.find(({ level }) => level === 1)?.heading || name,
    symptom: under(/^(?:symptoms?|what happened|problem)\b/i),
    root_cause: under(/^(?:root[ -])?causes?\b/i),
    fix: fix && { summary: fix },
    recorded_at: firstDate(fields.date, name.slice(0, 10)),
    ...fields,
    id: fields.id || undefined,
    markdown: body.trim(),
  };
  return validate(draftSchema, note, path);
}

function sectionsOf(markdown: string): Section[] {
  const sections: Section[] = [];
  let fenced = false;
  for (const line of markdown.split('\n')) {
    if (/^\s*(?:```|~~~)/.test(line)) fenced = !fenced;
    const marks = fenced ? undefined : /^\s*(#{1,6})\s/.exec(line);
    const last = sections.at(-1);
    if (marks) sections.push({ level: marks[1]?.length ?? 0, heading: oneLine(line.slice(marks[0].length)), text: '' });
    else if (last) last.text += `${line}\n`;
  }
  return sections;
}
