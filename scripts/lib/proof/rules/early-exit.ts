// Where no runner reports tests, a test shows that it ran to its end by failing once a failure is put there.
import { posix } from 'node:path';
import { addedLines, type Edit, headingsAbove, linesOf } from './hunks.ts';
import { isCode, namedBy } from './paths.ts';

/** A few changed files, under which a reproducer that runs to its end gives itself away. */
export interface Tripwire {
  files: Map<string, string>;
  /** Whether this run shows that the test was cut short. */
  isSprung: (run: { code: number | null; output: string }) => boolean;
  reason: string;
}

const CODE = 97;
const END = 'The end of the test';
const THROW = `;throw new Error('${END}');`;
const LAST_LINES: [RegExp, string][] = [
  [/\.[cm]?[jt]s$/, THROW],
  [/\.(?:py|rb)$/, `raise RuntimeError('${END}')`],
  [/\.(?:ba)?sh$/, `exit ${CODE}`],
];
/** One program that runs one script, and whose exit code nothing else has a say in. */
const SCRIPT_RUN =
  /^(?:[^|;!]*&& *)?(?:\w+=\S* +)*(?:npx +)?(?:(?:\S*\/)?(?:node|tsx|bun|python[\d.]*|ruby|bash|sh) +(?:-[^\scemp]\S* +)*)?(\S+)[^|;&]*$/;
const ENDS_ITSELF =
  /\b(?:exit|quit|SystemExit)\b(?![ (]*[1-9]\b)|\.main\(|\bexec |uncaught|excepthook|\btrap |__END__|^(?:if .*)?return\b/m;
const QUIET_EXIT = /(\b(?:_?exit|Exit|reallyExit|halt|SystemExit)!? ?\( *)0?(?= *\))|(\bexit(?:Code *=)? +)0\b/g;

export function tripwires(command: string, folder: string, tests: Edit[], edits: Edit[]): Tripwire[] {
  const exits = loudExits(tests, edits);
  return [...failingEnd(command, folder, tests), ...exits, ...exits.flatMap((exit) => hiddenExit(exit, tests))];
}

function failingEnd(command: string, folder: string, tests: Edit[]): Tripwire[] {
  const isScript = namedBy(SCRIPT_RUN.exec(command.trim())?.[1] ?? '', folder);
  const script = tests.find((test) => isScript(test.path));
  const text = script && withFailingEnd(script);
  if (!text) return [];
  const reason = `\`${script.path}\` passes even with a failure put at its end`;
  return [{ files: new Map([[script.path, text]]), isSprung: ({ code }) => code === 0, reason }];
}

/** A wrapper such as `make` hides a loud exit's code. A failure at the end of every test must then at least be seen. */
function hiddenExit({ files, reason }: Tripwire, tests: Edit[]): Tripwire[] {
  const peers = tests.filter(({ path }) => [...files.keys()].some((edited) => language(edited) === language(path)));
  const failing = new Map(peers.map((test) => [test.path, withFailingEnd(test)]));
  if ([...failing.values()].includes('')) return [];
  return [{ files: failing, isSprung: ({ code, output }) => code === 0 && !output.includes(END), reason }];
}

/** Empty for a test that ends itself, or whose language has no such line. */
function withFailingEnd({ path, after }: Edit): string {
  const [, lastLine] = LAST_LINES.find(([name]) => name.test(path)) ?? [];
  if (!after || !lastLine || ENDS_ITSELF.test(after)) return '';
  return (lastLine === THROW && failingAfterAwait(after)) || `${after}\n${lastLine}\n`;
}

/** Node exits with 0 when all that is left is a promise that never settles. */
function failingAfterAwait(source: string): string | undefined {
  const lines = linesOf(source);
  const at = lines.findLastIndex((line) => /^\s+(?:(?:const|let) .*= |(?:assert|expect).*\()?await .*;\s*$/.test(line));
  const [heading = '', ...outer] = headingsAbove(lines, at);
  const isSureToRun =
    outer.length === 0 && /^(?:;?\(async|async function main\b)/.test(heading) && !/\breturn\b/.test(source);
  return at >= 0 && isSureToRun ? lines.toSpliced(at + 1, 0, THROW).join('\n') : undefined;
}

const language = (path: string): string => posix.extname(path).replace(/^\.[cm]?[jt]sx?$/, '.js');

/** `go test` tells of the code, and exits with 1 itself. */
const hasExitedLoudly: Tripwire['isSprung'] = ({ code, output }) =>
  code === CODE || output.split('\n').includes(`exit status ${CODE}`);

/** A test in another language runs the program apart from itself, and may well pass its exit code on. */
function loudExits(tests: Edit[], edits: Edit[]): Tripwire[] {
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
    return { files: new Map([[edit.path, loud]]), isSprung: hasExitedLoudly, reason };
  });
}
