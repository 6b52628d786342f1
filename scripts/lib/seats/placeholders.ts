/** What each `{name}` in a record stands for. */
export type Values = Record<string, string | string[] | undefined>;

const PLACEHOLDER = /\{(\w+)\}/g;

/** Fills a text's placeholders. Any other value becomes JSON, in which a field named after a list is repeated. */
export function render(template: unknown, values: Values): string {
  const filled = fill(template, values);
  return typeof filled === 'string' ? filled : JSON.stringify(filled);
}

function fill(template: unknown, values: Values): unknown {
  if (typeof template === 'string') return fillText(template, values);
  if (typeof template !== 'object' || template === null) return template;
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  const fields = Object.entries(template).flatMap(([name, value]) =>
    repeat(name, values).map((each) => [each, fill(value, values)]),
  );
  return Object.fromEntries(fields);
}

/** One pass, so that braces in a brief or a path stay as they are. */
const fillText = (text: string, values: Values): string =>
  text.replace(PLACEHOLDER, (whole, name: string) => (typeof values[name] === 'string' ? values[name] : whole));

function repeat(text: string, values: Values): string[] {
  for (const [name, list] of Object.entries(values)) {
    if (Array.isArray(list) && text.includes(`{${name}}`)) {
      return list.map((item) => fillText(text, { ...values, [name]: item }));
    }
  }
  return [fillText(text, values)];
}
