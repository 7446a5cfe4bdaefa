// Indexes a run's data by file and line.
import { addTo, mostOf, sumOf } from "./lists.js";

/**
 * What the heat columns show of a line, or the same of its whole kernel. Null where there is no
 * such thing.
 * @typedef {Record<"sectors" | "conflicts" | "idle" | "stalls", number | null>} Amounts
 */
/**
 * A line as one kernel ran it.
 * @typedef {object} Use
 * @property {number} index The kernel's.
 * @property {Kernel} kernel
 * @property {Line} line
 * @property {Amounts} waste
 * @property {Amounts} whole
 */
/**
 * @typedef {object} SourceFile
 * @property {FileData} data
 * @property {Map<number, Use[]>} uses By line, as are the next two.
 * @property {Map<number, Finding[]>} findings
 * @property {Map<number, {index: number, text: string}[]>} gaps What was not measured.
 */
/**
 * @typedef {object} Run
 * @property {RunData} data
 * @property {"old" | "new" | null} side Null unless it is one of two.
 * @property {Record<string, string>} meanings
 * @property {boolean} isFiltered Some kernels, and host code's findings, may be left out.
 * @property {Map<string, SourceFile>} files
 * @property {Use[]} uses
 */

const WARP_LANES = 32;

/** @param {Site} site */
export function excessOf(site) {
  if (site.kind === "branch") return site.divergent;
  return site.kind === "memory" ? Math.max(site.transactions - (site.ideal ?? Infinity), 0) : 0;
}

/**
 * The accesses whose excess is known, and which count in sectors or else in wavefronts.
 * @param {Line} line
 * @param {boolean} isShared
 */
export function accessesOf(line, isShared) {
  return line.sites.filter(
    /** @returns {site is Access} */ (site) =>
      site.kind === "memory" &&
      site.ideal !== null &&
      site.space !== "constant" &&
      (site.space === "shared") === isShared,
  );
}

/** @param {Stalls | undefined} stalls */
export function stalledIn(stalls) {
  return stalls ? sumOf(stalls, ([, samples]) => samples) : null;
}

/**
 * @param {Kernel} kernel
 * @param {number} index
 * @returns {Use[]}
 */
function usesOf(kernel, index) {
  const idle = kernel.instructions * WARP_LANES;
  const whole = { sectors: 0, conflicts: 0, idle, stalls: stalledIn(kernel.stalls) };
  return kernel.lines.map((line) => {
    const excess = (/** @type {"sectors" | "conflicts"} */ key) => {
      const accesses = accessesOf(line, key === "conflicts");
      whole[key] += sumOf(accesses, (access) => access.transactions);
      return accesses.length ? sumOf(accesses, excessOf) : null;
    };
    const waste = {
      sectors: excess("sectors"),
      conflicts: excess("conflicts"),
      idle: line.idle_lanes ?? null,
      stalls: stalledIn(line.stalls),
    };
    return { index, kernel, line, waste, whole };
  });
}

/**
 * @param {RunData} data
 * @param {Run["side"]} side
 * @param {PageData} page
 * @returns {Run}
 */
export function indexRun(data, side, { meanings, pattern }) {
  /** @type {Run["files"]} */
  const files = new Map();
  for (const file of data.files)
    files.set(file.name, { data: file, uses: new Map(), findings: new Map(), gaps: new Map() });
  /**
   * @template T
   * @param {Place | null} place
   * @param {(file: SourceFile) => Map<number, T[]>} lists
   * @param {T} item
   */
  const file = (place, lists, item) => {
    const found = place && files.get(place.file);
    if (found) addTo(lists(found), place.line, item);
  };
  const uses = data.kernels.flatMap(usesOf);
  for (const use of uses) file(use.line.place, (each) => each.uses, use);
  for (const finding of data.findings) file(finding.place, (each) => each.findings, finding);
  data.kernels.forEach((kernel, index) => {
    for (const { place, text } of kernel.unmeasured)
      file(place, (each) => each.gaps, { index, text });
  });
  return { data, side, meanings, isFiltered: pattern !== null, files, uses };
}

/**
 * @param {Run} run
 * @param {Place} place
 * @returns {string | undefined}
 */
export function textAt(run, place) {
  const data = run.files.get(place.file)?.data;
  return data?.source ? data.source[place.line - 1] : data?.lines?.[place.line];
}

/**
 * What is known of a line, in one kernel or in all.
 * @param {Run} run
 * @param {Place} place
 * @param {number | null} kernel
 */
export function factsAt(run, place, kernel) {
  const file = run.files.get(place.file);
  const isWanted = (/** @type {number | null} */ index) =>
    kernel === null || index === null || index === kernel;
  return {
    uses: file?.uses.get(place.line)?.filter((use) => isWanted(use.index)) ?? [],
    findings: file?.findings.get(place.line)?.filter((each) => isWanted(each.kernel)) ?? [],
    gaps: file?.gaps.get(place.line)?.filter((gap) => isWanted(gap.index)) ?? [],
  };
}

/**
 * The numbers of the lines that a file shows: all, or those that something is known of.
 * @param {SourceFile} file
 * @param {number} wanted One that is shown even if the profile lacks the file, unless it is zero.
 */
export function lineNumbersOf(file, wanted) {
  const count = file.data.source?.length ?? 0;
  const known = [file.uses, file.findings, file.gaps].flatMap((lists) => [...lists.keys()]);
  const others = [...known, ...Object.keys(file.data.lines ?? {}).map(Number), count ? 0 : wanted];
  const beyond = [...new Set(others.filter((line) => line > count))].sort((a, b) => a - b);
  return Array.from({ length: count }, (_, i) => i + 1).concat(beyond);
}

/** @param {SourceFile} file */
export function longestLineOf({ data }) {
  return mostOf(data.source ?? Object.values(data.lines ?? {}), (text) => text.length);
}

/**
 * The index that a setting names among so many, or null.
 * @param {string | null} setting
 * @param {number} count
 */
export function indexFrom(setting, count) {
  return setting && /^\d+$/.test(setting) && Number(setting) < count ? Number(setting) : null;
}

/**
 * @param {Place | null | undefined} left
 * @param {Place | null | undefined} right
 */
export function isSamePlace(left, right) {
  return left?.file === right?.file && left?.line === right?.line;
}
