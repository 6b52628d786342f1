// Read line by line rather than by a strict parser, which drops the tests beyond a wrong plan and those written `ok-1`.
import { fullName, type TestResult } from './test-result.ts';

/** A header, a plan or, since hand-written suites often print neither, a first test in full dress. */
const SIGN_OF_TAP = /^(?:(?:TAP version \d+|1\.\.\d+(?: *#.*)?) *$|(?:not )?ok 1 - )/m;
const TEST_POINT = /^( *)(not )?ok(?=$|[ -])(?! +\t) *(?:\d+\b)? *-?(.*)$/;

interface Point {
  depth: number;
  result: TestResult;
  /** Whether its subtests follow it in braces. Otherwise they stand before it. */
  opens: boolean;
  children: Point[];
}

/** Reads TAP, and gives the innermost tests under the names of their groups. */
export function readTap(text: string): TestResult[] | undefined {
  if (!SIGN_OF_TAP.test(text)) return undefined;
  const points: Point[] = [];
  for (const line of withoutDiagnostics(text.split('\n'))) {
    const point = readPoint(line);
    if (point?.opens) points.push(point);
    else if (point) points.push({ ...point, children: takeDeeper(points, point.depth) });
    else if (line.trim() === '}') closeGroup(points, line.indexOf('}'));
  }
  return points.flatMap(leaves);
}

function* withoutDiagnostics(lines: string[]): Generator<string> {
  let end: string | undefined;
  for (const [index, line] of lines.entries()) {
    if (end !== undefined) end = line.trimEnd() === end ? undefined : end;
    else if (/^ +--- *$/.test(line) && TEST_POINT.test(lines[index - 1] ?? ''))
      end = line.trimEnd().replace('---', '...');
    else yield line;
  }
}

function readPoint(line: string): Point | undefined {
  const [, indent, not, rest = ''] = TEST_POINT.exec(line.trimEnd()) ?? [];
  if (indent === undefined) return undefined;
  const name = rest.split(/(?<!\\)# *(?:skip|todo|time=)/i)[0] ?? '';
  const outcome = not ? 'failed' : 'passed';
  const status = /(?<!\\)# *(?:skip|todo)/i.test(rest) ? 'skipped' : outcome;
  const result = { name: name.replace(/\\([#\\])/g, '$1').trim() || 'unnamed', status } as const;
  return { depth: indent.length, result, opens: rest.endsWith(' {'), children: [] };
}

const takeDeeper = (points: Point[], depth: number): Point[] =>
  points.splice(points.findLastIndex((point) => point.depth <= depth) + 1);

function closeGroup(points: Point[], depth: number): void {
  const at = points.findLastIndex((point) => point.depth <= depth);
  const group = points[at];
  if (!group?.opens || group.depth !== depth) return;
  const result = { ...group.result, name: group.result.name.replace(/ \{$/, '') };
  points[at] = { depth, result, opens: false, children: points.splice(at + 1) };
}

function leaves({ result, children }: Point): TestResult[] {
  if (children.length === 0) return [result];
  const inner = children.flatMap(leaves);
  // A group that fails while none of its tests does, as in a hook, takes them with it.
  const spoiled = result.status === 'failed' && inner.every(({ status }) => status !== 'failed');
  return inner.map(({ name, status }) => ({
    name: fullName(result.name, name),
    status: spoiled && status === 'passed' ? 'failed' : status,
  }));
}
