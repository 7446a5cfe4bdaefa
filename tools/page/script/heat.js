// The heat columns. A cell's figure is the line's waste, and its bar that waste's share of what the
// line's kernels do in all.
import { el } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";
import { sumOf } from "./lists.js";

/** @import { Amounts, Run, Use } from "./model.js" */
/** @typedef {{key: keyof Amounts, title: string, short: string, unit?: string, of: string}} HeatColumn */

/** @type {HeatColumn[]} */
export const HEAT_COLUMNS = [
  { key: "sectors", title: "excess sectors", short: "sec", unit: "sectors", of: "sectors" },
  {
    key: "conflicts",
    title: "bank conflicts",
    short: "bank",
    unit: "wavefronts",
    of: "wavefronts",
  },
  { key: "idle", title: "idle lanes", short: "idle", of: "lanes, by an estimate" },
  { key: "stalls", title: "stalls", short: "stall", of: "stall samples" },
];

/**
 * Null if none of them has anything of that kind.
 * @param {Use[]} uses
 * @param {HeatColumn} column
 */
export function heatOf(uses, { key, unit, of }) {
  const having = uses.filter((use) => use.waste[key] !== null);
  if (!having.length) return null;
  const amount = sumOf(having, (use) => use.waste[key] ?? 0);
  const share = Math.min(amount / (sumOf(having, (use) => use.whole[key] ?? 0) || 1), 1);
  const about = amount && having.some((use) => use.kernel.counts_are_estimates) ? "~" : "";
  const whose = having.length > 1 ? `${having.length} kernels'` : "the kernel's";
  const part = `${formatPercent(share)} of ${whose} ${of}`;
  const count = about + formatCount(amount);
  return unit
    ? { amount, share, text: count, meaning: `${count} ${unit} more than the ideal: ${part}` }
    : { amount: share, share, text: formatPercent(share), meaning: part };
}

/**
 * Whether it has the figures that the column is made of.
 * @param {Kernel} kernel
 * @param {HeatColumn} column
 */
function isMeasuredIn(kernel, { key }) {
  if (key === "stalls") return Boolean(kernel.stalls);
  return key === "idle" ? kernel.counts_from === "probes" : kernel.counts_from !== null;
}

/**
 * @param {Run} run
 * @param {HeatColumn} column
 */
export function isMeasured(run, column) {
  return run.data.kernels.some((kernel) => isMeasuredIn(kernel, column));
}

/**
 * Where no kernel was measured, the column's title says so instead.
 * @param {Run} run
 * @param {Use[]} uses
 * @param {HeatColumn} column
 */
export function heatCell(run, uses, column) {
  const heat = heatOf(uses, column);
  if (!heat && uses.some((use) => !isMeasuredIn(use.kernel, column)) && isMeasured(run, column))
    return el(
      "span",
      { class: "heat cold", title: "Not measured in this kernel, or too little" },
      "?",
    );
  if (!heat) return el("span", "heat");
  const style = `--share:${heat.share.toFixed(3)}`;
  const kind = `heat ${column.key} ${heat.share ? "warm" : "cold"}`;
  return el(
    "span",
    { class: kind, style, title: heat.meaning },
    heat.share ? el("span", "", heat.text) : "0",
  );
}

/** @param {Use[]} uses */
export function isWarm(uses) {
  return HEAT_COLUMNS.some((column) => (heatOf(uses, column)?.share ?? 0) >= 0.01);
}

/** @param {Run} run */
export function heatTitles(run) {
  return HEAT_COLUMNS.map((column) => {
    const has = isMeasured(run, column);
    const title = has ? `The bar is the share of the kernel's ${column.of}` : "Not measured";
    return el(
      "span",
      { class: has ? "heat" : "heat unmeasured", title },
      el("span", "wide", has ? column.title : `${column.short}: no data`),
      el("span", "narrow", column.short),
    );
  });
}
