// Both runs' source, row by row, above the chosen line's detail in each.
import { lineDetail } from "./detail.js";
import { changeTable, nameOfSection, sideBySide, toned, wantedSection } from "./diff.js";
import { absence, el, fill } from "./dom.js";
import { heatTitles } from "./heat.js";
import { isHot, lineCells, makeListing, seekButtons } from "./listing.js";
import { mostOf } from "./lists.js";
import { isSamePlace } from "./model.js";
import { linkToLine } from "./route.js";
import { uncountedWarning } from "./source.js";

/** @import { Comparison } from "./diff.js" */
/**
 * One with no `row` is a title, or stands for lines that are left out.
 * @typedef {{part: Section, row?: AlignedRow, title?: string}} Entry
 */

/**
 * @param {Comparison} comparison
 * @param {Section} part
 */
function entriesOf(comparison, part) {
  /** @type {(Place | null)[]} */
  let last = [0, 1].map(
    (side) => part.rows.find(({ places }) => places[side])?.places[side] ?? null,
  );
  const files = () =>
    [...new Set(last.flatMap((place) => (place ? [place.file] : [])))].join(" → ");
  /** @type {Entry[]} */
  const entries = part.rows.length
    ? [{ part, title: `${nameOfSection(comparison, part)} in ${files()}` }]
    : [];
  for (const row of part.rows) {
    const jumps = row.places.some(
      (place, side) =>
        place && (place.file !== last[side]?.file || place.line > last[side].line + 1),
    );
    last = row.places.map((place, side) => place ?? last[side]);
    if (jumps) entries.push({ part, title: `⋯ ${files()}` });
    entries.push({ part, row });
  }
  return entries;
}

/**
 * @param {Section} part
 * @param {AlignedRow} row
 */
function changeAt(part, row) {
  return part.pair?.lines.find((line) =>
    row.places.some((place, side) => place && isSamePlace(place, line.places[side])),
  );
}

/**
 * @param {Comparison} comparison
 * @param {Entry} entry
 */
function drawEntry({ runs }, { part, row, title }) {
  if (!row) return el("div", title?.startsWith("⋯") ? "row gap" : "row gap heading", title);
  const half = (/** @type {Place | null} */ place, /** @type {number} */ side) => {
    if (!place) return el("span", "half empty");
    const theirs = part.kernels[1 - side];
    const isUnseen = theirs !== null && !runs[1 - side].data.kernels[theirs].lines.length;
    const kind = (row.is_same && !row.moved) || isUnseen ? "" : ["removed", "added"][side];
    const [margin, code] = lineCells(runs[side], place, part.kernels[side]);
    code.title = code.textContent ?? "";
    const sign = kind && (row.is_same ? "↕" : "−+"[side]);
    return el(
      "span",
      { class: `half ${kind}`, "data-line": place.line },
      margin,
      el("span", "sign", sign),
      code,
    );
  };
  return el("div", "row", row.places.map(half));
}

/**
 * @param {Comparison} comparison
 * @param {(Place | null)[]} places
 * @param {(number | null)[]} kernels
 * @param {LineChange} [change]
 */
function bothDetails(comparison, places, kernels, change) {
  return [
    change &&
      el("div", "verdict", toned(change.tone, change.label, "badge"), changeTable(change.changes)),
    sideBySide(comparison, (run, side) => {
      const place = places[side];
      return place
        ? lineDetail(run, place, kernels[side])
        : absence("No line here was matched with it.");
    }),
  ];
}

/**
 * @param {Comparison} comparison
 * @param {URLSearchParams} settings
 */
export function diffSourceView(comparison, settings) {
  const { runs, diff } = comparison;
  const entries = diff.sections.flatMap((part) => entriesOf(comparison, part));
  if (!entries.length) return absence("The profiles have no source lines.");
  const panel = el("aside", { class: "panel", "aria-label": "The chosen line" });
  const titles = runs.map((run) =>
    el(
      "span",
      "half",
      el("span", "margin", heatTitles(run), el("span", "mark"), el("span", "number")),
      el("span", "code", run.side),
    ),
  );
  const isChanged = (/** @type {Entry} */ { part, row }) => Boolean(row && changeAt(part, row));
  const listing = makeListing({
    count: entries.length,
    titles: el("div", "row titles", titles),
    draw: (index) => drawEntry(comparison, entries[index]),
    isNotable(index) {
      const { part, row } = entries[index];
      return (
        isChanged(entries[index]) ||
        Boolean(
          row?.places.some((place, side) => place && isHot(runs[side], place, part.kernels[side])),
        )
      );
    },
    onChoice(index) {
      const { part, row } = entries[index];
      const side = Number(Boolean(row?.places[1]));
      const place = row?.places[side];
      if (!row || !place) return fill(panel, absence("Click a line to see a warp of each run."));
      history.replaceState(null, "", linkToLine(runs[side], place, { kernel: part.kernels[side] }));
      const places = row.places.map((own) => own ?? row.moved ?? null);
      fill(panel, bothDetails(comparison, places, part.kernels, changeAt(part, row)));
      panel.scrollTop = 0;
    },
  });
  const longest = mostOf(entries, ({ row }) =>
    mostOf(row?.places ?? [], (place) => place?.line ?? 0),
  );
  listing.element.style.setProperty("--digits", String(String(longest).length));

  const side = Number(settings.get("run") !== "old");
  const wanted = { file: settings.get("file") ?? "", line: Number(settings.get("line")) };
  const within = diff.sections[wantedSection(comparison, settings)];
  const isWanted = (/** @type {Entry} */ { part, row }) =>
    isSamePlace(row?.places[side], wanted) && (!within || part === within);
  const found = entries.findIndex(wanted.file ? isWanted : isChanged);
  if (found >= 0 || !wanted.file) listing.choose(found);
  else
    fill(
      panel,
      bothDetails(
        comparison,
        runs.map((_, each) => (each === side ? wanted : null)),
        [null, null],
      ),
    );
  const toolbar = el(
    "div",
    "toolbar",
    el("span", "dim", "Lines near those that ran, kernel by kernel"),
    seekButtons(listing),
  );
  return el(
    "div",
    "workbench compared",
    el("div", "pane", toolbar, runs.map(uncountedWarning), listing.element),
    panel,
  );
}
