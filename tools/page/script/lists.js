// Small helpers for lists of any length; spreading one into arguments would overflow the stack.

/**
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T) => number} amount
 */
export function sumOf(items, amount) {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

/**
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T) => number} amount
 */
export function mostOf(items, amount) {
  return items.reduce((most, item) => Math.max(most, amount(item)), 0);
}

/**
 * Adds an item to the key's list.
 * @template Key, T
 * @param {Map<Key, T[]>} lists
 * @param {Key} key
 * @param {T} item
 */
export function addTo(lists, key, item) {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
