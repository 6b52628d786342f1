const NEWLINE = 0x0a;

/** Turns a stream's chunks into lines. One over `maxBytes` is dropped as it comes, so a flood is never held. */
export function lineSplitter(maxBytes: number, onLine: (line: string) => void) {
  let parts: Buffer[] = [];
  let size = 0;
  const hold = (part: Buffer): void => {
    size += part.length;
    if (size > maxBytes) parts = [];
    else parts.push(part);
  };
  const flush = (): void => {
    if (size > 0 && size <= maxBytes) onLine(Buffer.concat(parts).toString());
    parts = [];
    size = 0;
  };
  const add = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      flush();
      start = end + 1;
    }
    hold(chunk.subarray(start));
  };
  return { add, flush };
}
