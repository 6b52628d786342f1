import { setImmediate as nextTurn } from 'node:timers/promises';

/** Remembers what a function returned for each argument. */
export function once<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/**
 * Lets callers who ask in the same turn of the event loop share one look at something that can change. It is taken
 * after the last of them has asked, so none gets an answer that is older than its question.
 */
export function together<Key, Value>(look: (key: Key) => Value | Promise<Value>): (key: Key) => Promise<Value> {
  const due = new Map<Key, Promise<Value>>();
  return (key) => {
    const answer =
      due.get(key) ??
      nextTurn().then(() => {
        due.delete(key);
        return look(key);
      });
    due.set(key, answer);
    return answer;
  };
}
