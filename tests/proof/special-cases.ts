import { readFileSync } from 'node:fs';
import { specialCases } from '../../scripts/lib/proof/warnings/special-case.ts';

/** Reads a file of cases, and tries the rule on each. */
export function tryCases(file) {
  return readFileSync(file, 'utf8')
    .split(/^== /m)
    .slice(1)
    .map((text) => {
      const [title, ...lines] = text.trimEnd().split('\n');
      const [kind, path] = title.split(' ');
      const marked = (marks) =>
        lines
          .filter((line) => marks.includes(line[0]))
          .map((line) => `${line.slice(1)}\n`)
          .join('');
      const warnings = specialCases([{ path, before: marked(' -'), after: marked(' +') }], `make test\n${marked('>')}`);
      return { kind, text, isFlagged: warnings.length > 0 };
    });
}
