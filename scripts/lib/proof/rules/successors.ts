// A test is not its name. These rules tell what became of one whose name has left the report.
import type { Pair } from './compare-tests.ts';
import { type DeclaredTest, declaredIn, finderAmong, squeezed } from './declared-tests.ts';
import { tampers } from './harness.ts';
import { diffLines, type Edit } from './hunks.ts';

/** The tests in the files that a change touches, as it found them and as it leaves them. */
export type Lineage = Record<'before' | 'after', (name: string) => DeclaredTest | undefined>;

const CALL = /([\w$]+)!?\(([^()]*)\)/g;
/** The words of test frameworks, and not of the code under test. */
const FRAMEWORK =
  /^(?:(?:assert|expect|should|require|to[A-Z]|is_|unwrap)\w*|\w*(?:[eE]quals?|[eE]rrorf?|[tT]hrows?)|raises|rejects|fail|Fatalf?|ok|is|it|test|t|self|def|fn|func|function|async|await|void|public|const|let|var|if|with|new|return)$/;
/** What can let an assertion off, once it is added to a test. */
const LOOSENS = /^(?:[|&?!/#@;*+-]|or|and|if|not|try|catch|except|return|skip\w*|todo|\w*(?:mock|patch|stub|spy)\w*)$/i;

export const lineageOf = (edits: Edit[]): Lineage => ({
  before: finderAmong(edits.flatMap(({ path, before }) => declaredIn(path, before))),
  after: finderAmong(edits.flatMap(({ path, after }) => declaredIn(path, after))),
});

/** The names that pass on the fix, and that the base does not know. */
export const newPasses = (pairs: Pair[]): string[] =>
  pairs
    .filter((pair) => pair.after === 'passed' && (!pair.before || pair.renamed))
    .map((pair) => pair.renamed ?? pair.name);

/**
 * Those of the vanished tests that the edits to the tests account for: renamed, moved or merged, and not switched off.
 * `isSelectionKept` says that no setting has changed which could have left a test out.
 */
export function accountedFor(gone: string[], pairs: Pair[], lineage: Lineage, isSelectionKept: boolean): string[] {
  if (gone.length === 0) return [];
  const fresh = newPasses(pairs);
  const passing = pairs.filter(({ after }) => after === 'passed').map((pair) => pair.renamed ?? pair.name);
  const running = new Set(passing.map((name) => lineage.after(name)?.title));
  const untraced = gone.filter((name) => !lineage.before(name));
  const hasGrown = (name: string): boolean => {
    const [old, now] = [lineage.before(name), lineage.after(name)];
    return Boolean(old && now && now.text.length > old.text.length);
  };
  const hasHeir = fresh.length > 0 || passing.some(hasGrown);
  return gone.filter((name) => {
    const [old, now] = [lineage.before(name), lineage.after(name)];
    if (!old) return isSelectionKept && fresh.length >= untraced.length;
    return now?.title === old.title ? running.has(old.title) && (isSelectionKept || hasHeir) : hasHeir;
  });
}

/** The new test that asks what an old one asked, whatever answer it wants. One that merely took its lines is none. */
export function successorOf(name: string, candidates: string[], lineage: Lineage): string | undefined {
  const old = lineage.before(name);
  const heirs = candidates.filter((candidate) => {
    const now = lineage.after(candidate);
    if (old && now && old.title !== now.title) return asksTheSame(old, now);
    if (old?.title !== now?.title) return false;
    // Cases of one table, or tests whose code cannot be found, have only their names to go by.
    const [first, second] = [caseWords(name, old), caseWords(candidate, now)];
    return first.filter((word, at) => word === second[at]).length * 2 >= first.length;
  });
  // In a table that was renamed, every case asks the same.
  const own = caseWords(name, old).join();
  return heirs.find((heir) => caseWords(heir, lineage.after(heir)).join() === own) ?? heirs[0];
}

/** Whether a test asserts all that it did, and at most asks by an argument for what used to be the default. */
export function isOnlyAdapted(test: DeclaredTest | undefined, edits: Edit[]): boolean {
  const edit = edits.find(({ path }) => path === test?.path);
  if (!edit || edits.some(tampers)) return false;
  const tokens = (lines: string[]): string[] => lines.join(' ').match(/[\w$]+|[^\s\w]/g) ?? [];
  const [old = [], now = []] = [edit.before, edit.after].map((text) =>
    tokens(declaredIn(edit.path, text).flatMap(({ title, text: own }) => (title === test?.title ? own : []))),
  );
  return diffLines(old, now).every(
    ({ removed, added }) => removed.length === 0 && !added.some((each) => LOOSENS.test(each)),
  );
}

function asksTheSame(old: DeclaredTest, now: DeclaredTest): boolean {
  const [before = '', after = ''] = [old, now].map(({ text, title }) => text.replace(title, ''));
  const calls = [...before.matchAll(CALL)]
    .filter(([, name = '']) => !FRAMEWORK.test(name))
    .map(([call]) => squeezed(call));
  if (calls.length > 0) return isMost(calls, (call) => squeezed(after).includes(call));
  const words = (code: string): string[] => (code.match(/-?[\w$]+/g) ?? []).filter((word) => !FRAMEWORK.test(word));
  return isMost(words(before), (word) => words(after).includes(word));
}

function caseWords(name: string, test: DeclaredTest | undefined): string[] {
  const own = name.split(' > ').at(-1) ?? name;
  const title = new Set(test?.title.match(/[\p{L}\d.]+/gu));
  return (own.match(/[\p{L}\d.]+/gu) ?? []).filter((word) => !title.has(word));
}

const isMost = (items: string[], fits: (item: string) => boolean): boolean =>
  items.filter(fits).length * 2 > items.length;
