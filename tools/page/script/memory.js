// Device memory over time, above a bar for each allocation.
import { absence, chooser, el, legend, note, responsive, section, svg, tiles } from "./dom.js";
import { findingList } from "./findings.js";
import { formatBytes, formatCount, formatDuration, roundTicks } from "./format.js";
import { mostOf } from "./lists.js";
import { adjustRoute, placeLink } from "./route.js";
import { growingList, numberColumn, table } from "./table.js";

/** @import { Run } from "./model.js" */
/**
 * @typedef {object} Axis
 * @property {number} start
 * @property {number} end
 * @property {(moment: Moment) => number} before
 * @property {(moment: Moment) => number} after
 * @property {(value: number) => string} format
 * @property {[at: number, bytes: number][]} curve Each holds until the next.
 */

const CURVE_HEIGHT = 150;
const PHASES = {
  used: "in use",
  idle: "held, but idle",
  released: "freed early",
  unknown: "held; uses not known",
};

/**
 * A step takes the room from the one before it to its own number.
 * @param {Spans} spans
 * @returns {Axis}
 */
function stepAxis({ list, steps }) {
  const changes = list
    .filter((span) => span.allocator !== "pinned")
    .flatMap(({ allocated, released_early, freed, bytes }) => [
      [allocated.step - 1, bytes],
      [(released_early ?? freed)?.step ?? Infinity, -bytes],
    ])
    .filter(([at]) => at <= steps)
    .sort((a, b) => a[0] - b[0]);
  let held = 0;
  return {
    start: 0,
    end: steps + Math.max(steps / 50, 0.25),
    before: (moment) => moment.step - 1,
    after: (moment) => moment.step,
    format: formatCount,
    curve: [...new Map(changes.map(([at, bytes]) => [at, (held += bytes)]))],
  };
}

/**
 * It starts just before the first allocation, since CUDA's own start would take most of it.
 * @param {NonNullable<Memory["over_time"]>} series
 * @returns {Axis}
 */
function timeAxis({ points, until_ns, capped }) {
  const first = capped ? 0 : (points.at(0)?.time_ns ?? 0);
  const at = (/** @type {Moment} */ moment) => moment.time_ns;
  /** @type {Axis["curve"]} */
  const curve = points.flatMap(({ time_ns, bytes, most_bytes }, i) => {
    /** @type {Axis["curve"][0]} */
    const most = [capped ? (points[i - 1]?.time_ns ?? 0) : time_ns, most_bytes];
    return [most, [time_ns, bytes]];
  });
  const start = Math.max(first - (until_ns - first) / 100, 0);
  return {
    start,
    end: Math.max(until_ns, start + 1),
    before: at,
    after: at,
    format: formatDuration,
    curve,
  };
}

/**
 * @param {Axis} axis
 * @param {number} width
 */
function drawCurve({ start, end, curve, format }, width) {
  const most = mostOf(curve, ([, bytes]) => bytes) || 1;
  const x = (/** @type {number} */ at) => (Math.max(at - start, 0) / (end - start)) * width;
  const y = (/** @type {number} */ bytes) => CURVE_HEIGHT - (bytes / most) * (CURVE_HEIGHT - 18);
  const steps = curve.map(([at, bytes]) => `H${x(at).toFixed(1)}V${y(bytes).toFixed(1)}`).join("");
  const tick = (/** @type {number} */ at) => [
    svg("line", { class: "grid", x1: x(at), x2: x(at), y1: 18, y2: CURVE_HEIGHT + 4 }),
    x(at) < width - 50 && svg("text", { x: x(at) + 3, y: CURVE_HEIGHT + 15 }, format(at)),
  ];
  return svg(
    "svg",
    {
      class: "chart",
      width,
      height: CURVE_HEIGHT + 22,
      role: "img",
      "aria-label": `Memory held, up to ${formatBytes(most)}`,
    },
    roundTicks(start, end, width / 90).flatMap(tick),
    svg("path", { class: "held", d: `M0 ${y(0)}${steps}H${width}V${y(0)}z` }),
    svg("line", { class: "peak", x1: 0, x2: width, y1: y(most), y2: y(most) }),
    svg("text", { x: 2, y: 12 }, formatBytes(most)),
  );
}

/**
 * Each lasts until the next begins.
 * @param {Span} span
 * @param {Axis} axis
 */
function phasesOf(span, { before, after }) {
  const { allocated, first_use, last_use, rest, released_early } = span;
  const isKnown = span.uses_are_known;
  /** @type {{phase: keyof PHASES, from: number}[]} */
  const phases = [{ phase: isKnown ? "idle" : "unknown", from: before(allocated) }];
  if (isKnown && first_use) phases.push({ phase: "used", from: before(first_use) });
  if (isKnown && rest)
    phases.push(
      { phase: "idle", from: after(rest.from) },
      { phase: "used", from: before(rest.to) },
    );
  if (isKnown && last_use) phases.push({ phase: "idle", from: after(last_use) });
  if (released_early) phases.push({ phase: "released", from: after(released_early) });
  return phases;
}

/**
 * @param {Run} run
 * @param {Span} span
 */
function storyOf(run, span) {
  /** @type {[string, Moment | null][]} */
  const events = [
    ["first used", span.first_use_is_presumed ? null : span.first_use],
    [span.last_use_is_presumed ? "perhaps last used" : "last used", span.last_use],
    ["freed early", span.released_early],
    ["freed", span.freed],
  ];
  const told = events.flatMap(([what, moment]) =>
    moment ? [what, ...(moment.file === null ? [] : [" at ", placeLink(run, moment)]), "; "] : [],
  );
  const ending = span.freed ? told.slice(0, -1) : [...told, el("strong", "", "no free was seen")];
  const doubt = span.doubt ? `uncertain: ${span.doubt}` : "it may have had other uses";
  return [...ending, !span.uses_are_known && ` (${doubt})`];
}

/**
 * @param {Run} run
 * @param {Span} span
 * @param {Axis} axis
 */
function drawSpan(run, span, axis) {
  const end = span.freed ? axis.after(span.freed) : axis.end;
  const phases = phasesOf(span, axis);
  const percent = (/** @type {number} */ length) =>
    `${((100 * length) / (axis.end - axis.start)).toFixed(3)}%`;
  const parts = phases.map(({ phase, from }, i) => {
    const to = phases[i + 1]?.from ?? end;
    const style = `left:${percent(Math.max(from - axis.start, 0))};width:${percent(to - from)}`;
    const title = `${PHASES[phase]}, from ${axis.format(from)} to ${axis.format(to)}`;
    return (to > from || phase === "used") && el("span", { class: `phase ${phase}`, style, title });
  });
  const kind = span.allocator === "plain" ? "" : ` ${span.allocator}`;
  return el(
    "div",
    "span",
    el("div", "label", placeLink(run, span), el("span", "", formatBytes(span.bytes) + kind)),
    el("div", span.freed ? "track" : "track open", parts),
    el("div", "story", storyOf(run, span)),
  );
}

/**
 * @param {Run} run
 * @param {NonNullable<Memory["over_time"]>} series
 * @param {URLSearchParams} settings
 */
function overTime(run, series, settings) {
  const { spans } = run.data.memory;
  const isByStep = spans && settings.get("axis") !== "time";
  const isBySize = settings.get("order") === "size";
  const axis = isByStep ? stepAxis(spans) : timeAxis(series);
  const list = [...(spans?.list ?? [])];
  if (isBySize) list.sort((a, b) => b.bytes - a.bytes);
  const remarks = [
    isByStep
      ? "A step is a launch, a copy, a memset or an allocation."
      : "Times are of the host's calls, whose work may end later.",
    !isByStep && run.data.is_simulated && "They are the CPU executor's, not a GPU's.",
    !isByStep &&
      series.capped &&
      "The series is capped, so each stretch shows the most that it held.",
    spans?.capped &&
      `These are the ${formatCount(list.length)} largest of ${formatCount(spans.count)} allocations${isByStep ? ", and the curve is of them alone" : ""}.`,
    spans && "Of the rests between uses, only the longest is drawn.",
    run.data.processes > 1 && "This is the process that needs most.",
  ];
  return section(
    "Memory over time",
    spans &&
      el(
        "div",
        "toolbar",
        chooser(
          "Across",
          [
            ["steps", "steps"],
            ["time", "time"],
          ],
          isByStep ? "steps" : "time",
          (value) => adjustRoute({ axis: value }),
        ),
        chooser(
          "Order",
          [
            ["birth", "as allocated"],
            ["size", "largest first"],
          ],
          isBySize ? "size" : "birth",
          (order) => adjustRoute({ order }),
        ),
        legend(Object.entries(PHASES).map(([phase, label]) => [`phase ${phase}`, label])),
      ),
    el(
      "div",
      spans ? "span curve" : "",
      responsive((width) => drawCurve(axis, width)),
    ),
    spans
      ? growingList("", list, (span) => drawSpan(run, span, axis), 25)
      : absence("This profile has no record of single allocations. A new run has."),
    note(remarks.filter(Boolean).join(" ")),
  );
}

/**
 * @param {Run} run
 * @param {Lifetime[]} lifetimes
 */
function lifetimeTable(run, lifetimes) {
  return table(
    [
      {
        title: "Allocated at",
        kind: "text",
        key: (row) => row.file && `${row.file}:${row.line}`,
        cell: (row) => [
          placeLink(run, row),
          row.column ? `:${row.column}` : "",
          ...row.callers.slice(0, 2).flatMap((caller) => [" from ", placeLink(run, caller)]),
        ],
      },
      {
        title: "Kind",
        kind: "text wide",
        key: (row) => row.allocator,
        cell: (row) => row.allocator,
      },
      numberColumn("Count", (row) => row.count, formatCount, { kind: "wide" }),
      numberColumn("In all", (row) => row.bytes, formatBytes),
      numberColumn("At the peak", (row) => row.bytes_at_peak, formatBytes),
      numberColumn("Dead there", (row) => row.dead_bytes_at_peak, formatBytes, { kind: "wide" }),
      numberColumn("Freed late", (row) => row.late_bytes, formatBytes),
      lifetimes.some((row) => row.early_free) && {
        title: "Early free",
        kind: "text wide",
        cell: (row) => row.early_free,
      },
    ],
    lifetimes,
    15,
  );
}

/**
 * @param {Run} run
 * @param {URLSearchParams} settings
 */
export function memoryView(run, settings) {
  const { peak_bytes, peaks, over_time, lifetimes, released_early_bytes } = run.data.memory;
  const bytes = (/** @type {number | null | undefined} */ amount) =>
    typeof amount === "number" ? formatBytes(amount) : "not measured";
  const findings = run.data.findings.filter((finding) => finding.kernel_name === null);
  const doubt = peaks?.is_uncertain ? " (uncertain)" : "";
  return [
    tiles([
      [
        "Peak",
        bytes(peak_bytes),
        released_early_bytes ? `${bytes(released_early_bytes)} were freed early` : "",
      ],
      ["As written", bytes(peaks?.as_written), "with no early free"],
      ["With frees moved", bytes(peaks?.frees_moved), `each just after its last use${doubt}`],
      [
        "With allocations moved too",
        bytes(peaks?.allocations_moved),
        `each just before its first use${doubt}`,
      ],
    ]),
    over_time?.points.length
      ? overTime(run, over_time, settings)
      : section(
          "Memory over time",
          absence("Not measured. It takes device allocations in code that `warptally cc` built."),
        ),
    findings.length > 0 && section("Findings", findingList(run, findings)),
    lifetimes?.length ? section("Allocations by line", lifetimeTable(run, lifetimes)) : null,
  ];
}
