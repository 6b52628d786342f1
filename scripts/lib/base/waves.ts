interface Dependencies<Item> {
  idOf(item: Item): string;
  needs(item: Item): readonly string[];
  /** Whether two items must not share a wave, though neither needs the other. */
  clash?(one: Item, other: Item): boolean;
}

/** Each item in the first wave after all that it needs. `stuck` wait for a cycle, or for an item that does not exist. */
export function inWaves<Item>(
  items: readonly Item[],
  { idOf, needs, clash }: Dependencies<Item>,
): { waves: Item[][]; stuck: Item[] } {
  const waves: Item[][] = [];
  const placed = new Set<string>();
  let waiting = [...items];
  for (;;) {
    const wave: Item[] = [];
    for (const item of waiting.filter((each) => needs(each).every((id) => placed.has(id)))) {
      if (!wave.some((other) => clash?.(other, item))) wave.push(item);
    }
    if (wave.length === 0) return { waves, stuck: waiting };
    waves.push(wave);
    for (const item of wave) placed.add(idOf(item));
    waiting = waiting.filter((item) => !wave.includes(item));
  }
}
