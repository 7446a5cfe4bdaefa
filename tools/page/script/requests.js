// Where the lanes of one request land, by the rules of docs/counts.md.
import { addTo, mostOf } from "./lists.js";

export const SECTOR_BYTES = 32;
export const BANKS = 32;
const WORD_BYTES = 4;
const ROW_BYTES = BANKS * WORD_BYTES;

/**
 * @param {RecordedRequest} request
 * @returns {Lanes}
 */
export function addressesOf({ lanes }) {
  const [first, second] = lanes.map(Number);
  return lanes.length > 2
    ? lanes
    : Array.from({ length: BANKS }, (_, lane) => first + lane * (second - first));
}

/** @param {Lanes} lanes */
export function activeLanes(lanes) {
  return lanes.flatMap((at, lane) => (at === null ? [] : [{ lane, at }]));
}

/**
 * The sectors that a request touches, in order, each with its lanes and the bytes that they use.
 * In local memory, a row of 128 bytes holds one word of each lane.
 * @param {Lanes} lanes
 * @param {Pick<Access, "size" | "space">} access
 */
export function sectorsOf(lanes, { size, space }) {
  /** @type {Map<number, {sector: number, lanes: Set<number>, bytes: Set<number>}>} */
  const sectors = new Map();
  for (const { lane, at } of activeLanes(lanes)) {
    for (let byte = 0; byte < Math.min(size, SECTOR_BYTES); byte++) {
      const own = at + byte;
      const interleaved =
        (own - (own % WORD_BYTES)) * BANKS + lane * WORD_BYTES + (own % WORD_BYTES);
      const address = space === "local" ? interleaved : own;
      const sector = Math.floor(address / SECTOR_BYTES);
      const entry = sectors.get(sector) ?? { sector, lanes: new Set(), bytes: new Set() };
      sectors.set(sector, entry);
      entry.lanes.add(lane);
      entry.bytes.add(address % SECTOR_BYTES);
    }
  }
  return [...sectors.values()].sort((left, right) => left.sector - right.sector);
}

/**
 * The runs of lanes that shared memory serves together, each as its first lane and its last.
 * @param {Lanes} lanes
 * @param {number} width Of a lane's access, in banks.
 * @param {boolean} mayPair
 */
function groupsOf(lanes, width, mayPair) {
  const size = BANKS / width;
  const groups = [];
  for (let first = 0; first < BANKS;) {
    const pairsWith = (/** @type {number} */ distance) =>
      lanes.slice(first, first + 2 * size).every((at, i) => {
        const theirs = lanes[(first + i) ^ distance];
        return at === null || theirs === null || at === theirs;
      });
    const pairs = mayPair && width > 1 && first % (2 * size) === 0 && [1, 2].some(pairsWith);
    groups.push([first, (first += pairs ? 2 * size : size) - 1]);
  }
  return groups;
}

/**
 * Each distinct element that a request wants of shared memory, with its first bank and the
 * wavefront that serves it.
 * @param {Lanes} lanes
 * @param {Pick<Access, "size" | "op" | "via">} access
 */
export function wavefrontsOf(lanes, { size, op, via }) {
  const width = [1, 2].find((banks) => size <= banks * WORD_BYTES) ?? 4;
  /** @type {{bank: number, wavefront: number, lanes: number[]}[]} */
  const cells = [];
  let [count, ideal] = [0, 0];
  for (const [first, last] of groupsOf(lanes, width, op === "load" && via !== "matrix")) {
    /** @type {Map<number, number[]>} */
    const elements = new Map();
    for (const { lane, at } of activeLanes(lanes))
      if (lane >= first && lane <= last) addTo(elements, at - (at % (width * WORD_BYTES)), lane);
    const depths = new Array(BANKS).fill(0);
    for (const [at, sharers] of elements) {
      const bank = (at % ROW_BYTES) / WORD_BYTES;
      cells.push({ bank, wavefront: count + depths[bank]++, lanes: sharers });
    }
    count += mostOf(depths, Number);
    ideal += Number(elements.size > 0);
  }
  return { cells, width, count, ideal };
}
