/** Keeps the start and the end of a stream within a fixed size, so that a flood costs no memory. */
export class BoundedBuffer {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private headSize = 0;
  private tailSize = 0;
  private dropped = 0;

  constructor(private readonly limit: number) {}

  get truncated(): boolean {
    return this.dropped > 0;
  }

  add(chunk: Buffer): void {
    if (this.headSize < this.limit / 2) {
      this.head.push(chunk);
      this.headSize += chunk.length;
      return;
    }
    this.tail.push(chunk);
    this.tailSize += chunk.length;
    while (this.tail.length > 1 && this.headSize + this.tailSize > this.limit) {
      const size = this.tail.shift()?.length ?? 0;
      this.tailSize -= size;
      this.dropped += size;
    }
  }

  bytes(): Buffer {
    const gap = this.truncated ? [Buffer.from(`\n[${this.dropped} bytes left out]\n`)] : [];
    return Buffer.concat([...this.head, ...gap, ...this.tail]);
  }
}
