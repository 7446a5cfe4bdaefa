// All that is known of one kernel.
import { absence, chooser, el, note, section, tiles } from "./dom.js";
import { findingList } from "./findings.js";
import { formatCount, formatMargin, formatPercent, formatTime, plural } from "./format.js";
import { lineTable } from "./lines.js";
import { addTo } from "./lists.js";
import { unmeasuredSection } from "./overview.js";
import { adjustRoute, placeLink } from "./route.js";
import { stallBar } from "./stalls.js";

/** @import { Run } from "./model.js" */

/**
 * What its counts rest on.
 * @param {Kernel} kernel
 */
export function describeCounts(kernel, margin = kernel.margin) {
  if (!kernel.counts_from) return "not counted";
  const how =
    kernel.counts_from === "sass"
      ? "by SASS metrics"
      : `in ${kernel.counted_launches} of ${plural(kernel.launches, "launch", "launches")}`;
  const scaled = kernel.counts_are_estimates
    ? `, and scaled up${margin ? ` (${formatMargin(margin)})` : ""}`
    : "";
  return `counted ${how}${kernel.is_simulated ? " on the CPU" : ""}${scaled}${kernel.counts_from === "sass" ? "; divergence and contention are not judged" : ""}`;
}

/** @param {Kernel} kernel */
function figureSection({ figures, shape, is_lesser_shape }) {
  /** @type {Map<string, Kernel["figures"]>} */
  const groups = new Map();
  for (const figure of figures) addTo(groups, figure[0], figure);
  const row = (/** @type {Kernel["figures"][0]} */ [, label, value, unit]) =>
    el("div", "", el("dt", "", label), el("dd", "", value, el("span", "dim", ` ${unit}`)));
  const group = (/** @type {[string, Kernel["figures"]]} */ [title, rows]) =>
    el("div", "", el("h3", "", title), el("dl", "", rows.map(row)));
  const lesser = is_lesser_shape
    ? " Another shape takes more of its time, but was not profiled."
    : "";
  return section(
    "Hardware figures",
    shape && note(`Of one launch with ${shape}.${lesser}`),
    figures.length
      ? el("div", "figures", [...groups].map(group))
      : absence("Not measured. They take a GPU, and most of them `warptally run --metrics`."),
  );
}

/**
 * @param {string[]} names
 * @param {number} chosen
 */
export function kernelChooser(names, chosen) {
  /** @type {[string, string][]} */
  const options = names.map((name, i) => [String(i), name.slice(0, 120)]);
  return chooser("Kernel", options, String(chosen), (kernel) => adjustRoute({ kernel, run: null }));
}

/**
 * @param {Run} run
 * @param {number} index
 */
export function kernelParts(run, index) {
  const kernel = run.data.kernels[index];
  const findings = run.data.findings.filter((finding) => finding.kernel === index);
  const uses = run.uses.filter((use) => use.index === index);
  const occupancy = kernel.theoretical_occupancy;
  const launchers = kernel.launched_at
    .slice(0, 10)
    .flatMap((place) => [" ", placeLink(run, place)]);
  const share =
    kernel.time_share === null ? "" : `${formatPercent(kernel.time_share)} of all kernels`;
  return [
    el("h2", "signature", kernel.signature),
    launchers.length > 0 &&
      el("p", "note", "Launched at", launchers, kernel.launched_at.length > 10 && " and elsewhere"),
    tiles([
      ["Time", formatTime(kernel), kernel.time_has_probes ? "with probes, so too high" : share],
      ["Launches", formatCount(kernel.launches), describeCounts(kernel)],
      ["Registers", String(kernel.registers ?? "not measured")],
      [
        "Occupancy",
        occupancy === null ? "not measured" : formatPercent(occupancy / 100),
        "theoretical",
      ],
    ]),
    kernel.verdict &&
      el(
        "p",
        "",
        el("strong", "", kernel.bound ? `Bound by ${kernel.bound}: ` : "No verdict: "),
        kernel.verdict,
      ),
    findings.length > 0 && section("Findings", findingList(run, findings)),
    unmeasuredSection(run, [index]),
    uses.length > 0 && section("Lines", lineTable(run, uses, index)),
    kernel.samples_note &&
      section("Stalls", note(kernel.samples_note), kernel.stalls && stallBar(kernel.stalls)),
  ];
}

/**
 * @param {Run} run
 * @param {number} index
 */
export function kernelView(run, index) {
  const { kernels } = run.data;
  if (!kernels.length) return absence("No kernel ran.");
  const names = kernels.map((kernel) => kernel.name);
  return [
    el("div", "toolbar", kernelChooser(names, index)),
    ...kernelParts(run, index),
    figureSection(kernels[index]),
  ];
}
