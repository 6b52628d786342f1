import * as z from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** A schema as a sketch of its JSON, with each description as a comment: a fifth the size of its JSON Schema. */
export function shapeOf(schema: z.ZodType): string {
  const root = z.toJSONSchema(schema, { unrepresentable: 'any' });
  return sketch(root, '');
}

function sketch(schema: Schema, indent: string): string {
  const variants = schema.anyOf ?? schema.oneOf;
  if (schema.$ref) return '{ the same fields again }';
  if (variants) return variants.map((variant) => sketch(variant, indent)).join(' | ');
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(' | ');
  if (schema.type === 'array') return `[${sketch(schema.items as Schema, indent)}]`;
  if (schema.type === 'object') return sketchObject(schema, indent);
  return schema.type === 'integer' ? 'number' : [schema.type ?? 'any'].flat().join(' | ');
}

function sketchObject(schema: Schema, indent: string): string {
  if (!schema.properties) return `{ "<name>": ${sketch(schema.additionalProperties as Schema, indent)} }`;
  const fields = Object.entries(schema.properties as Record<string, Schema>).map(([name, field]) => {
    const optional = !schema.required?.includes(name) || field.default !== undefined;
    return { text: `"${name}"${optional ? '?' : ''}: ${sketch(field, `${indent}  `)}`, comment: commentOn(field) };
  });
  const inline = `{ ${fields.map(({ text }) => text).join(', ')} }`;
  if (inline.length < 90 && !inline.includes('\n') && !fields.some(({ comment }) => comment)) return inline;
  const lines = fields.map(
    ({ text, comment }) => `${indent}  ${`${text},`.replace(/$/m, () => comment && ` // ${comment}`)}`,
  );
  return `{\n${lines.join('\n')}\n${indent}}`;
}

function commentOn({ description, minItems, maxItems }: Schema): string {
  const limits = [minItems && `at least ${minItems}`, maxItems && `at most ${maxItems}`].filter(Boolean).join(', ');
  return [description, limits].filter(Boolean).join('; ');
}
