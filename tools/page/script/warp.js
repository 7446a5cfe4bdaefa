// Draws one recorded warp: its lanes above, and where each of them went below.
import { el, folded, svg } from "./dom.js";
import { plural } from "./format.js";
import { addTo, sumOf } from "./lists.js";
import {
  BANKS,
  SECTOR_BYTES,
  activeLanes,
  addressesOf,
  sectorsOf,
  wavefrontsOf,
} from "./requests.js";
import { placeLink } from "./route.js";

/** @import { Children } from "./dom.js" */
/** @import { Run } from "./model.js" */
/**
 * What lies under the lanes.
 * @typedef {object} Landing
 * @property {{lane: number, x: number, kind?: string}[]} links
 * @property {SVGElement[]} shapes
 * @property {number} height
 * @property {string} caption
 */

const CELL = 14;
const WARP_WIDTH = BANKS * CELL;
const LANES_TOP = 16;
const TARGETS_TOP = 96;

/**
 * @param {number} x
 * @param {number} y
 * @param {string | number} text
 */
function centred(x, y, text) {
  return svg("text", { x, y, "text-anchor": "middle" }, String(text));
}

/**
 * @param {number} y
 * @param {string} text
 */
function axisTitle(y, text) {
  return svg("text", { class: "axis", x: 0, y }, text);
}

/**
 * Spreads boxes over the width, with room between those that are no neighbours.
 * @param {number[]} numbers Ascending.
 */
function spread(numbers) {
  const isApart = numbers.map((number, i) => i > 0 && number !== numbers[i - 1] + 1);
  const units = numbers.length + 0.3 * sumOf(isApart, Number);
  const width = Math.min(WARP_WIDTH / units, 8 * CELL);
  let x = (WARP_WIDTH - width * units) / 2 - width;
  return { width, starts: isApart.map((apart) => (x += apart ? 1.3 * width : width)) };
}

/**
 * @param {Access} access
 * @param {Lanes} lanes
 * @returns {Landing}
 */
function ontoSectors(access, lanes) {
  const sectors = sectorsOf(lanes, access);
  const { width, starts } = spread(sectors.map(({ sector }) => sector));
  const height = 2 * SECTOR_BYTES;
  const shapes = sectors.map(({ sector, lanes: users, bytes }, i) => {
    const box = { x: starts[i] + 0.5, width: width - 1 };
    const used = [...bytes].map(
      (byte) => `M${box.x} ${TARGETS_TOP + 2 * byte}h${box.width}v2h${-box.width}z`,
    );
    return svg(
      "g",
      { class: "sector", "data-lanes": [...users].join(" ") },
      svg(
        "title",
        {},
        `Sector +${sector}: ${bytes.size} of ${SECTOR_BYTES} bytes, for lanes ${[...users].join(", ")}`,
      ),
      svg("rect", { class: "unused", ...box, y: TARGETS_TOP, height }),
      svg("path", { class: "used", d: used.join("") }),
    );
  });
  const active = activeLanes(lanes).length;
  const used = sumOf(sectors, ({ bytes }) => bytes.size);
  const ideal = Math.min(Math.ceil((active * access.size) / SECTOR_BYTES), sectors.length);
  const judges = access.space === "global" && !access.via && ideal < sectors.length;
  return {
    links: sectors.flatMap(({ lanes: users }, i) =>
      [...users].map((lane) => ({ lane, x: starts[i] + width / 2 })),
    ),
    shapes: [
      ...shapes,
      axisTitle(
        TARGETS_TOP + height + 14,
        "32-byte sectors: solid where used, and spaced where apart",
      ),
    ],
    height: TARGETS_TOP + height + 20,
    caption:
      `${plural(active, "lane")} in ${plural(sectors.length, "sector")}${judges ? ` where ${ideal} would do` : ""}, ` +
      `using ${used} of ${sectors.length * SECTOR_BYTES} bytes.`,
  };
}

/**
 * @param {Access} access
 * @param {Lanes} lanes
 * @returns {Landing}
 */
function ontoBanks(access, lanes) {
  const { cells, width, count, ideal } = wavefrontsOf(lanes, access);
  const rowHeight = count > 16 ? 5 : count > 4 ? 10 : CELL;
  const top = TARGETS_TOP + CELL + 3;
  const hit = new Set(
    cells.flatMap(({ bank }) => Array.from({ length: width }, (_, i) => bank + i)),
  );
  const banks = Array.from({ length: BANKS }, (_, bank) =>
    svg(
      "g",
      { class: hit.has(bank) ? "bank hit" : "bank" },
      svg("rect", {
        class: "column",
        x: bank * CELL + 1,
        y: top,
        width: CELL - 2,
        height: count * rowHeight,
      }),
      svg("rect", { x: bank * CELL + 0.5, y: TARGETS_TOP, width: CELL - 1, height: CELL }),
      centred((bank + 0.5) * CELL, TARGETS_TOP + 10, bank),
    ),
  );
  const words = cells.map(({ bank, wavefront, lanes: users }) =>
    svg(
      "rect",
      {
        class: count > ideal ? "word conflict" : "word",
        "data-bank": bank,
        "data-lanes": users.join(" "),
        x: bank * CELL + 1,
        y: top + wavefront * rowHeight,
        width: width * CELL - 2,
        height: rowHeight - 1,
      },
      svg("title", {}, `Wavefront ${wavefront + 1}, bank ${bank}: lanes ${users.join(", ")}`),
    ),
  );
  // Atomics and asynchronous copies take further turns, which the addresses alone do not show.
  const isPlain = access.op !== "atomic" && access.via !== "async";
  const cost = `: ${plural(count, "wavefront")}${count > ideal ? ` where ${ideal} would do` : ""}`;
  const bottom = top + count * rowHeight;
  return {
    links: cells.flatMap(({ bank, lanes: users }) =>
      users.map((lane) => ({ lane, x: (bank + width / 2) * CELL })),
    ),
    shapes: [
      ...banks,
      ...words,
      axisTitle(bottom + 14, "banks, and below them a row for each turn that they take"),
    ],
    height: bottom + 20,
    caption:
      `${plural(activeLanes(lanes).length, "lane")} in ${plural(hit.size, "bank")}, ` +
      `at ${plural(cells.length, width > 1 ? "element" : "word")}${isPlain ? cost : ""}.`,
  };
}

/**
 * One box for each value that a lane has.
 * @param {Lanes} lanes
 * @param {(value: number, i: number) => {label: string, kind: string}} name
 */
function ontoBoxes(lanes, name) {
  /** @type {Map<number, number[]>} */
  const users = new Map();
  for (const { lane, at } of activeLanes(lanes)) addTo(users, at, lane);
  const values = [...users.keys()].sort((a, b) => a - b);
  const { width, starts } = spread(values.map((_, i) => 2 * i));
  const boxes = values.map((value, i) => ({
    value,
    lanes: users.get(value) ?? [],
    x: starts[i],
    ...name(value, i),
  }));
  const draw = (/** @type {(typeof boxes)[0]} */ box) =>
    svg(
      "g",
      { class: `box ${box.kind}`, "data-lanes": box.lanes.join(" ") },
      svg("rect", { x: box.x, y: TARGETS_TOP, width, height: 22 }),
      width > 6 * box.label.length && centred(box.x + width / 2, TARGETS_TOP + 15, box.label),
    );
  return {
    boxes,
    links: boxes.flatMap(({ lanes: own, x, kind }) =>
      own.map((lane) => ({ lane, kind, x: x + width / 2 })),
    ),
    shapes: boxes.map(draw),
    height: TARGETS_TOP + 26,
  };
}

/**
 * @param {Lanes} lanes
 * @returns {Landing}
 */
function ontoAddresses(lanes) {
  const landing = ontoBoxes(lanes, (at) => ({ label: `+${at}`, kind: "series-0" }));
  const addresses = plural(landing.boxes.length, "address", "addresses");
  return {
    ...landing,
    caption: `${plural(landing.links.length, "lane")} at ${addresses}, which are served in turn.`,
  };
}

/**
 * Pointing at a lane, or at where it went, picks out both.
 * @param {Event} event
 */
function pickOut({ target, currentTarget }) {
  if (!(target instanceof Element && currentTarget instanceof Element)) return;
  const lanesOf = (/** @type {Element | null} */ element) =>
    element?.getAttribute("data-lanes")?.split(" ") ?? [];
  const picked = lanesOf(target.closest("[data-lanes]"));
  for (const element of currentTarget.querySelectorAll("[data-lanes]"))
    element.classList.toggle(
      "faded",
      picked.length > 0 && !lanesOf(element).some((lane) => picked.includes(lane)),
    );
}

/**
 * @param {Lanes} lanes
 * @param {Landing} landing
 * @param {Children[]} more
 */
function drawWarp(lanes, { links, shapes, height, caption }, ...more) {
  const [from, middle] = [LANES_TOP + CELL, (LANES_TOP + CELL + TARGETS_TOP) / 2];
  const kinds = new Map(links.map(({ lane, kind }) => [lane, kind]));
  const drawLane = (/** @type {number | null} */ at, /** @type {number} */ lane) =>
    svg(
      "g",
      {
        class: at === null ? "lane inactive" : `lane ${kinds.get(lane) ?? "series-0"}`,
        "data-lanes": lane,
      },
      svg("rect", { x: lane * CELL + 0.5, y: LANES_TOP, width: CELL - 1, height: CELL }),
      centred((lane + 0.5) * CELL, LANES_TOP + 10, lane),
    );
  const drawLink = (/** @type {Landing["links"][0]} */ { lane, x, kind }) => {
    const start = (lane + 0.5) * CELL;
    const d = `M${start} ${from}C${start} ${middle} ${x} ${middle} ${x} ${TARGETS_TOP}`;
    return svg("path", { class: `link ${kind ?? "series-0"}`, "data-lanes": lane, d });
  };
  const drawing = svg(
    "svg",
    {
      viewBox: `0 0 ${WARP_WIDTH} ${height}`,
      role: "img",
      "aria-label": caption,
      onpointerover: pickOut,
      onpointerleave: pickOut,
    },
    axisTitle(10, lanes.includes(null) ? "lanes; the hollow ones were not active" : "lanes"),
    links.map(drawLink),
    lanes.map(drawLane),
    shapes,
  );
  return el("figure", "warp", el("figcaption", "", caption), drawing, ...more);
}

/**
 * @param {Access} access
 * @param {RecordedRequest} request
 */
export function drawRequest(access, request) {
  const { base, picked } = request;
  const lanes = addressesOf(request);
  const landings = { global: ontoSectors, local: ontoSectors, shared: ontoBanks };
  const landing =
    access.space === "constant" ? ontoAddresses(lanes) : landings[access.space](access, lanes);
  const address = (/** @type {{lane: number, at: number}} */ { lane, at }) =>
    el("li", { value: lane }, `0x${(BigInt(base) + BigInt(at)).toString(16)}`);
  const which = !picked
    ? "One request, as it was recorded."
    : "One wasteful request, as it was recorded.";
  const borrowed =
    picked === "borrowed"
      ? " Its addresses may be those of another access with the same pattern."
      : "";
  return drawWarp(
    lanes,
    landing,
    el("p", "note", which + borrowed),
    folded("Each lane's address", () => el("ol", "addresses", activeLanes(lanes).map(address))),
  );
}

/**
 * @param {Run} run
 * @param {NonNullable<Branch["warp"]>} warp
 */
export function drawBranch(run, { lanes, ways }) {
  const landing = ontoBoxes(lanes, (_, i) => ({
    label: i < 26 ? String.fromCharCode(65 + i) : String(i),
    kind: `series-${i % 5}`,
  }));
  const describe = (
    /** @type {(typeof landing.boxes)[0]} */ { value, label, kind, lanes: own },
  ) => {
    const { place, leaves_loop, returns } = ways[value];
    const verb = returns ? "to their end" : leaves_loop ? "out of the loop" : "on";
    const where = place && [
      returns || leaves_loop ? ", by way of " : " to ",
      placeLink(run, place),
    ];
    return el(
      "li",
      "",
      el("span", `swatch ${kind}`),
      el("span", "", `${label}: ${plural(own.length, "lane")} went ${verb}`, where),
    );
  };
  const caption = `${plural(landing.links.length, "lane")} split ${landing.boxes.length} ways, which then ran in turn.`;
  return drawWarp(
    lanes,
    { ...landing, caption },
    el("ul", "legend ways", landing.boxes.map(describe)),
    el("p", "note", "One of its divergent warps, as it was recorded."),
  );
}
