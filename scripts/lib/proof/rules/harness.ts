// The harness is all that decides how tests are run or judged: a runner's settings, the scripts that start it, and what
// it loads beside the tests. It is known by what it does and by who uses it, since it can have any name.
import { posix } from 'node:path';
import {
  addedLines,
  type Edit,
  type Hunk,
  headingsAbove,
  hunksOf,
  inWords,
  isCodeLine,
  linesOf,
  takenBack,
} from './hunks.ts';
import type { Mention } from './imports.ts';
import { isCode, isHelper, isSettings, isSourceFolder } from './paths.ts';

export interface HarnessPart extends Edit {
  /** Where only some hunks concern the harness: the file with these alone, and with the others alone. */
  partly?: { alone: string; without: string };
}

export interface Uses {
  /** The product imports the file, or starts from it. */
  bySource: boolean;
  /** A runner is told to load it, by a flag or in its settings. */
  byRunner: boolean;
  /** The reproducer's command runs it, or one of its scripts does. */
  byCommand: boolean;
}

const RUNNERS =
  'pytest|unittest|jest|mocha|vitest|karma|jasmine|playwright|cypress|rspec|phpunit|nextest|surefire|junit';
const ABOUT_TESTS = new RegExp(
  `(?<![a-z])(?:tests?|testing|specs?|check|ava|tap|tox|nox|mocks?|fakes?|stubs?)(?![a-z])|${RUNNERS}|assert|overflow-checks`,
  'i',
);
const RUNS_TESTS = new RegExp(`\\b(?:${RUNNERS})\\b|\\b(?:tests?|spec)(?:/|['"])|[._-]test\\b|\\btest_|\\w test\\b`);
const FRAMEWORK = new RegExp(
  `(?:import|from|require)[ (]+['"]?@?(?:${RUNNERS}|node:test|sinon|chai|nock|mock|testing-library|org\\.(?:junit|mockito))\\b` +
    '|\\b(?:jest|vi)\\.\\w+\\(|^\\s*(?:before|after)(?:Each|All)\\(|^def pytest_\\w+\\(',
  'm',
);
/** Puts something else in the place of an assertion. */
const TAMPERS = [
  /\b(?:assert(?:\/strict)?(?:['"]\))?|TestCase|pytest|chai)(?:\.(?:\w*[eE]qual|ok|throws|match|assert\w*|expect|raises|approx|fail)|\[\w+\]) *=(?![=>])/,
  /\bglobal(?:This)?\.(?:expect|assert|test|it) *=(?!=)/,
  /\b(?:setattr|Object\.(?:assign|defineProperty))\((?:[\w.]*TestCase|pytest|assert|require\(['"](?:node:)?assert)\b/,
  /\b(?:jest|vi)\.(?:mock|doMock|spyOn)\(/,
];
const SWAPS_MODULE =
  /\brequire\.cache\[|\bsys\.modules\[[^\]]+\] *=(?!=)|\bModule\._\w+ *=|require\(['"]\.[^)]*\)\.\w+ *=(?!=)/;
const PATCH =
  /^(?:setattr\()?(\w+)(?:(?:\.\w+)+ *=|, *['"]\w+['"],) *(?:async )?(?:lambda|function|.*=>|\w*Mock|_?(?:fake|mock|stub))/;
const DEFINES_ASSERTION =
  /(?:function |def |func |const |exports\.)(?:assert|expect|check)_?(?:eq|equals?|same|close|near|true|deep\w*|throws)\b|\((?:actual|got)\b[^)]*\b(?:expected|want)\b|\((?:expected|want)\b[^)]*\b(?:actual|got)\b/i;
const PRELOADS = /\bsetup\b|\b(?:require|import|loader|preload|plugins?)\b|-[rp] /i;
const ENTRY = /"(?:main|module|exports|bin)" *:|scripts\]|entry.points/;

export const usesTestFramework = (source = ''): boolean => FRAMEWORK.test(source);

export const tampers = (edit: Edit): boolean =>
  addedLines(edit).some(({ text }) => TAMPERS.some((pattern) => pattern.test(text)));

/** How settings use a file, going by their lines that name it. */
export function usesInSettings(path: string, mentions: Mention[], settings: Edit[]): Uses {
  const contexts = mentions.map((mention) => {
    const lines = linesOf(settings.find((each) => each.path === mention.path)?.after);
    const context = inWords([...headingsAbove(lines, mention.line - 1), mention.text].join('\n'));
    return { context, isAboutTests: ABOUT_TESTS.test(`${posix.basename(mention.path)} ${context}`) };
  });
  const forTests = contexts.filter(({ isAboutTests }) => isAboutTests).map(({ context }) => context);
  return {
    bySource: contexts.some(({ context }) => ENTRY.test(context)),
    byRunner: forTests.some((context) => PRELOADS.test(context.slice(0, context.lastIndexOf(posix.parse(path).name)))),
    byCommand: forTests.some((context) => context.includes(posix.basename(path))),
  };
}

/** The part of an edit that concerns the harness, if any does. */
export function harnessPart(edit: Edit, uses: Uses): HarnessPart | undefined {
  if (isSettings(edit.path)) return settingsPart(edit);
  if (isCode(edit.path) && tampers(edit)) return edit;
  if (uses.bySource) return undefined;
  const startsTests = linesOf(edit.before).some((line) => isCodeLine(line) && RUNS_TESTS.test(line));
  if (uses.byCommand && startsTests && !isSourceFolder(edit.path)) return edit;
  return isCode(edit.path) && (uses.byRunner || isSupport(edit)) ? edit : undefined;
}

function settingsPart(edit: Edit): HarnessPart | undefined {
  if (ABOUT_TESTS.test(inWords(posix.basename(edit.path)))) return edit;
  const lines = linesOf(edit.after);
  const isAboutTests = (text: string): boolean => ABOUT_TESTS.test(inWords(text));
  const feedsTests = (line: string): boolean => {
    const [, variable] = /^(?:export )?(?!\w*(?:C|CXX|CPP|LD)FLAGS)(\w+) *[:?+]?=/.exec(line) ?? [];
    const uses = (other: string, at: number): boolean =>
      other.includes(`$(${variable})`) && isAboutTests(headingsAbove(lines, at).join());
    return variable !== undefined && lines.some(uses);
  };
  const others = hunksOf(edit).filter((hunk) => !isAboutTests(inContext(edit, hunk)) && !hunk.added.some(feedsTests));
  const own = hunksOf(edit).filter((hunk) => !others.includes(hunk));
  if (own.length === 0) return undefined;
  return others.length === 0
    ? edit
    : { ...edit, partly: { alone: takenBack(edit, others), without: takenBack(edit, own) } };
}

function isSupport(edit: Edit): boolean {
  const added = addedLines(edit).map(({ text }) => text);
  const { path, before, after = '' } = edit;
  const patchesImport = (line: string): boolean => {
    const name = PATCH.exec(line)?.[1];
    const binding = `^\\s*(?:(?:from \\S+ )?import\\b[^'"\\n]*\\b${name}\\b(?:[^'"\\n]*$|.*['"]\\.)|\\w+ ${name} *= *require\\(['"]\\.)`;
    return name !== undefined && new RegExp(binding, 'm').test(after);
  };
  return (
    isHelper(path) ||
    [before, after].some((text) => usesTestFramework(text) && !text?.includes('__main__')) ||
    (!/\bexports?\b/.test(after) && added.some((line) => SWAPS_MODULE.test(line) || patchesImport(line))) ||
    hunksOf(edit).some((hunk) => DEFINES_ASSERTION.test(inContext(edit, hunk)))
  );
}

/** A hunk's lines, with those that open the blocks around it. */
function inContext({ before, after }: Edit, { from, to, removed, added }: Hunk): string {
  const headings = added.length > 0 ? headingsAbove(linesOf(after), to) : headingsAbove(linesOf(before), from);
  return [...headings, ...removed, ...added].filter(isCodeLine).join('\n');
}
