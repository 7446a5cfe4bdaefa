// One file with its heat columns, beside the chosen line's detail.
import { lineDetail } from "./detail.js";
import { absence, chooser, el, fill } from "./dom.js";
import { plural } from "./format.js";
import { heatTitles } from "./heat.js";
import { LONGEST_SHOWN } from "./highlight.js";
import { isHot, lineCells, makeListing, seekButtons } from "./listing.js";
import { indexFrom, lineNumbersOf, longestLineOf } from "./model.js";
import { adjustRoute, linkToLine } from "./route.js";

/** @import { Run, SourceFile } from "./model.js" */

/**
 * @param {Run} run
 * @param {SourceFile} file
 * @param {number | null} kernel
 */
function sourceChoosers(run, file, kernel) {
  const all = [...run.files.values()].map(({ data }) => data);
  all.sort(
    (a, b) =>
      Number(a.is_in_library) - Number(b.is_in_library) || Number(!a.source) - Number(!b.source),
  );
  /** @type {[string, string][]} */
  const files = all.map(({ name, source }) => [name, source ? name : `${name} (some lines)`]);
  const indices = new Set([...file.uses.values()].flatMap((uses) => uses.map((use) => use.index)));
  if (kernel !== null) indices.add(kernel);
  /** @type {[string, string][]} */
  const kernels = [...indices]
    .sort((a, b) => a - b)
    .map((i) => [String(i), run.data.kernels[i].name.slice(0, 120)]);
  return [
    chooser("File", files, file.data.name, (name) =>
      adjustRoute({ file: name, line: null, kernel: null }),
    ),
    chooser("Kernel", [["", "all"], ...kernels], String(kernel ?? ""), (index) =>
      adjustRoute({ kernel: index }),
    ),
  ];
}

/**
 * Their lines would otherwise look like lines without waste.
 * @param {Run} run
 */
export function uncountedWarning({ side, data: { kernels } }) {
  const names = kernels.filter((kernel) => !kernel.counts_from).map((kernel) => kernel.name);
  const text = `${side ? `${side}: ` : ""}${names.length} of ${plural(kernels.length, "kernel")} had no counts taken: ${names.slice(0, 20).join(", ").slice(0, 1000)}`;
  return names.length > 0 && el("p", { class: "warning", title: text }, text);
}

/**
 * What the address names, or else the first finding's line or the first that has counts.
 * @param {Run} run
 * @param {URLSearchParams} settings
 * @returns {Place | undefined}
 */
function wantedPlace(run, settings) {
  const file = settings.get("file");
  if (file !== null) return { file, line: indexFrom(settings.get("line"), Infinity) ?? 0 };
  const first =
    run.data.findings.find(({ place }) => place)?.place ??
    run.uses.find(({ line }) => line.place)?.line.place;
  return first ?? (run.data.files[0] && { file: run.data.files[0].name, line: 0 });
}

/**
 * @param {Run} run
 * @param {URLSearchParams} settings
 */
export function sourceView(run, settings) {
  const wanted = wantedPlace(run, settings);
  if (!wanted)
    return absence(
      "The profile has no source lines. `warptally cc` builds with the line tables that give them.",
    );
  const file = run.files.get(wanted.file);
  if (!file) return absence(`The report has no file ${wanted.file}.`);
  const kernel = indexFrom(settings.get("kernel"), run.data.kernels.length);
  const numbers = lineNumbersOf(file, wanted.line);
  const placeOf = (/** @type {number} */ index) => ({ file: wanted.file, line: numbers[index] });
  const panel = el(
    "aside",
    { class: "panel", "aria-label": "The chosen line" },
    absence("Click a line to see a warp that ran it."),
  );
  const partial = file.data.source ? "" : "the profile holds only these lines of the file";
  const listing = makeListing({
    count: numbers.length,
    titles: el(
      "div",
      "row titles",
      el("span", "margin", heatTitles(run), el("span", "mark"), el("span", "number")),
      el("span", "code", partial),
    ),
    draw: (index) =>
      el(
        "div",
        { class: "row", "data-line": numbers[index] },
        lineCells(run, placeOf(index), kernel),
      ),
    isNotable: (index) => isHot(run, placeOf(index), kernel),
    onChoice(index) {
      history.replaceState(null, "", linkToLine(run, placeOf(index), { kernel }));
      fill(panel, lineDetail(run, placeOf(index), kernel));
      panel.scrollTop = 0;
    },
  });
  listing.element.style.setProperty("--digits", String(String(numbers.at(-1)).length));
  listing.element.style.setProperty(
    "--longest",
    String(Math.min(longestLineOf(file), LONGEST_SHOWN + 30)),
  );
  if (numbers.includes(wanted.line)) listing.choose(numbers.indexOf(wanted.line));
  else if (wanted.line) fill(panel, absence(`This file has no line ${wanted.line}.`));
  const toolbar = el("div", "toolbar", sourceChoosers(run, file, kernel), seekButtons(listing));
  return el(
    "div",
    "workbench",
    el("div", "pane", toolbar, uncountedWarning(run), listing.element),
    panel,
  );
}
