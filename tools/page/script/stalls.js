// Stall samples by reason, as stacked bars.
import { absence, el, legend, section } from "./dom.js";
import { formatPercent, plural } from "./format.js";
import { sumOf } from "./lists.js";
import { stalledIn } from "./model.js";
import { kernelLink } from "./route.js";
import { growingList } from "./table.js";

/** @import { Run } from "./model.js" */

/** Each has a colour; the last takes all other reasons. */
const STALL_GROUPS = [
  { label: "global memory", reasons: ["long_scoreboard", "lg_throttle", "tex_throttle", "drain"] },
  { label: "shared memory and special functions", reasons: ["short_scoreboard", "mio_throttle"] },
  { label: "barriers and fences", reasons: ["barrier", "membar"] },
  { label: "arithmetic", reasons: ["math_pipe_throttle", "wait"] },
  { label: "ready, but not selected", reasons: ["not_selected"] },
  { label: "others", reasons: [] },
];

/** @param {string} reason */
function groupOf(reason) {
  return STALL_GROUPS.findIndex(({ reasons }) => !reasons.length || reasons.includes(reason));
}

/**
 * The largest are named under the bar, so that nothing rests on its colours.
 * @param {Stalls} stalls
 */
export function stallBar(stalls) {
  const all = stalledIn(stalls) || 1;
  const describe = (/** @type {Stalls[0]} */ [reason, samples]) =>
    `${reason} ${formatPercent(samples / all)}`;
  const part = (/** @type {Stalls[0]} */ stall) =>
    el("span", {
      class: `series-${groupOf(stall[0])}`,
      style: `flex-grow:${stall[1] / all}`,
      title: `${describe(stall)} (${plural(stall[1], "sample")})`,
    });
  const named = stalls.filter(([, samples]) => samples / all >= 0.03);
  const rest = all - sumOf(named, ([, samples]) => samples);
  const entries = named.map(
    (stall) => /** @type {[string, string]} */ ([`series-${groupOf(stall[0])}`, describe(stall)]),
  );
  if (rest && stalls.length) entries.push(["blank", describe(["the rest", rest])]);
  return el("div", "stalls", el("div", "stack", stalls.map(part)), legend(entries));
}

/** @param {Run} run */
export function stallSection(run) {
  const { kernels } = run.data;
  const sampled = [...kernels.keys()].filter((i) => kernels[i].samples_note);
  const draw = (/** @type {number} */ i) => {
    const { stalls, samples_note } = kernels[i];
    const title = el("p", "", kernelLink(run, i), " ", el("span", "dim", samples_note));
    return el("div", "breakdown", title, stalls && stallBar(stalls));
  };
  if (!sampled.length)
    return section(
      "Stalls",
      absence("Not measured. Stall samples take a GPU, and leave to read its counters."),
    );
  const groups = legend(STALL_GROUPS.map(({ label }, i) => [`series-${i}`, label]));
  return section(
    "Stalls",
    el("div", "key", "Warps wait for", groups),
    growingList("", sampled, draw, 10),
  );
}
