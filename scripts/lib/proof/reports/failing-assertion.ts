import { clip, printable } from '../../base/text.ts';
import { withGoOutput } from './go-json.ts';
import { withoutJestJson } from './jest-json.ts';

const MOST_LINES = 24;
const LINE_LENGTH = 240;

/** How a runner sets out one failure: from the line that `starts` it to the next that `ends` it, or starts another. */
interface Layout {
  starts: RegExp;
  ends: RegExp;
  keeps?: RegExp;
}

const RUNNERS: Record<string, Layout> = {
  tap: { starts: /^\s*not ok\b(?!.*# *(?:TODO|SKIP))/i, ends: /^\s*(?:ok\b|1\.\.\d|\.\.\.$|# (?:Subtest|tests))/ },
  nodeSpec: { starts: /^\s*✖ (?!\d+ problem)/, ends: /^\s*[✔ℹ▶﹣]|^test at |^\s+generatedMessage: / },
  vitest: { starts: /^ FAIL {2}\S/, ends: /^⎯{3}/ },
  jest: { starts: /^ {2}● (?!Console$)/, ends: /^(?:PASS|FAIL|Test Suites:) / },
  mocha: { starts: /^ {2}\d+ failing$/, ends: /^ {2}2\) / },
  pytest: { starts: /^_+ [^\s_].* _+$/, ends: /^(?:={3}|-{3,} )/, keeps: /^(?:[>E] |\S+:\d+: )/ },
  unittest: { starts: /^(?:FAIL|ERROR): \w+ \(/, ends: /^={9}|^Ran \d+ test/ },
  cargo: { starts: /^---- .+ stdout ----$/, ends: /^(?:stack backtrace:|note: run with|failures:)/ },
  maven: { starts: /^(?!.*Tests run: ).* <<< (?:FAILURE|ERROR)!$/, ends: /^$/ },
  gradle: { starts: /^[^\s>].* > .* FAILED$/, ends: /^$/ },
};

/** For what fails outside any test, such as a compiler or a plain script. */
const ERRORS: Record<string, Layout> = {
  python: { starts: /^Traceback \(most recent call last\):$/, ends: /^$/ },
  compiler: {
    starts:
      /^(?:error(?:\[E\d+\])?: |panic: |(?:\[ERROR\] )?\S+\.\w+(?::\[\d+,\d+\]|(?::\d+)+: error|.*error TS\d+)|\S+\.go:\d+:\d+: )/,
    ends: /^$|^FAIL\b/,
  },
  thrown: {
    starts: /^[#\s]*(?:[\w.]*(?:Error|Exception)\b[^:]{0,40}:|Exception in thread )/,
    ends: /^[#\s]*(?:Node\.js v|generatedMessage: |Subtest: )/,
  },
};

const FOREIGN_FRAME =
  /\bnode:[\w/]+:\d|[/\\]node_modules[/\\].*:\d+:\d+|\(<anonymous>\)$|^\s+at (?:java\.base|jdk\.|org\.(?:junit|apache\.maven|gradle|opentest4j))/;
const BOOKKEEPING = /^\s+(?:---|(?:duration_ms|type|failureType|code|name|operator|location|stack): .*)$|^-{20,}$/;
/** Node's word for a file that died outside any test, whose error stands earlier. */
const DIED = /^\s+(?:error: )?'test failed'$/;
const CUT = /^\[[\d,]+ characters left out\]$/;

/** A log as a person would want it: without colours, and with reports for machines turned to text or left out. */
export const readableLog = (output: string): string =>
  printable(withGoOutput(withoutJestJson(printable(output)).split('\n')).join('\n'));

/** The first failure in a log, in a few lines: the test, its assertion and its place. Failing that, the log's end. */
export function failingAssertion(output: string): string {
  const lines = readableLog(output)
    .split('\n')
    .map((line) => clip(line.trimEnd(), LINE_LENGTH));
  const test = goFailure(lines) ?? firstFailure(lines, RUNNERS);
  const isTelling = test && test.filter(Boolean).length > 1 && !test.some((line) => DIED.test(line));
  const failure = isTelling ? test : (firstFailure(lines, ERRORS) ?? test);
  const telling = failure?.filter((line, at) => at === 0 || !(FOREIGN_FRAME.test(line) || BOOKKEEPING.test(line)));
  const shown = (telling ?? lines)
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '')
    .split('\n');
  if (shown.length <= MOST_LINES) return shown.join('\n');
  // A long failure starts with its message and ends with its place.
  const head = telling ? shown.slice(0, MOST_LINES - 8) : [];
  return [...head, '…', ...shown.slice(head.length + 1 - MOST_LINES)].join('\n');
}

function firstFailure(lines: string[], layouts: Record<string, Layout>): string[] | undefined {
  for (const [at, line] of lines.entries()) {
    const layout = Object.values(layouts).find(({ starts }) => starts.test(line));
    if (!layout) continue;
    const { starts, ends, keeps = /^/ } = layout;
    const rest = lines.slice(at + 1);
    const end = rest.findIndex((next) => ends.test(next) || starts.test(next) || CUT.test(next));
    return [line, ...rest.slice(0, end < 0 ? undefined : end).filter((next) => keeps.test(next))];
  }
  return undefined;
}

/** Go prints a test's messages before its result or after it, and amid those of other tests. */
function goFailure(lines: string[]): string[] | undefined {
  const failed = new Map(
    lines.flatMap((line) => /^\s*--- FAIL: (\S+)/.exec(line)?.[1] ?? []).map((name): [string, string[]] => [name, []]),
  );
  let speaker: string[] | undefined;
  for (const line of lines) {
    const name = /^\s*(?:=== \w+ +|--- (?:FAIL|PASS|SKIP): )(\S+)/.exec(line)?.[1];
    if (name || /^(?:FAIL|PASS|ok|exit status)\b/.test(line) || CUT.test(line)) speaker = failed.get(name ?? '');
    else speaker?.push(line);
  }
  const [name, messages = []] = [...failed].find(([, said]) => said.some(Boolean)) ?? [...failed][0] ?? [];
  return name === undefined ? undefined : [`--- FAIL: ${name}`, ...messages];
}
