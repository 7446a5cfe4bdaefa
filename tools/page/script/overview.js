// The first view: the top findings, and kernels by time.
import { absence, el, note, prose, section, tiles } from "./dom.js";
import { findingList } from "./findings.js";
import { formatBytes, formatCount, formatMargin, formatPercent } from "./format.js";
import { formatRatio, formatTime, plural } from "./format.js";
import { sumOf } from "./lists.js";
import { kernelLink, placeLink } from "./route.js";
import { growingList, numberColumn, table } from "./table.js";

/** @import { Run } from "./model.js" */
/** @import { Column } from "./table.js" */

/** @param {RunData} data */
export function describeRun({ device, is_simulated, is_mixed, ranks, processes }) {
  const simulated = is_simulated && !is_mixed ? "a simulated " : "";
  const parts = [
    (device || simulated) && `on ${simulated}${device ?? "GPU"}`,
    is_mixed && "and on a simulated GPU",
    ranks > 1 && plural(ranks, "rank"),
    processes > Math.max(ranks, 1) && `${processes} processes together`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Run} run */
export function warningList(run) {
  const warning = (/** @type {string} */ text) =>
    el("p", "warning", el("strong", "", "warning: "), prose(text));
  return run.data.warnings.length > 0 && growingList("", run.data.warnings, warning, 3);
}

/** @param {RunData} data */
function summaryTiles({ kernels, findings, memory, is_simulated }) {
  const timed = kernels.filter((kernel) => kernel.time_ns !== null);
  const time = formatTime({
    time_ns: timed.length ? sumOf(timed, (kernel) => kernel.time_ns ?? 0) : null,
    time_is_estimate: timed.some((kernel) => kernel.time_is_estimate),
    time_has_probes: timed.some((kernel) => kernel.time_has_probes),
  });
  let remark = `${timed.length} of ${plural(kernels.length, "kernel")} timed`;
  if (timed.length === kernels.length) remark = `in ${plural(kernels.length, "kernel")}`;
  else if (is_simulated && !timed.length) remark = "the CPU executor has no times";
  const counted = sumOf(kernels, (kernel) => kernel.counted_launches);
  return tiles([
    ["Kernel time", time, remark],
    [
      "Launches",
      formatCount(sumOf(kernels, (each) => each.launches)),
      `${formatCount(counted)} counted`,
    ],
    [
      "Peak device memory",
      memory.peak_bytes === null ? "not measured" : formatBytes(memory.peak_bytes),
    ],
    ["Findings", formatCount(findings.length)],
  ]);
}

/** @param {number} share */
function shareBar(share) {
  const bar = el("span", { class: "bar", style: `--share:${share.toFixed(4)}` });
  return el("span", "share", el("span", "", formatPercent(share)), bar);
}

/** @param {Run} run */
function kernelTable(run) {
  const { kernels, findings } = run.data;
  const counts = kernels.map(() => 0);
  for (const { kernel } of findings) if (kernel !== null) counts[kernel]++;
  const has = (/** @type {(kernel: Kernel) => unknown} */ test) => kernels.some(test);
  const hasTimes = has((kernel) => kernel.time_ns !== null);
  const work = sumOf(kernels, (kernel) => kernel.instructions);
  /**
   * @param {string} title
   * @param {"time_ns" | "launches" | "counted_launches" | "registers" | "theoretical_occupancy" | "margin" | "imbalance"} key
   * @param {(value: number) => string} format
   * @param {Partial<Column<number>>} more
   */
  const figure = (title, key, format, more = { kind: "wide" }) =>
    has((kernel) => (kernel[key] ?? null) !== null) &&
    numberColumn(title, (i) => kernels[i][key], format, { meaning: run.meanings[key], ...more });
  const share = (/** @type {number} */ i) =>
    hasTimes ? kernels[i].time_share : (kernels[i].instructions || NaN) / work || null;
  return table(
    [
      {
        title: "Kernel",
        kind: "text",
        key: (i) => kernels[i].name,
        cell: (i) => kernelLink(run, i),
      },
      figure("Time", "time_ns", String, { cell: (i) => formatTime(kernels[i]) }),
      {
        title: hasTimes ? "Share" : "Estimated share of instructions",
        kind: "bars",
        key: share,
        cell: (i) => (share(i) === null ? "–" : shareBar(share(i) ?? 0)),
      },
      figure("Launches", "launches", formatCount),
      figure("Counted", "counted_launches", formatCount),
      has((kernel) => kernel.margin) &&
        figure("Margin", "margin", formatMargin, {
          kind: "wide",
          meaning: run.meanings.relative_margin,
        }),
      figure("Registers", "registers", String),
      figure("Occupancy", "theoretical_occupancy", (percent) => formatPercent(percent / 100)),
      figure("Ranks' max/mean", "imbalance", formatRatio),
      has((kernel) => kernel.bound) && {
        title: "Bound by",
        kind: "text wide",
        key: (i) => kernels[i].bound,
        cell: (i) => kernels[i].bound ?? "–",
      },
      numberColumn(
        "Findings",
        (i) => (counts[i] || kernels[i].counts_from ? counts[i] : null),
        String,
      ),
    ],
    [...kernels.keys()],
    6,
  );
}

/**
 * Explains the marks that these kernels' times have.
 * @param {Kernel[]} kernels
 * @param {(string | false)[]} more
 */
export function timeLegend(kernels, more = []) {
  const marks = [
    kernels.some((each) => each.time_is_estimate) &&
      "~ scaled from the launches that ran without probes",
    kernels.some((each) => each.time_has_probes) && "* timed with probes, so too high",
    ...more,
  ].filter(Boolean);
  return marks.length > 0 && note(marks.join(" · "));
}

/** @param {Kernel[]} kernels */
function marksOf(kernels) {
  return timeLegend(kernels, [
    kernels.some((each) => each.counts_from === "sass") &&
      "some counts are from SASS metrics, in which divergence and contention are not judged",
    kernels.some((each) => each.counts_are_estimates && each.counts_from === "probes") &&
      "counts are estimated from a sample of launches; `run --exact` counts them all",
  ]);
}

/**
 * @param {Run} run
 * @param {number[]} indices Of kernels.
 */
export function unmeasuredSection(run, indices) {
  const gaps = indices.flatMap((index) =>
    run.data.kernels[index].unmeasured.map((gap) => ({ index, ...gap })),
  );
  const draw = (/** @type {(typeof gaps)[0]} */ { index, place, text }) =>
    el("p", "", kernelLink(run, index), place && [", ", placeLink(run, place)], `: ${text}`);
  return gaps.length > 0 && section("Not measured", growingList("gaps", gaps, draw, 8));
}

/** @param {Run} run */
export function overview(run) {
  const { kernels, findings } = run.data;
  const nothing = kernels.some((kernel) => kernel.counts_from)
    ? `Nothing worth acting on was found in what was measured${run.isFiltered ? " of these kernels" : ""}.`
    : "No kernel was counted, so none could be found in kernels.";
  return [
    warningList(run),
    summaryTiles(run.data),

    section(
      "Kernels",
      kernels.length ? [kernelTable(run), marksOf(kernels)] : absence("No kernel ran."),
    ),
    section("Findings", findings.length ? findingList(run, findings) : absence(nothing)),
    unmeasuredSection(run, [...kernels.keys()]),
  ];
}
