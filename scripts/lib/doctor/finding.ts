/** A fault stops Conclave from working. A warning limits what it can do. */
export type DoctorFinding =
  { status: 'ok'; detail: string } | { status: 'warning' | 'fault'; detail: string; cure: string };

export const fine = (detail: string): DoctorFinding => ({ status: 'ok', detail });

export const warning = (detail: string, cure: string): DoctorFinding => ({ status: 'warning', detail, cure });

export const fault = (detail: string, cure: string): DoctorFinding => ({ status: 'fault', detail, cure });
