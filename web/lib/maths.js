// Small sums that several pages need.

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** How far a value lies outside a range. */
export function outside(value, low, high) {
  return Math.max(low - value, value - high, 0);
}

/** The item with the least `measure`, if any is under `limit`. */
export function least(items, measure, limit = Infinity) {
  let best;
  for (const item of items) {
    const own = measure(item);
    if (own < limit) [best, limit] = [item, own];
  }
  return best;
}

export function median(values) {
  const ordered = values.toSorted((a, b) => a - b);
  const middle = (ordered.length - 1) / 2;
  return ordered.length ? (ordered[Math.floor(middle)] + ordered[Math.ceil(middle)]) / 2 : null;
}
