import { clip, oneLine, printable } from '../../base/text.ts';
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
  gradle: { starts: /^[^\s>].* > .* FAILED$/, ends: /^(?!\s)/ },
};

/** Where a test that timed out was, as its runtime says when it is interrupted. */
const STACKS: Record<string, Layout> = {
  node: { starts: /^[#\s]*KEYBOARD_INTERRUPT: /, ends: /^(?![#\s]+at )/ },
  pytest: { starts: /^!+ KeyboardInterrupt !+$/, ends: /^[(=]/ },
  go: { starts: /^goroutine \d+ .*:$/, ends: /^$/, keeps: /^\t(?!.*\/src\/(?:runtime|testing|internal)\/|_testmain)/ },
  java: { starts: /^"main" #/, ends: /^$/ },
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
/** What TAP says of a test that did not fail, and of the whole run: how long it took. */
const TIMING = /^\s+(?:---|\.\.\.|duration_ms: [\d.]+|type: '(?:test|suite)')$|^# duration_ms [\d.]+$/;
const GO_ADDRESSES = / (?:\+|[fsgm]p=|pc=)0x[\da-f]+/g;
/** Node's word for a file that died outside any test, whose error stands earlier. */
const DIED = /^\s+(?:error: )?'test failed'$/;
const CUT = /^\[[\d,]+ characters left out\]$/;

/** A log as a person would want it: without colours, and with reports for machines turned to text or left out. */
export const readableLog = (output: string): string =>
  printable(withGoOutput(withoutJestJson(printable(output)).split('\n')).join('\n'));

/**
 * One failure from a log, in a few lines: the test, its assertion and its place. It is the first, or the first of these
 * tests, as a report names them. A log with no failure that can be told apart gives its end.
 */
export function failingAssertion(output: string, tests: readonly string[] = []): string {
  const lines = readableLog(output)
    .split('\n')
    .map((line) => clip(line.trimEnd().replace(GO_ADDRESSES, ''), LINE_LENGTH));
  const failures = [...goFailures(lines), ...failuresIn(lines, RUNNERS)];
  const ownNames = tests.map((name) => name.split(' > ').at(-1) ?? name);
  const test = failures.find(([title]) => ownNames.some((name) => title?.includes(name))) ?? failures[0];
  const isTelling = test && test.filter(Boolean).length > 1 && !test.some((line) => DIED.test(line));
  const failure = isTelling ? test : (stackIn(lines) ?? failuresIn(lines, ERRORS)[0] ?? test);
  const telling = failure?.filter((line, at) => at === 0 || !(FOREIGN_FRAME.test(line) || BOOKKEEPING.test(line)));
  const shown = (telling ?? lines.filter((line) => !TIMING.test(line)))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '')
    .split('\n');
  if (shown.length <= MOST_LINES) return shown.join('\n');
  // A long failure starts with its message and ends with its place.
  const head = telling ? shown.slice(0, MOST_LINES - 8) : [];
  return [...head, '…', ...shown.slice(head.length + 1 - MOST_LINES)].join('\n');
}

/** What such a failure found, on one line: without its test's title and its place. */
export function assertionLine(failure: string): string {
  const lines = failure.split('\n');
  const [title = ''] = lines;
  const isTitled = title.startsWith('--- FAIL') || Object.values(RUNNERS).some(({ starts }) => starts.test(title));
  const body = lines.slice(Number(isTitled));
  const place = body.findIndex((line) => /^\s+at\b/.test(line));
  const explained = body.flatMap((line) => /^E +(.*)/.exec(line)?.[1] ?? []);
  const found = explained.length > 0 ? explained : body.slice(0, place < 0 ? undefined : place);
  return oneLine(found.join(' ').replaceAll(': |-', ':')) || oneLine(title);
}

function failuresIn(lines: string[], layouts: Record<string, Layout>): string[][] {
  const failures: string[][] = [];
  const known = Object.values(layouts);
  let open: Layout | undefined;
  for (const line of lines) {
    if (open && (open.ends.test(line) || open.starts.test(line) || CUT.test(line))) open = undefined;
    if (!open) {
      open = known.find(({ starts }) => starts.test(line));
      if (open) failures.push([line]);
    } else if (open.keeps?.test(line) !== false) failures.at(-1)?.push(line);
  }
  return failures;
}

/** Of Go's many stacks, most have no frame outside its own runtime. */
const stackIn = (lines: string[]): string[] | undefined => failuresIn(lines, STACKS).find((stack) => stack.length > 1);

/** Go prints a test's messages before its result or after it, and amid those of other tests. */
function goFailures(lines: string[]): string[][] {
  const failed = new Map(
    lines.flatMap((line) => /^\s*--- FAIL: (\S+)/.exec(line)?.[1] ?? []).map((name): [string, string[]] => [name, []]),
  );
  let speaker: string[] | undefined;
  for (const line of lines) {
    const name = /^\s*(?:=== \w+ +|--- (?:FAIL|PASS|SKIP): )(\S+)/.exec(line)?.[1];
    if (name || /^(?:FAIL|PASS|ok|exit status)\b/.test(line) || CUT.test(line)) speaker = failed.get(name ?? '');
    else speaker?.push(line);
  }
  // A test fails without a word of its own when one of its subtests does.
  const spoken = [...failed].filter(([, messages]) => messages.some(Boolean));
  return (spoken.length > 0 ? spoken : [...failed]).map(([name, messages]) => [`--- FAIL: ${name}`, ...messages]);
}
