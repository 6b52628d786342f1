import { asText, MAX_INPUT_BYTES, readText, tooLarge } from '../base/files.ts';

/** The text of a file, or of stdin for `-`. */
export async function readInput(path: string, maxBytes = MAX_INPUT_BYTES): Promise<string> {
  if (path !== '-') return readText(path, maxBytes);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge('The text on stdin', maxBytes);
    chunks.push(chunk);
  }
  return asText(Buffer.concat(chunks));
}

/** An argument's own text, or stdin for `-`. */
export const textOrStdin = async (argument: string, maxBytes?: number): Promise<string> =>
  argument === '-' ? readInput('-', maxBytes) : argument;

export const inputName = (path: string): string => (path === '-' ? 'stdin' : path);
