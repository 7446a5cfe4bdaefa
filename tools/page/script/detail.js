// What is shown of the chosen line: its sites, a recorded warp, findings and stalls.
import { absence, el, fill, folded, note, prose } from "./dom.js";
import { findingCard } from "./findings.js";
import { formatCount, formatPercent, formatRatio, plural } from "./format.js";
import { HEAT_COLUMNS, heatOf } from "./heat.js";
import { highlighted } from "./highlight.js";
import { describeCounts } from "./kernel.js";
import { addTo, sumOf } from "./lists.js";
import { excessOf, factsAt, isSamePlace, textAt } from "./model.js";
import { kernelLink, placeLink } from "./route.js";
import { stallBar } from "./stalls.js";
import { growingList } from "./table.js";
import { drawBranch, drawRequest } from "./warp.js";

/** @import { Child } from "./dom.js" */
/** @import { Run, Use } from "./model.js" */

const TRANSACTIONS = {
  global: ["sector", "sectors"],
  local: ["sector", "sectors"],
  shared: ["wavefront", "wavefronts"],
  constant: ["address", "addresses"],
};

/** @param {Site} site */
function nameOf(site) {
  if (site.kind === "predicated") return "predicated condition";
  if (site.kind === "branch") return site.leaves_loop ? "loop's branch" : "branch";
  return `${site.space} ${site.op} of ${plural(site.size, "byte")}${site.target ?? ""}`;
}

/**
 * The copies that unrolling made of a site are one to the user. The most wasteful come first.
 * @param {Site[]} sites
 */
function groupSites(sites) {
  /** @type {Map<string, Site[]>} */
  const groups = new Map();
  const hasWarp = (/** @type {Site} */ site) => Number("warp" in site);
  const cost = (/** @type {Site} */ site) =>
    excessOf(site) + ((site.kind === "memory" && site.collisions) || 0);
  const ranked = [...sites].sort((a, b) => cost(b) - cost(a) || hasWarp(b) - hasWarp(a));
  for (const site of ranked) addTo(groups, JSON.stringify([nameOf(site), site.chain]), site);
  return [...groups.values()].sort((a, b) => sumOf(b, cost) - sumOf(a, cost));
}

/**
 * @param {Site[]} copies
 * @param {string} about Goes before a count.
 */
function describeCost(copies, about) {
  const [first] = copies;
  const executions = sumOf(copies, (site) => site.executions);
  const times = about + formatCount(executions);
  if (first.kind === "predicated") return `${times} executions; every lane runs both sides`;
  if (first.kind === "branch")
    return `${formatPercent(sumOf(copies, excessOf) / executions)} of ${times} executions diverge`;
  const each = (/** @type {"transactions" | "ideal" | "lanes" | "collisions"} */ key) =>
    formatRatio(sumOf(copies, (site) => (site.kind === "memory" && site[key]) || 0) / executions);
  const unit = TRANSACTIONS[first.space][Number(each("transactions") !== "1")];
  const ideal = first.ideal === null ? "" : ` (ideal ${each("ideal")})`;
  const collisions = first.collisions ? `; ${each("collisions")} lanes of each collide` : "";
  return `${each("transactions")} ${unit} a request${ideal}; ${times} requests of ${each("lanes")} lanes${collisions}`;
}

/**
 * @param {Run} run
 * @param {Kernel} kernel
 * @param {Site[]} copies
 */
function warpOf(run, kernel, copies) {
  for (const site of copies) {
    if (site.kind === "memory" && site.warp) return drawRequest(site, site.warp);
    if (site.kind === "branch" && site.warp) return drawBranch(run, site.warp);
  }
  if (kernel.counts_from === "sass") return absence("SASS metrics record no warps.");
  if (copies[0].kind === "predicated") return absence("It became a select, so no lanes part here.");
  if (copies[0].kind === "branch" && !sumOf(copies, excessOf))
    return absence("In each counted warp, all lanes went the same way.");
  return absence(
    "No warp was recorded here. To keep counting cheap, not every access records one.",
  );
}

/**
 * @param {Run} run
 * @param {Frame} frame
 */
function placeOfFrame(run, [file, line]) {
  return { file: run.data.files[file].name, line };
}

/**
 * @param {Run} run
 * @param {Frame[]} chain
 */
function chainOf(run, chain) {
  const link = (/** @type {Frame} */ frame, /** @type {number} */ i) => {
    const place = placeOfFrame(run, frame);
    const text = textAt(run, place)?.trim();
    const inside = frame[3] && [" in ", el("code", "", frame[3])];
    return el(
      "li",
      "",
      i ? "inlined at " : "",
      placeLink(run, place),
      inside,
      text && el("pre", "", highlighted(text)),
    );
  };
  const summary = `Inlined through ${plural(chain.length - 1, "call")}`;
  return chain.length > 1 && folded(summary, () => el("ol", "chain", chain.map(link)));
}

/**
 * @param {Run} run
 * @param {Use} use
 */
function siteChoice(run, { kernel, line }) {
  const groups = groupSites(line.sites);
  const shown = el("div", "");
  const choose = (/** @type {number} */ chosen) => {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen)));
    fill(shown, warpOf(run, kernel, groups[chosen]), chainOf(run, groups[chosen][0].chain));
  };
  const buttons = groups.map((copies, i) => {
    const column = copies[0].chain.find((frame) =>
      isSamePlace(placeOfFrame(run, frame), line.place),
    )?.[2];
    return el(
      "button",
      { class: "site", onclick: () => choose(i) },
      el(
        "span",
        "",
        prose(nameOf(copies[0])),
        column ? el("span", "dim", ` at column ${column}`) : "",
      ),
      el("small", "", describeCost(copies, kernel.counts_are_estimates ? "~" : "")),
    );
  });
  choose(0);
  return [el("div", "sites", buttons), shown];
}

/**
 * @param {Run} run
 * @param {Use} use
 * @param {Child} [findings] They go under the warp.
 */
function useParts(run, use, findings) {
  const { kernel, line } = use;
  const shares = HEAT_COLUMNS.flatMap((column) => {
    const heat = heatOf([use], column);
    return heat?.share ? [el("li", "", el("strong", "", `${column.title}: `), heat.meaning)] : [];
  });
  return [
    el("p", "note", "In ", kernelLink(run, use.index), `, ${describeCounts(kernel, line.margin)}.`),
    line.is_approximate && note("Some of this may belong to a line nearby."),
    ...(line.sites.length ? siteChoice(run, use) : []),
    findings,
    shares.length > 0 && el("ul", "shares", shares),
    line.stalls && stallBar(line.stalls),
    !kernel.stalls && kernel.samples_note && note(`The kernel has ${kernel.samples_note}.`),
  ];
}

/**
 * @param {Run} run
 * @param {Place} place
 * @param {number | null} kernel The only one that it is about.
 */
export function lineDetail(run, place, kernel) {
  const { uses, findings, gaps } = factsAt(run, place, kernel);
  const blamed = uses.find((use) => use.index === findings[0]?.kernel);
  const first = blamed ?? uses.at(0);
  const others = uses.filter((use) => use !== first);
  const other = (/** @type {Use} */ use) =>
    folded(`In ${use.kernel.name}`, () => useParts(run, use));
  const gap = (/** @type {(typeof gaps)[0]} */ { index, text }) =>
    el("p", "warning", "Not measured in ", kernelLink(run, index), `: ${text}`);
  const cards = growingList("", findings, (each) => findingCard(run, each, { isAtLine: true }), 3);
  return [
    el("h2", "", placeLink(run, place, { kernel })),
    el("pre", "", highlighted(textAt(run, place)?.trim())),
    ...(first ? useParts(run, first, cards) : [cards]),
    growingList("", gaps, gap, 3),
    growingList("", others, other, 10),
    !first &&
      !findings.length &&
      !gaps.length &&
      absence(
        `Nothing was counted on this line${run.isFiltered || kernel !== null ? " in the chosen kernels" : ""}.`,
      ),
  ];
}
