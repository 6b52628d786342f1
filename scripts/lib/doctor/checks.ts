import { explainError } from '../base/errors.ts';
import { columns } from '../base/terminal.ts';

/** A fault stops Conclave from working. A warning limits what it can do. */
export type DoctorFinding =
  { status: 'ok'; detail: string } | { status: 'warning' | 'fault'; detail: string; cure: string };

export const ok = (detail: string): DoctorFinding => ({ status: 'ok', detail });

export const warning = (detail: string, cure: string): DoctorFinding => ({ status: 'warning', detail, cure });

export const fault = (detail: string, cure: string): DoctorFinding => ({ status: 'fault', detail, cure });

type Check = () => DoctorFinding[] | Promise<DoctorFinding[]>;
type NamedFinding = DoctorFinding & { check: string };

/** Makes every check, whatever the others find. */
export async function runChecks(checks: Record<string, Check>): Promise<NamedFinding[]> {
  const made = Object.entries(checks).map(async ([check, look]) => {
    const findings = await Promise.resolve().then(look).catch(asFault);
    return findings.map((finding) => ({ check, ...finding }));
  });
  return (await Promise.all(made)).flat();
}

export function describeFindings(findings: readonly NamedFinding[]): string {
  const rows = findings.flatMap((finding) => {
    const text = finding.status === 'ok' ? finding.detail : `${finding.detail}\n${finding.cure}`;
    return text.split(/\n+/).map((line, at) => (at === 0 ? [finding.status, finding.check, line] : ['', '', line]));
  });
  return columns(rows);
}

function asFault(error: unknown): DoctorFinding[] {
  const { problem, cure } = explainError(error);
  return [fault(problem, cure)];
}
