export const toCents = (price) => Math.trunc(Number(price) * 100);

export const format = (cents) => (cents / 100).toFixed(2);
