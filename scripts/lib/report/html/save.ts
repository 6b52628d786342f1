import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { badInput } from '../../base/errors.ts';
import { writeText } from '../../base/files.ts';
import { printRaw } from '../../base/output.ts';
import type { Report } from '../document.ts';

/** Writes a report as a page, to stdout for `-`. Returns the file's whole path. */
export async function savePage(file: string, report: Report, colophon: string): Promise<string | null> {
  const { toHtml } = await import('./page.ts');
  const page = toHtml(report, colophon);
  if (file === '-') {
    printRaw(page);
    return null;
  }
  const path = resolve(file);
  const present = statSync(path, { throwIfNoEntry: false });
  if (present && !present.isFile()) throw badInput(`${path} is not a file.`, 'Name one, such as report.html.');
  if (present?.size && !/\.html?$/i.test(path)) {
    throw badInput(`${path} exists and is no HTML file, so it was left alone.`, 'Give a name that ends in .html.');
  }
  writeText(path, page);
  return path;
}
