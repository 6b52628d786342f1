// Takes the fix's hunks back one at a time, to see whether any test minds.
import { posix } from 'node:path';
import { shellWord } from '../../base/text.ts';
import type { Mended } from '../rounds.ts';
import { testsThat } from '../rules/compare-tests.ts';
import { changedTests, IMPORTS, reportedAs, squeezed } from '../rules/declared-tests.ts';
import { type Edit, type Hunk, hunksOf, isCodeLine, takenBack } from '../rules/hunks.ts';
import { isCode, isHelper } from '../rules/paths.ts';
import { withoutTests } from '../rules/rust-tests.ts';
import { runVaried, type Trial } from '../trial.ts';
import type { Warning } from '../types.ts';

/** Hunks that are taken back together. */
type Piece = { edit: Edit; hunks: Hunk[] };

const [FEWEST, MOST] = [2, 12];
/** Git shows changes as one hunk when no more lines than this lie between them. */
const GIT_GAP = 6;

export async function untestedChanges(trial: Trial, mended: Mended): Promise<Warning[]> {
  const fine = piecesOf(trial.edits, 0);
  const pieces = fine.length > MOST ? piecesOf(trial.edits, GIT_GAP) : fine;
  const commands = testCommands(trial, mended);
  if (pieces.length < FEWEST || pieces.length > MOST || !commands) return [];

  const warnings: Warning[] = [];
  for (const [at, { edit, hunks }] of pieces.entries()) {
    trial.request.onProgress?.(`Taking back hunk ${at + 1} of ${pieces.length}`);
    const files = new Map([[edit.path, edit.before === undefined ? undefined : takenBack(edit, hunks)]]);
    const passes = async (rebuild: boolean): Promise<boolean> =>
      (await runVaried(trial, files, { ms: mended.ms, commands, rebuild })).passed;
    // Most hunks are missed at once, which spares a setup.
    if (!(await passes(false)) || (trial.request.setup && !(await passes(true)))) continue;
    const detail = 'With this hunk taken back, the reproducer and the changed tests still pass.';
    warnings.push({ kind: 'untested_change', path: edit.path, line: (hunks[0]?.to ?? 0) + 1, detail });
  }
  return warnings;
}

function piecesOf(edits: Edit[], gap: number): Piece[] {
  const pieces: Piece[] = [];
  for (const edit of edits.filter(({ path, after }) => isCode(path) && !path.endsWith('.d.ts') && after)) {
    for (const hunk of withoutTests(edit, hunksOf(edit)).filter(changesBehaviour)) {
      const last = pieces.at(-1)?.edit === edit ? pieces.at(-1)?.hunks : undefined;
      const end = last ? (last.at(-1)?.to ?? 0) + (last.at(-1)?.added.length ?? 0) : -Infinity;
      if (hunk.to - end <= gap) last?.push(hunk);
      else pieces.push({ edit, hunks: [hunk] });
    }
  }
  return pieces;
}

/** No test could notice comments, layout, or an import that is no longer needed. */
function changesBehaviour({ removed, added }: Hunk): boolean {
  const code = (lines: string[]): string[] =>
    lines.filter(isCodeLine).map((line) => line.replace(/\s(?:\/\/|#) .*/, ''));
  const isImport = (line: string): boolean => IMPORTS.test(line);
  const onlyDropsImports =
    [...code(removed), ...code(added)].every(isImport) && added.join().length < removed.join().length;
  return squeezed(code(removed).join('')) !== squeezed(code(added).join('')) && !onlyDropsImports;
}

/** The reproducer, and what runs the changed tests that it leaves out. Undefined if nothing does. */
function testCommands({ request }: Trial, { files, pass }: Mended): string[] | undefined {
  const { repro, suite, folder = '.' } = request;
  const passed = testsThat('passed', pass);
  const isCovered = (edit: Edit): boolean => {
    const tests = changedTests(edit);
    if (tests.length > 0 && passed.length > 0 && tests.every((test) => passed.some(reportedAs(test)))) return true;
    const isRun = files.named.length === 0 || files.named.includes(edit.path);
    return (isRun && !files.isFiltered) || edit.before === edit.after || !isCode(edit.path) || isHelper(edit.path);
  };
  const left = files.texts.filter((edit) => !isCovered(edit)).map(({ path }) => path);
  if (left.length === 0) return [repro];
  const fromFolder = (path: string): string => posix.relative(folder, path);
  const model = files.named.find((path) => repro.includes(fromFolder(path)));
  if (model && !files.isFiltered && left.every((path) => posix.extname(path) === posix.extname(model)))
    return [repro, ...left.map((path) => repro.replace(fromFolder(model), () => shellWord(fromFolder(path))))];
  return suite ? [repro, suite] : undefined;
}
