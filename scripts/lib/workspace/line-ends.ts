/**
 * A file's new content, with the line ends that the file has on disk. A checkout would impose those of git's settings,
 * and turn a shell script's LF into CRLF. Undefined where the old file gives no guide.
 */
export function keepLineEnds(onDisk: Buffer, oldBlob: Buffer, newBlob: Buffer): Buffer | undefined {
  if (!onDisk.includes('\n') || newBlob.includes(0)) return undefined;
  if (onDisk.equals(oldBlob)) return newBlob;
  if (onDisk.toString('latin1').replaceAll('\r\n', '\n') !== oldBlob.toString('latin1')) return undefined;
  return Buffer.from(newBlob.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}
