import { createHash } from 'node:crypto';
import { accessSync, constants, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { badInput, errorCode, errorMessage } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import { type Finding, SEVERITIES, type Severity } from './findings.ts';
import { findingJson, type ReviewRecord, reviewOutcome } from './outcome.ts';

const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

/** The upheld findings as SARIF 2.1.0, with one rule for each severity. */
export function toSarif(record: ReviewRecord): object {
  const { upheld, outcome } = reviewOutcome(record);
  const rules = SEVERITIES.map((severity) => ({
    id: `conclave/${severity}`,
    shortDescription: { text: `A review finding of ${severity} severity` },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Conclave', rules } },
        invocations: [{ executionSuccessful: outcome !== 'incomplete' }],
        results: upheld.map(result),
      },
    ],
  };
}

function result(finding: Finding): object {
  const { severity, title, detail, path, line, removed, quote, raised_by, confirmed_by, refuted_by } =
    findingJson(finding);
  // A removed line has no place in the file as it is now, so the message names it and the region is the file's start.
  const region = removed ? { startLine: 1 } : { startLine: line ?? 1, snippet: { text: quote } };
  const message = [title, detail, removed && `The change removed line ${line}: ${quote}`].filter(Boolean).join('\n\n');
  return {
    ruleId: `conclave/${severity}`,
    level: LEVELS[severity],
    // Square brackets would make links in a SARIF message, and braces placeholders.
    message: { text: message.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') },
    locations: [
      { physicalLocation: { artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') }, region } },
    ],
    partialFingerprints: {
      'conclaveLine/v1': createHash('sha256')
        .update(`${path}\n${oneLine(quote)}`)
        .digest('hex'),
    },
    properties: { raised_by, confirmed_by, refuted_by },
  };
}

/** Checked before any model is paid, since a run that cannot write its file could never end. */
export function requireWritable(file: string): void {
  const cure = 'Give --sarif a file in a folder that you can write to.';
  try {
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    if (errorCode(error) === 'ENOSPC') throw error;
    throw badInput(`${file} cannot be written: ${errorMessage(error)}.`, cure);
  }
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw badInput(`${file} is a folder.`, cure);
}
