// A run's report as data, so that a test need not pin its sentences. One golden report a protocol holds the wording.
import { cellText } from '../../scripts/lib/report/document.ts';

export async function reportOf(box, run = 'last') {
  const { verdict, sections } = (await box.conclave(['report', run, '--json'])).json.report;
  const read = (blocks) => {
    const ofType = (type) => blocks.filter((block) => block.type === type);
    return {
      facts: Object.fromEntries(ofType('facts').flatMap(({ facts }) => facts)),
      items: ofType('list').flatMap(({ items }) => items),
      rows: ofType('table').flatMap(({ rows }) => rows.map((row) => row.map(cellText))),
      exhibits: ofType('exhibits').flatMap(({ exhibits }) => exhibits),
      text: ofType('text')
        .map(({ text }) => text)
        .join('\n'),
    };
  };
  return {
    headline: verdict.headline,
    tone: verdict.tone,
    ...read(verdict.blocks),
    sections: Object.fromEntries(sections.map(({ heading, blocks }) => [heading, read(blocks)])),
  };
}

/** A report's Markdown without what differs between any two runs. */
export const steadyText = (markdown) =>
  markdown
    .replace(/\d{8}-\d{6}-\w{5}/g, 'RUN')
    .replace(/\b[\da-f]{12}\b/g, 'ID')
    .replace(/[\d.]+ (s|min)\b/g, 'TIME');
