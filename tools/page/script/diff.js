// Two runs side by side: the summary, and a pair of kernels.
import { absence, el, note, section } from "./dom.js";
import { findingCard } from "./findings.js";
import { formatTime } from "./format.js";
import { kernelChooser, kernelParts } from "./kernel.js";
import { indexFrom } from "./model.js";
import { describeRun, timeLegend, warningList } from "./overview.js";
import { linkTo, placeLink } from "./route.js";
import { growingList, table } from "./table.js";

/** @import { Children } from "./dom.js" */
/** @import { Run } from "./model.js" */
/** @import { Column } from "./table.js" */
/** @typedef {{runs: Run[], diff: Diff}} Comparison */

const TONE_MARKS = { better: "✓ ", worse: "✗ ", same: "", other: "" };

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function toned(tone, text, kind = "") {
  return el("span", `${kind} ${tone}`, TONE_MARKS[tone] + text);
}

/**
 * @param {Comparison} comparison
 * @param {(run: Run, side: number) => Children} draw
 */
export function sideBySide({ runs, diff }, draw) {
  const column = (/** @type {Run} */ run, /** @type {number} */ side) =>
    el(
      "div",
      "side",
      el("p", "side-name", el("strong", "", `${run.side}: `), diff.paths[side]),
      draw(run, side),
    );
  return el("div", "sides", runs.map(column));
}

/**
 * @template Row
 * @param {(row: Row) => Change} changeOf
 * @returns {Column<Row>[]}
 */
function changeColumns(changeOf) {
  return [
    { title: "Old", cell: (row) => changeOf(row).old },
    { title: "New", cell: (row) => changeOf(row).new },
    {
      title: "Change",
      kind: "change",
      cell: (row) => toned(changeOf(row).tone, changeOf(row).change),
    },
  ];
}

/** @param {Change[]} changes */
export function changeTable(changes) {
  const label = (/** @type {Change} */ row) => [
    row.section && el("span", "dim", `${row.section}: `),
    row.label,
  ];
  return table(
    [
      { title: "Figure", kind: "text", cell: label },
      ...changeColumns((/** @type {Change} */ row) => row),
    ],
    changes,
    200,
  );
}

/**
 * @param {Comparison} comparison
 * @param {Section} part
 */
export function nameOfSection({ runs }, { kernels }) {
  const [old, now] = kernels.map((index, side) =>
    index === null ? null : runs[side].data.kernels[index].name,
  );
  if (old === null) return now === null ? "host code" : `${now} (added)`;
  if (now === null) return `${old} (removed)`;
  return old === now ? now : `${old} → ${now}`;
}

/**
 * The section that the address names: by a kernel of one run, or else by its own number.
 * @param {Comparison} comparison
 * @param {URLSearchParams} settings
 */
export function wantedSection({ runs, diff }, settings) {
  const side = runs.findIndex((run) => run.side === settings.get("run"));
  if (side < 0) return indexFrom(settings.get("kernel"), diff.sections.length) ?? -1;
  const kernel = indexFrom(settings.get("kernel"), Infinity);
  return kernel === null ? -1 : diff.sections.findIndex(({ kernels }) => kernels[side] === kernel);
}

/** @param {Comparison} comparison */
function pairTable(comparison) {
  const { runs, diff } = comparison;
  const rows = diff.sections.slice(0, -1).map((part, index) => {
    const kernels = part.kernels.map((own, side) =>
      own === null ? null : runs[side].data.kernels[own],
    );
    const [old, now] = kernels.map((kernel) => (kernel ? formatTime(kernel) : "–"));
    /** @type {Change} */
    const time = {
      section: null,
      label: "",
      change: "",
      tone: "other",
      ...part.pair?.time,
      old,
      new: now,
    };
    return {
      part,
      index,
      time,
      name: nameOfSection(comparison, part),
      times: kernels.map((kernel) => kernel?.time_ns ?? null),
    };
  });
  /** @typedef {(typeof rows)[0]} Row */
  const [old, now, change] = changeColumns((/** @type {Row} */ row) => row.time);
  const lines = (/** @type {Tone} */ tone, /** @type {string} */ title) => {
    const key = (/** @type {Row} */ { part: { pair } }) =>
      pair?.compares_lines ? pair.lines.filter((line) => line.tone === tone).length : null;
    return {
      title,
      key,
      cell: (/** @type {Row} */ row) =>
        key(row) ? toned(tone, String(key(row))) : String(key(row) ?? "–"),
    };
  };
  const hasTimes = rows.some(({ times }) => times.some((time) => time !== null));
  return table(
    [
      {
        title: "Kernel",
        kind: "text",
        key: (row) => row.name,
        cell: (row) =>
          el("a", { class: "name", href: linkTo("kernel", { kernel: row.index }) }, row.name),
      },
      hasTimes && { ...old, title: "Old time", kind: "wide", key: ({ times }) => times[0] },
      hasTimes && { ...now, title: "New time", kind: "wide", key: ({ times }) => times[1] },
      hasTimes && {
        ...change,
        key: ({ times: [before, after] }) => (before && after ? after / before : null),
      },
      lines("better", "Better lines"),
      lines("worse", "Worse lines"),
    ],
    rows,
    20,
  );
}

/** @param {Comparison} comparison */
export function diffOverview(comparison) {
  const { runs, diff } = comparison;
  const card = (/** @type {Diff["fates"][0]} */ { label, tone, findings }) => {
    const side = Number(findings[1] !== null);
    return findingCard(runs[side], runs[side].data.findings[findings[side] ?? 0], {
      badge: toned(tone, label, "badge"),
    });
  };
  return [
    sideBySide(comparison, (run) => [
      el("p", "", el("code", "", run.data.command), ` ${describeRun(run.data)}`),
      warningList(run),
    ]),
    ...diff.notes.map(note),
    diff.program.length > 0 && section("Whole program", changeTable(diff.program)),
    section("Kernels", pairTable(comparison), timeLegend(runs.flatMap((run) => run.data.kernels))),
    section(
      "Findings",
      diff.fates.length
        ? growingList("cards", diff.fates, card, 6)
        : absence("Neither run has any in what was compared."),
    ),
  ];
}

/**
 * @param {Comparison} comparison
 * @param {Section} part
 * @param {NonNullable<Section["pair"]>} pair
 */
function changedLines({ runs }, part, pair) {
  if (!pair.compares_lines) return absence("Its lines could not be compared.");
  const draw = (/** @type {LineChange} */ line) => {
    const links = line.places.flatMap((place, side) =>
      place ? [placeLink(runs[side], place, { kernel: part.kernels[side] })] : [],
    );
    const header = el(
      "header",
      "",
      toned(line.tone, line.label, "badge"),
      links[0],
      links[1] && ["→", links[1]],
    );
    return el("article", "finding plain", header, changeTable(line.changes));
  };
  const first = pair.lines.filter((line) => !line.is_side_effect).length;
  return pair.lines.length
    ? growingList("cards", pair.lines, draw, Math.min(first || 1, 10))
    : absence("No line changed.");
}

/**
 * @param {Comparison} comparison
 * @param {URLSearchParams} settings
 */
export function diffKernelView(comparison, settings) {
  const parts = comparison.diff.sections.slice(0, -1);
  const wanted = wantedSection(comparison, settings);
  const index = parts[wanted] ? wanted : 0;
  const part = parts.at(index);
  if (!part) return absence("No kernel was compared.");
  const own = (/** @type {Run} */ run, /** @type {number} */ side) => {
    const kernel = part.kernels[side];
    return kernel === null ? absence("This run has no such kernel.") : kernelParts(run, kernel);
  };
  return [
    el(
      "div",
      "toolbar",
      kernelChooser(
        parts.map((each) => nameOfSection(comparison, each)),
        index,
      ),
    ),
    part.pair &&
      section(
        "Changed lines",
        part.pair.notes.map(note),
        changedLines(comparison, part, part.pair),
      ),
    sideBySide(comparison, own),
    part.pair && section("Figures", changeTable(part.pair.changes)),
  ];
}
