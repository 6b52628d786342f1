/** A fault stops Conclave from working. A warning limits what it can do. */
export type Finding = { status: 'ok'; detail: string } | { status: 'warning' | 'fault'; detail: string; cure: string };

export const fine = (detail: string): Finding => ({ status: 'ok', detail });

export const warning = (detail: string, cure: string): Finding => ({ status: 'warning', detail, cure });

export const fault = (detail: string, cure: string): Finding => ({ status: 'fault', detail, cure });
