import type { Finding, Severity } from './findings.ts';
import { findingJson, type Outcome } from './outcome.ts';

/** Code scanning knows an alert by its rule and its fingerprint, so neither may hold the severity, which can change. */
const RULE = { id: 'conclave/finding', shortDescription: { text: 'A finding of a review by several models' } };
const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

/** The open findings as SARIF 2.1.0. */
export function toSarif({ open, outcome }: Outcome): object {
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Conclave', rules: [RULE] } },
        invocations: [{ executionSuccessful: outcome !== 'incomplete' }],
        results: open.map(result),
      },
    ],
  };
}

function result(finding: Finding): object {
  const { id, severity, title, detail, path, line, removed, quote, assertion, ...json } = findingJson(finding);
  const { raised_by, confirmed_by, refuted_by, disputed, proof } = json;
  // A removed line has no place in the file as it is now, so the message names it and the region is the file's start.
  const region = removed ? { startLine: 1 } : { startLine: line ?? 1, snippet: { text: quote } };
  const parts = [title, detail, removed && `The change removed line ${line}: ${quote}`, assertion];
  const message = parts.filter(Boolean).join('\n\n');
  return {
    ruleId: RULE.id,
    level: LEVELS[severity],
    // Square brackets would make links in a SARIF message, and braces placeholders.
    message: { text: message.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') },
    locations: [
      { physicalLocation: { artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') }, region } },
    ],
    partialFingerprints: { 'conclaveLine/v1': finding.fingerprint },
    properties: { id, severity, proof, disputed, raised_by, confirmed_by, refuted_by },
  };
}
