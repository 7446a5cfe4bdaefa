// Every measured line in one table.
import { absence, el, note, section } from "./dom.js";
import { formatCount, formatRatio } from "./format.js";
import { HEAT_COLUMNS, heatCell, heatOf, isMeasured } from "./heat.js";
import { highlighted } from "./highlight.js";
import { mostOf, sumOf } from "./lists.js";
import { accessesOf, textAt } from "./model.js";
import { kernelLink, placeLink } from "./route.js";
import { table } from "./table.js";

/** @import { Run, Use } from "./model.js" */
/** @import { Column } from "./table.js" */

/**
 * @param {string} title
 * @param {boolean} isShared
 * @returns {Column<Use>}
 */
function costColumn(title, isShared) {
  const each = (/** @type {Use} */ use, /** @type {"transactions" | "ideal"} */ key) => {
    const accesses = accessesOf(use.line, isShared);
    const requests = sumOf(accesses, (access) => access.executions);
    return requests ? sumOf(accesses, (access) => access[key] ?? 0) / requests : null;
  };
  const cell = (/** @type {Use} */ use) => {
    const [actual, ideal] = [each(use, "transactions"), each(use, "ideal")];
    return actual !== null && ideal !== null && `${formatRatio(actual)}/${formatRatio(ideal)}`;
  };
  const meaning = "For each request, as actual/ideal";
  return { title, kind: "wide", meaning, key: (use) => each(use, "transactions"), cell };
}

/**
 * The lines that waste most of the run come first.
 * @param {Run} run
 * @param {Use[]} uses
 * @param {number | null} kernel The one that they are all of.
 */
export function lineTable(run, uses, kernel) {
  const hasTimes = run.data.kernels.some((each) => each.time_ns !== null);
  const weighed = uses.map((use) => {
    const share = mostOf(HEAT_COLUMNS, ({ key }) => (use.waste[key] ?? 0) / (use.whole[key] || 1));
    return {
      use,
      weight: share * (hasTimes ? (use.kernel.time_ns ?? 0) : use.kernel.instructions),
    };
  });
  const code = (/** @type {Use} */ { line: { place } }) => place && textAt(run, place)?.trim();
  const executions = (/** @type {Use} */ use) => sumOf(use.line.sites, (site) => site.executions);
  return table(
    [
      {
        title: "Line",
        kind: "text",
        key: ({ line: { place } }) => place && `${place.file}:${place.line}`,
        cell: (use) => placeLink(run, use.line.place, { kernel }),
      },
      kernel === null && {
        title: "Kernel",
        kind: "text wide",
        key: (use) => use.kernel.name,
        cell: (use) => kernelLink(run, use.index),
      },
      ...HEAT_COLUMNS.filter((column) => isMeasured(run, column)).map((column) => ({
        title: column.title[0].toUpperCase() + column.title.slice(1),
        kind: "heated",
        key: (/** @type {Use} */ use) => heatOf([use], column)?.amount ?? null,
        cell: (/** @type {Use} */ use) => heatCell(run, [use], column),
      })),
      costColumn("Sectors", false),
      costColumn("Wavefronts", true),
      {
        title: "Executions",
        kind: "wide",
        meaning: "Of its accesses and branches, by warps",
        key: executions,
        cell: (use) =>
          executions(use) > 0 &&
          (use.kernel.counts_are_estimates ? "~" : "") + formatCount(executions(use)),
      },
      {
        title: "Source",
        kind: "text wide source",
        cell: (use) => code(use) && el("div", "", highlighted(code(use)?.slice(0, 200))),
      },
    ],
    weighed.sort((left, right) => right.weight - left.weight).map(({ use }) => use),
    kernel === null ? 50 : 15,
  );
}

/** @param {Run} run */
export function linesView(run) {
  if (!run.uses.length) return section("Lines", absence("No line has counts or stall samples."));
  const missing = HEAT_COLUMNS.filter((column) => !isMeasured(run, column));
  return section(
    "Lines",
    note("A bar is the line's share of its kernel. Click a title to sort by it."),
    missing.length > 0 && note(`Not measured: ${missing.map(({ title }) => title).join(", ")}.`),
    lineTable(run, run.uses, null),
  );
}
