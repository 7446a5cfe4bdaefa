// Numbers as the text report writes them.

/**
 * Three significant digits in the largest unit that keeps the number at one or above.
 * @param {number} amount
 * @param {number} step
 * @param {string[]} units
 */
function inUnits(amount, step, units) {
  let unit = 0;
  for (; amount >= step - 0.5 && unit + 1 < units.length; unit++) amount /= step;
  return amount.toFixed(unit ? Number(amount < 9.995) + Number(amount < 99.95) : 0) + units[unit];
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return inUnits(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);
}

/** @param {number} nanoseconds */
export function formatDuration(nanoseconds) {
  return inUnits(nanoseconds, 1000, [" ns", " us", " ms", " s"]);
}

/** @param {number} count */
export function formatCount(count) {
  return inUnits(count, 1000, count < 100000 ? [""] : ["", "k", "M", "G", "T", "P"]);
}

/** @param {number} ratio */
export function formatRatio(ratio) {
  return ratio.toFixed(1).replace(/\.0$/, "");
}

/**
 * Never 0% for something, or 100% for less than everything.
 * @param {number} share
 */
export function formatPercent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return `${(share > 0.99 && share < 1 ? 99 : 100 * share).toFixed(0)}%`;
}

/**
 * Rounded up, so that an interval is never shown narrower than it is.
 * @param {number} margin
 */
export function formatMargin(margin) {
  return margin < 9.99 ? `±${Math.ceil(100 * margin)}%` : ">999%";
}

/**
 * @param {number} count
 * @param {string} one
 */
export function plural(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** @param {{time_ns: number | null, time_is_estimate: boolean, time_has_probes: boolean}} timed */
export function formatTime({ time_ns, time_is_estimate, time_has_probes }) {
  if (time_ns === null) return "not measured";
  return `${time_is_estimate ? "~" : ""}${formatDuration(time_ns)}${time_has_probes ? "*" : ""}`;
}

/**
 * Round numbers from `low` to `high`, no more than about `most` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
export function roundTicks(low, high, most) {
  const least = Math.max((high - low) / Math.max(most, 1), 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}
