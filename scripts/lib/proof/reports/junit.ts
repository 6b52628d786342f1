import { XMLParser } from 'fast-xml-parser';
import { fullName, type TestResult } from './test-result.ts';

/** An element as the parser gives it: its children under its tag, and its attributes under `:@`. */
type Element = Record<string, Element[] | undefined> & { ':@'?: Record<string, string> };

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  processEntities: false,
  stopNodes: ['*.failure', '*.error', '*.skipped', '*.system-out', '*.system-err'],
});

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** Reads every JUnit document in the text. It counts `<testcase>` elements, as the totals are often wrong. */
export function readJunit(text: string): TestResult[] | undefined {
  try {
    const documents = findDocuments(text);
    return documents.length > 0 ? testsIn(parser.parse(documents.join('')), []) : undefined;
  } catch {
    return undefined;
  }
}

export function findDocuments(text: string): string[] {
  const documents: string[] = [];
  const opening = /<(testsuites?)(?=[\s/>])[^<>]*>/g;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    if (found[0].endsWith('/>')) {
      documents.push(found[0]);
      continue;
    }
    const closing = `</${found[1]}>`;
    // Suites nest, so a lone one ends only at the last of their closing tags.
    const end = found[1] === 'testsuites' ? text.indexOf(closing, found.index) : text.lastIndexOf(closing);
    if (end < found.index) break;
    opening.lastIndex = end + closing.length;
    documents.push(text.slice(found.index, opening.lastIndex));
  }
  return documents;
}

function testsIn(elements: Element[], groups: (string | undefined)[]): TestResult[] {
  return elements.flatMap((element) => {
    const { name, classname } = element[':@'] ?? {};
    if (element.testsuites) return testsIn(element.testsuites, groups);
    if (element.testsuite) return testsIn(element.testsuite, [...groups, name]);
    return element.testcase
      ? [{ name: unescaped(fullName(...groups, classname, name)), status: statusOf(element) }]
      : [];
  });
}

function statusOf(testcase: Element): TestResult['status'] {
  const has = (tag: string): boolean => testcase.testcase?.some((child) => tag in child) ?? false;
  if (has('failure') || has('error')) return 'failed';
  return has('skipped') || /^(notrun|disabled|skipped)$/.test(testcase[':@']?.status ?? '') ? 'skipped' : 'passed';
}

const unescaped = (name: string): string => name.replace(/&(lt|gt|amp|quot|apos);/g, (_, key) => ENTITIES[key] ?? '');
