/** Each value once, in the order of first appearance. */
export const distinct = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];

export const sumOf = <Item>(items: readonly Item[], amount: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + amount(item), 0);
