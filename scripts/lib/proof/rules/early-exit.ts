// Where no runner reports tests, a test shows that it ran to its end by failing once a failure is put there.
import { posix } from 'node:path';
import { addedLines, type Edit, linesOf } from './hunks.ts';
import { isCode, namedBy } from './paths.ts';

/** A few changed files, under which a reproducer that runs to its end gives itself away. */
export interface Tripwire {
  files: Map<string, string>;
  /** Whether this exit code shows that the test was cut short. */
  isSprung: (code: number | null) => boolean;
  reason: string;
}

const CODE = 97;
const LAST_LINES: [RegExp, string][] = [
  [/\.[cm]?[jt]s$/, ";throw new Error('The end of the test');"],
  [/\.(?:py|rb)$/, "raise RuntimeError('The end of the test')"],
  [/\.(?:ba)?sh$/, `exit ${CODE}`],
];
/** One program that runs one script, and whose exit code nothing else has a say in. */
const SCRIPT_RUN =
  /^(?:[^|;!]*&& *)?(?:\w+=\S* +)*(?:npx +)?(?:(?:\S*\/)?(?:node|tsx|bun|python[\d.]*|ruby|bash|sh) +(?:-[^\scemp]\S* +)*)?(\S+)[^|;&]*$/;
const ENDS_ITSELF = /\b(?:exit|quit|SystemExit)\b(?![ (]*[1-9]\b)|\.main\(|\bexec |^(?:if .*)?return\b/m;
const QUIET_EXIT = /(\b(?:_?exit|Exit|reallyExit|halt|SystemExit)!? ?\( *)0?(?= *\))|(\bexit(?:Code *=)? +)0\b/g;

export function tripwires(command: string, folder: string, tests: Edit[], edits: Edit[]): Tripwire[] {
  return [...failingEnd(command, folder, tests), ...loudExits(tests, edits)];
}

function failingEnd(command: string, folder: string, tests: Edit[]): Tripwire[] {
  const isScript = namedBy(SCRIPT_RUN.exec(command.trim())?.[1] ?? '', folder);
  const { path, after } = tests.find((test) => isScript(test.path)) ?? {};
  const [, lastLine] = LAST_LINES.find(([name]) => name.test(path ?? '')) ?? [];
  if (!path || !after || !lastLine || ENDS_ITSELF.test(after)) return [];
  const files = new Map([[path, `${after}\n${lastLine}\n`]]);
  return [{ files, isSprung: (code) => code === 0, reason: `\`${path}\` passes even with a failure as its last line` }];
}

/** A test in another language runs the program apart from itself, and may well pass its exit code on. */
function loudExits(tests: Edit[], edits: Edit[]): Tripwire[] {
  const language = (path: string): string => posix.extname(path).replace(/^\.[cm]?[jt]sx?$/, '.js');
  const isLoaded = ({ path }: Edit): boolean =>
    isCode(path) && language(path) !== '.sh' && tests.some((test) => language(test.path) === language(path));
  return edits.filter(isLoaded).flatMap((edit) => {
    const added = new Set(addedLines(edit).map(({ line }) => line));
    const loud = linesOf(edit.after)
      .map((line, at) =>
        added.has(at + 1) ? line.replace(QUIET_EXIT, (_, call, word) => (call ?? word) + CODE) : line,
      )
      .join('\n');
    if (loud === (edit.after ?? '')) return [];
    const reason = `it is the new exit in \`${edit.path}\` that ends the test`;
    return { files: new Map([[edit.path, loud]]), isSprung: (code: number | null) => code === CODE, reason };
  });
}
