// Each kernel's arithmetic rate against its intensity, under what the GPU could do.
import { absence, note, responsive, section, svg } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";
import { mostOf } from "./lists.js";
import { kernelLink, linkToKernel } from "./route.js";
import { numberColumn, table } from "./table.js";

/** @import { Run } from "./model.js" */
/** @typedef {{index: number, rate: number, intensity: number, roofs: Roofline}} Dot */

const PLOT = { left: 52, right: 12, top: 14, bottom: 42, height: 380 };
const NAMED_DOTS = 12;

/** @param {number} rate */
function formatRate(rate) {
  return formatCount(rate).replace(/\.0+(?=\D)/, "");
}

/**
 * From the power of ten below the values to the one above, onto the pixels from `start` to `end`.
 * @param {number[]} values
 * @param {number} start
 * @param {number} end
 */
function logScale(values, start, end) {
  const logs = values.map(Math.log10);
  const low = Math.floor(logs.reduce((a, b) => Math.min(a, b)) - 0.15);
  const high = Math.ceil(logs.reduce((a, b) => Math.max(a, b)) + 0.15);
  const every = Math.ceil((high - low) / (Math.abs(end - start) / 44));
  const ticks = Array.from({ length: (high - low) / every + 1 }, (_, i) => 10 ** (low + i * every));
  const at = (/** @type {number} */ value) =>
    start + ((Math.log10(value) - low) / (high - low)) * (end - start);
  return { at, ticks, least: 10 ** low, most: 10 ** high };
}

/**
 * @param {Run} run
 * @param {Dot[]} dots
 * @param {number} width
 */
function drawRoofline(run, dots, width) {
  const [fp32, fp64, dram] = /** @type {const} */ (["fp32", "fp64", "dram"]).map((roof) =>
    mostOf(dots, (dot) => dot.roofs[roof] ?? 0),
  );
  const roofs = dram ? Object.entries({ FP32: fp32, FP64: fp64 }).filter(([, rate]) => rate) : [];
  const [right, bottom] = [width - PLOT.right, PLOT.height - PLOT.bottom];
  const ridges = roofs.map(([, rate]) => rate / dram);
  const x = logScale([...dots.map((dot) => dot.intensity), ...ridges, 1], PLOT.left, right);
  const y = logScale(
    [...dots.map((dot) => dot.rate), ...roofs.map(([, rate]) => rate)],
    bottom,
    PLOT.top,
  );
  const start = Math.max(x.least, y.least / dram);
  const drawRoof = (/** @type {[string, number]} */ [name, rate], /** @type {number} */ i) => {
    const corners = [
      [start, start * dram],
      [rate / dram, rate],
      [x.most, rate],
    ];
    const points = corners.map(([across, up]) => `${x.at(across)},${y.at(up)}`).join(" ");
    const label = { x: right - 4, y: y.at(rate) + (i ? 14 : -6), "text-anchor": "end" };
    return svg(
      "g",
      {},
      svg("polyline", { class: `roof ${name}`, points }),
      svg("text", label, `${name} ${formatRate(rate)}`),
    );
  };
  /** @type {number[][]} */
  const labelled = [];
  const drawDot = (/** @type {Dot} */ dot) => {
    const [cx, cy] = [x.at(dot.intensity), y.at(dot.rate)];
    const { name } = run.data.kernels[dot.index];
    const hasRoom =
      labelled.length < NAMED_DOTS &&
      labelled.every(([across, up]) => Math.abs(across - cx) > 120 || Math.abs(up - cy) > 13);
    if (hasRoom) labelled.push([cx, cy]);
    const isLeft = cx > right - 130;
    const label = {
      class: "label",
      x: cx + (isLeft ? -9 : 9),
      y: cy + 4,
      "text-anchor": isLeft ? "end" : "start",
    };
    return svg(
      "a",
      { href: linkToKernel(run, dot.index), "aria-label": name },
      svg("title", {}, `${name}: ${formatPercent(dot.roofs.percent / 100)} of the roof`),
      svg("circle", { class: "dot", cx, cy, r: 5 }),
      hasRoom && svg("text", label, name.length > 20 ? `${name.slice(0, 19)}…` : name),
    );
  };
  return svg(
    "svg",
    {
      class: "chart roofline",
      width,
      height: PLOT.height,
      role: "group",
      "aria-label": "Roofline",
    },
    x.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: PLOT.top, y2: bottom }),
      svg(
        "text",
        { x: x.at(tick), y: bottom + 16, "text-anchor": "middle" },
        tick < 1 ? tick.toPrecision(1) : formatRate(tick),
      ),
    ]),
    y.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: PLOT.left, x2: right, y1: y.at(tick), y2: y.at(tick) }),
      svg("text", { x: PLOT.left - 6, y: y.at(tick) + 4, "text-anchor": "end" }, formatRate(tick)),
    ]),
    svg(
      "text",
      { x: (PLOT.left + right) / 2, y: PLOT.height - 6, "text-anchor": "middle" },
      "FLOP a byte of DRAM traffic",
    ),
    svg(
      "text",
      { x: PLOT.left + 6, y: PLOT.top + 14 },
      `FLOP/s; DRAM gives ${formatRate(dram)} bytes/s`,
    ),
    roofs.map(drawRoof),
    dots.map(drawDot),
  );
}

/** @param {Run} run */
export function rooflineSection(run) {
  const { kernels } = run.data;
  const placed = kernels.flatMap(({ roofline }, index) =>
    roofline ? [{ index, roofs: roofline }] : [],
  );
  if (!placed.length)
    return section(
      "Roofline",
      absence(
        "Not measured. It takes `warptally run --metrics full` on a GPU, and a kernel with FP32 or FP64 arithmetic.",
      ),
    );
  const dots = placed.flatMap(({ index, roofs }) => {
    const { rate, intensity } = roofs;
    return rate && intensity ? [{ index, roofs, rate, intensity }] : [];
  });
  const others = kernels.length - dots.length;
  return section(
    "Roofline",
    dots.length > 0 && responsive((width) => drawRoofline(run, dots, Math.min(width, 900))),
    others > 0 &&
      note(
        `Not drawn: ${others} of ${kernels.length} kernels, which were not profiled or lack such arithmetic or DRAM traffic.`,
      ),
    table(
      [
        {
          title: "Kernel",
          kind: "text",
          key: (row) => kernels[row.index].name,
          cell: (row) => kernelLink(run, row.index),
        },
        numberColumn("FLOP/s", (row) => row.roofs.rate, formatCount),
        numberColumn(
          "FLOP a byte",
          (row) => row.roofs.intensity,
          (value) => (value < 100 ? value.toPrecision(3) : formatCount(value)),
        ),
        numberColumn("Of the roof", (row) => row.roofs.percent / 100, formatPercent),
      ],
      placed,
      10,
    ),
  );
}
